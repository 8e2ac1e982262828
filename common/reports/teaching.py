"""Who teaches the text CNN, and whether what it learnt can be trusted."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import expit

from common.archive.draws import slice_of, stratum
from common.reports.library import Library
from common.reports.phrases import VERDICT
from common.reports.reading import words_of
from common.settings.schema import Label
from common.storage import files
from common.storage.workspace import Result, table_fingerprint

if TYPE_CHECKING:
    from common.reports.text_cnn import TextModel

TEXT_MODEL = "text-model.safetensors"
MIN_ACCURACY = 0.95  # Of its confident answers on teaching reports that it has not seen.


def probabilities(
    reported: pd.DataFrame, library: Library, settings: Label, result: Result, previous: Result | None
) -> tuple[pd.Series, dict[str, Any]]:
    """Each report's probability of abnormal, and how it came about."""
    nothing = pd.Series(np.nan, reported.index)
    if reported.empty:
        return nothing, {"summary": "there are no reports to read"}
    before = previous.counts["text_cnn"] if previous else {}
    if settings.text_model:
        facts = {"summary": "the text CNN comes from label.text_model", "taught_by": files.digest(settings.text_model)}
        return _filled(
            reported if facts == before else reported.assign(p_abnormal=nothing), library, settings.text_model
        ), facts

    teacher, lessons = _lessons(reported[reported.test_set.isna()], settings.min_examples)
    if lessons.empty:
        too_few = f"too few reports to train the text CNN ({settings.min_examples} subjects a class are needed)"
        return nothing, {"summary": f"{too_few}, so the rules label alone"}
    taught_by = table_fingerprint(reported.loc[lessons.index, ["person", "stamp"]].assign(lesson=lessons))
    if previous and before.get("taught_by") == taught_by:  # The same lessons would give the same network.
        if "vocabulary" not in before:
            return nothing, before
        files.write(result.file(TEXT_MODEL), files.read(previous.file(TEXT_MODEL)))
        return _filled(reported, library, result.file(TEXT_MODEL)), before

    model, folds = _taught(
        reported.loc[lessons.index], lessons, library, settings, hide_verdicts=teacher == "the rules"
    )
    by_net = _log_odds(model, reported, library)
    log_odds = pd.Series(by_net.mean(axis=1), reported.index)
    log_odds[lessons.index] = by_net[reported.index.get_indexer(lessons.index), folds]
    p_abnormal = expit(log_odds)

    answers = confident(p_abnormal[lessons.index], settings.confidence).dropna()
    right = int((answers == lessons[answers.index]).sum())
    summary = f"{teacher} taught the text CNN on {len(lessons):,} reports; "
    summary += f"out of fold, {right:,} of its {len(answers):,} confident answers agree with them"
    if answers.empty or right < MIN_ACCURACY * len(answers):
        return nothing, {"summary": f"{summary}: too few, so the rules label alone", "taught_by": taught_by}
    model.save(result.file(TEXT_MODEL))
    return p_abnormal, {"summary": summary, "vocabulary": len(model.vocabulary), "taught_by": taught_by}


def confident(p_abnormal: pd.Series, confidence: float) -> pd.Series:
    unsure = pd.Series(None, p_abnormal.index, "str")
    return unsure.mask(p_abnormal > confidence, "abnormal").mask(p_abnormal < round(1 - confidence, 12), "normal")


def _lessons(reported: pd.DataFrame, min_examples: int) -> tuple[str, pd.Series]:
    corrected = reported.clear_verdict.fillna(reported.curated_label).where(reported.curated_label.notna())
    for teacher, labels in (("curated labels", corrected), ("the rules", reported.clear_verdict)):
        subjects = reported.person.groupby(labels).nunique()
        if len(subjects) == 2 and subjects.min() >= min_examples:
            lessons = reported.review_label.fillna(labels)
            return teacher, lessons[lessons.isin(("normal", "abnormal"))]
    return "", reported.clear_verdict[:0]


def _taught(
    taught: pd.DataFrame, lessons: pd.Series, library: Library, settings: Label, *, hide_verdicts: bool
) -> tuple["TextModel", np.ndarray]:
    from common.reports.text_cnn import FOLDS, new_text_model

    reports, numbers = library.words(taught), library.numbers
    # A word that few subjects' reports hold may be a name.
    subjects_with = np.zeros(len(numbers), int)
    for own in taught.groupby("person").indices.values():
        subjects_with[np.concatenate([reports[each] for each in own])] += 1
    common = [word for word, number in numbers.items() if subjects_with[number] >= settings.min_word_subjects]
    model = new_text_model(sorted(common), settings.seed)

    strata, folds = stratum(lessons, taught.person), np.zeros(len(taught), np.int64)
    for fold in range(1, FOLDS):
        folds[taught.person.isin(slice_of(strata, 1 / FOLDS, fold, "text", settings.seed))] = fold
    recoded, own_terms = model.recoding(numbers), words_of(" ".join(settings.normal_terms + settings.abnormal_terms))
    hidden = [numbers[word] for word in common if hide_verdicts and (VERDICT.fullmatch(word) or word in own_terms)]
    model.teach([recoded[words] for words in reports], (lessons == "abnormal").to_numpy(), folds, recoded[hidden])
    return model, folds


def _filled(reported: pd.DataFrame, library: Library, url: str) -> pd.Series:
    """Scores the reports that have no probability yet."""
    from common.reports.text_cnn import load_text_model

    new = reported[reported.p_abnormal.isna()]
    log_odds = _log_odds(load_text_model(url), new, library).mean(axis=1)
    return reported.p_abnormal.fillna(pd.Series(expit(log_odds), new.index))


def _log_odds(model: "TextModel", reported: pd.DataFrame, library: Library) -> np.ndarray:
    reports = library.words(reported)
    recoded = model.recoding(library.numbers)
    return model.log_odds([recoded[words] for words in reports])
