"""Which reports the text CNN is trained on, and whether what it learnt can be trusted."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from common.reports.cache import ReportCache
from common.reports.phrases import VERDICT
from common.reports.vocabulary import choose_vocabulary, words_of
from common.settings.schema import Label
from common.splits.draws import slice_of, stratum
from common.storage import files
from common.storage.checksums import file_checksum, fingerprint

if TYPE_CHECKING:
    from common.reports.text_cnn import TextModel

MIN_ACCURACY = 0.95  # Of its confident answers on training reports that it has not seen.


class TextCnnRun(NamedTuple):
    summary: str
    basis: str = ""  # Equal for runs that have the same network.
    p_abnormal: pd.Series | None = None
    model: bytes | None = None  # One that was trained here.
    training_people: pd.Series | None = None


class EarlierRun(NamedTuple):
    summary: str
    basis: str
    model_url: str | None


def run_text_cnn(reported: pd.DataFrame, cache: ReportCache, settings: Label, earlier: EarlierRun | None) -> TextCnnRun:
    """`reported` has the `earlier` run's `p_abnormal`, where a report is unchanged."""
    if reported.empty:
        return TextCnnRun("there are no reports to read")
    if settings.text_model:
        basis = str(file_checksum(settings.text_model))
        scored = reported if earlier and earlier.basis == basis else reported.assign(p_abnormal=np.nan)
        return TextCnnRun(
            "the text CNN comes from label.text_model", basis, _filled(scored, cache, settings.text_model)
        )

    origin, targets = _targets(reported[reported.test_set.isna()], settings.min_examples)
    if targets.empty:
        too_few = f"too few reports to train the text CNN ({settings.min_examples} subjects a class are needed)"
        return TextCnnRun(f"{too_few}, so the rules label alone")
    training = reported.loc[targets.index].assign(target=targets)
    basis = fingerprint(origin, training[["person", "session", "digest", "target"]].values.tolist())
    if not earlier or earlier.basis != basis:
        return _trained(reported, training, origin, cache, settings)._replace(basis=basis)
    if not earlier.model_url:
        return TextCnnRun(earlier.summary, basis)
    p_abnormal = _filled(reported, cache, earlier.model_url)
    return TextCnnRun(earlier.summary, basis, p_abnormal, files.read(earlier.model_url), training.person)


def confident(p_abnormal: pd.Series, confidence: float) -> pd.Series:
    unsure = pd.Series(None, p_abnormal.index, "str")
    return unsure.mask(p_abnormal > confidence, "abnormal").mask(p_abnormal < round(1 - confidence, 12), "normal")


def _targets(reported: pd.DataFrame, min_examples: int) -> tuple[str, pd.Series]:
    """Where the labels to learn come from, and those labels."""
    corrected = reported.clear_verdict.fillna(reported.curated_label).where(reported.curated_label.notna())
    for origin, labels in (("curated labels", corrected), ("the rules", reported.clear_verdict)):
        subjects = reported.person.groupby(labels).nunique()
        if len(subjects) == 2 and subjects.min() >= min_examples:
            targets = reported.review_label.fillna(labels)
            return origin, targets[targets.isin(("normal", "abnormal"))]
    return "", reported.clear_verdict[:0]


def _trained(
    reported: pd.DataFrame, training: pd.DataFrame, origin: str, cache: ReportCache, settings: Label
) -> TextCnnRun:
    model, folds = _fit(training, cache, settings, hide_verdicts=origin == "the rules")
    by_net = _log_odds(model, reported, cache)
    log_odds = pd.Series(by_net.mean(axis=1), reported.index)
    log_odds[training.index] = by_net[reported.index.get_indexer(training.index), folds]
    p_abnormal = expit(log_odds)

    answers = confident(p_abnormal[training.index], settings.confidence).dropna()
    right = int((answers == training.target[answers.index]).sum())
    summary = f"{origin} taught the text CNN on {len(training):,} reports; "
    summary += f"out of fold, {right:,} of its {len(answers):,} confident answers agree with them"
    if answers.empty or right < MIN_ACCURACY * len(answers):
        return TextCnnRun(f"{summary}: too few, so the rules label alone")
    return TextCnnRun(summary, p_abnormal=p_abnormal, model=model.to_bytes(), training_people=training.person)


def _fit(
    training: pd.DataFrame, cache: ReportCache, settings: Label, *, hide_verdicts: bool
) -> tuple["TextModel", np.ndarray]:
    """The model, and for each report the fold that did not see it."""
    from common.reports.text_cnn import FOLDS, new_text_model

    reports, numbers = cache.words(training), cache.numbers
    own_verdicts = words_of(" ".join(settings.normal_terms + settings.abnormal_terms))
    own_terms = own_verdicts + words_of(" ".join(settings.headings + settings.doubt_terms))
    vocabulary = choose_vocabulary(list(numbers), reports, training, settings.min_word_subjects, own_terms)
    model = new_text_model(vocabulary, settings.seed)

    strata, folds = stratum(training.target, training.person), np.zeros(len(training), np.int64)
    for fold in range(1, FOLDS):
        folds[training.person.isin(slice_of(strata, 1 / FOLDS, fold, "text", settings.seed))] = fold
    recoded = model.recoding(numbers)
    verdicts = [numbers[word] for word in vocabulary if VERDICT.fullmatch(word) or word in own_verdicts]
    abnormal = (training.target == "abnormal").to_numpy()
    model.fit([recoded[words] for words, _ in reports], abnormal, folds, recoded[verdicts if hide_verdicts else []])
    return model, folds


def _filled(reported: pd.DataFrame, cache: ReportCache, url: str) -> pd.Series:
    """Scores the reports that have no probability yet."""
    from common.reports.text_cnn import load_text_model

    new = reported[reported.p_abnormal.isna()]
    log_odds = _log_odds(load_text_model(url), new, cache).mean(axis=1)
    return reported.p_abnormal.fillna(pd.Series(expit(log_odds), new.index))


def _log_odds(model: "TextModel", reported: pd.DataFrame, cache: ReportCache) -> np.ndarray:
    reports = cache.words(reported)
    recoded = model.recoding(cache.numbers)
    return model.log_odds([recoded[words] for words, _ in reports])
