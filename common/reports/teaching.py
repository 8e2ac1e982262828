"""Who teaches the text CNN, and whether what it learnt can be trusted."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import expit

from common.archive.draws import slice_of, stratum
from common.reports.phrases import VERDICT
from common.settings.schema import Label

if TYPE_CHECKING:
    from common.reports.text_cnn import TextModel

MIN_ACCURACY = 0.95  # Of its confident answers on teaching reports that it has not seen.


def probabilities(
    sessions: pd.DataFrame, numbers: Mapping[str, int], settings: Label, save_as: str
) -> tuple[pd.Series, dict[str, Any]]:
    """Each report's probability of abnormal, and how it came about. `numbers` tells what the `words` column holds."""
    reported = sessions[sessions.words.notna()]
    nothing = pd.Series(np.nan, sessions.index)
    if reported.empty:
        return nothing, {"summary": "there are no reports to read"}
    if settings.text_model:
        from common.reports.text_cnn import load_text_model

        log_odds = _log_odds(load_text_model(settings.text_model), reported, numbers).mean(axis=1)
        return pd.Series(expit(log_odds), reported.index), {"summary": "the text CNN comes from label.text_model"}

    teacher, lessons = _lessons(reported[reported.test_set.isna()], settings.min_examples)
    if lessons.empty:
        too_few = f"too few reports to train the text CNN ({settings.min_examples} subjects a class are needed)"
        return nothing, {"summary": f"{too_few}, so the rules label alone"}
    model, folds = _taught(
        reported.loc[lessons.index], lessons, numbers, settings, hide_verdicts=teacher == "the rules"
    )
    by_net = _log_odds(model, reported, numbers)
    log_odds = pd.Series(by_net.mean(axis=1), reported.index)
    log_odds[lessons.index] = by_net[reported.index.get_indexer(lessons.index), folds]
    p_abnormal = expit(log_odds)

    answers = confident(p_abnormal[lessons.index], settings.confidence).dropna()
    right = int((answers == lessons[answers.index]).sum())
    facts = {"teacher": teacher, "examples": len(lessons), "vocabulary": len(model.vocabulary)}
    record = f"out of fold, {right:,} of its {len(answers):,} confident answers agree with them"
    facts["summary"] = f"{teacher} taught the text CNN on {len(lessons):,} reports; {record}"
    if answers.empty or right < MIN_ACCURACY * len(answers):
        return nothing, facts | {"summary": f"{facts['summary']}: too few, so the rules label alone"}
    model.save(save_as)
    return p_abnormal, facts


def confident(p_abnormal: pd.Series, confidence: float) -> pd.Series:
    unsure = pd.Series(None, p_abnormal.index, "str")
    return unsure.mask(p_abnormal > confidence, "abnormal").mask(p_abnormal < round(1 - confidence, 12), "normal")


def _lessons(reported: pd.DataFrame, min_examples: int) -> tuple[str, pd.Series]:
    corrected = reported.clear_verdict.fillna(reported.curated_label).where(reported.curated_label.notna())
    for teacher, labels in (("curated labels", corrected), ("the rules", reported.clear_verdict)):
        subjects = reported.person.groupby(labels).nunique()
        if len(subjects) == 2 and subjects.min() >= min_examples:
            return teacher, reported.review_label.fillna(labels).dropna()
    return "", reported.clear_verdict[:0]


def _taught(
    taught: pd.DataFrame, lessons: pd.Series, numbers: Mapping[str, int], settings: Label, *, hide_verdicts: bool
) -> tuple["TextModel", np.ndarray]:
    from common.reports.text_cnn import FOLDS, new_text_model

    # A word that few subjects' reports hold may be a name.
    subjects_with = np.zeros(len(numbers), int)
    for reports in taught.groupby("person").words.agg(list):
        subjects_with[np.concatenate(reports)] += 1
    common = sorted(
        word for word, count in zip(numbers, subjects_with, strict=True) if count >= settings.min_word_subjects
    )
    model = new_text_model(common, settings.seed)

    strata, folds = stratum(lessons, taught.person), np.zeros(len(taught), np.int64)
    for fold in range(1, FOLDS):
        folds[taught.person.isin(slice_of(strata, 1 / FOLDS, fold, "text", settings.seed))] = fold
    recoded = model.recoding(numbers)
    own_terms = {word for term in settings.normal_terms + settings.abnormal_terms for word in term.lower().split()}
    hidden = [
        number for word, number in numbers.items() if hide_verdicts and (VERDICT.fullmatch(word) or word in own_terms)
    ]
    reports = [recoded[words] for words in taught.words]
    model.teach(reports, (lessons == "abnormal").to_numpy(), folds, recoded[hidden])
    return model, folds


def _log_odds(model: "TextModel", reported: pd.DataFrame, numbers: Mapping[str, int]) -> np.ndarray:
    recoded = model.recoding(numbers)
    return model.log_odds([recoded[words] for words in reported.words])
