"""Accuracy, sensitivity, specificity and AUC, and how much they would vary with other subjects."""

from typing import Any

import numpy as np
import pandas as pd

from common.splits.draws import HELD_OUT
from common.statistics.intervals import Floats, percentile_interval, resampled_weights, widened

NAMES = {"accuracy": "Accuracy", "sensitivity": "Sensitivity", "specificity": "Specificity", "auc": "AUC"}
FORMS = {"accuracy": ".1%", "sensitivity": ".1%", "specificity": ".1%", "auc": ".3f"}
AGE_BANDS = {"under 18": 18, "18 to 39": 40, "40 to 59": 60, "60 and over": np.inf}


class Outcomes:
    """From a table with `label` and `p_abnormal`. A resample is a set of weights, so nothing is sorted twice."""

    def __init__(self, table: pd.DataFrame, threshold: float | pd.Series) -> None:
        self._abnormal = (table.label == "abnormal").to_numpy()
        self._cell = 2 * self._abnormal + (table.p_abnormal >= threshold).to_numpy()
        self._rank = np.unique(table.p_abnormal, return_inverse=True)[1]

    def confusion(self, weights: Floats | None = None) -> Floats:
        """tn, fp, fn, tp."""
        return np.bincount(self._cell, weights, minlength=4).astype(float)

    def metrics(self, weights: Floats) -> Floats:
        """In the order of NAMES, with NaN for those that need a class that is absent."""
        tn, fp, fn, tp = self.confusion(weights)
        abnormal, normal = (np.bincount(self._rank, weights * which) for which in (self._abnormal, ~self._abnormal))
        ordered_pairs = (abnormal * (normal.cumsum() - normal / 2)).sum()
        with np.errstate(invalid="ignore"):
            return np.divide(
                [tp + tn, tp, tn, ordered_pairs], [tn + fp + fn + tp, tp + fn, tn + fp, (tp + fn) * (tn + fp)]
            )


def session_log_odds(files: pd.DataFrame) -> pd.Series:
    """By the mean of the files' odds, as in training on bags: one clearly abnormal file can decide."""
    return np.log(np.exp(files.log_odds.clip(-500, 500)).groupby([files.subject_key, files.session]).mean())


def headline(table: pd.DataFrame) -> pd.DataFrame:
    """What was scored of the archive's own test sets, or of the held-out one where it has none."""
    scored = table[table.p_abnormal.notna()]
    return own if len(own := scored[scored.test_set != HELD_OUT]) else scored


def figures(table: pd.DataFrame, threshold: float | pd.Series) -> dict[str, Any]:
    outcomes = Outcomes(table, threshold)
    values = [None if np.isnan(value) else float(value) for value in outcomes.metrics(np.ones(len(table)))]
    counts = dict(zip(("tn", "fp", "fn", "tp"), map(int, outcomes.confusion()), strict=True))
    return {"n": len(table), **dict(zip(NAMES, values, strict=True)), **counts}


def intervals(resampled: Floats) -> dict[str, list[float] | None]:
    """Of resamples × metrics."""
    return dict(zip(NAMES, map(percentile_interval, resampled.T), strict=True))


def with_intervals(table: pd.DataFrame, threshold: float, resamples: int) -> dict[str, Any]:
    resampled = np.array(list(map(Outcomes(table, threshold).metrics, resampled_weights(table.person, resamples))))
    normal, abnormal = (table.person[table.label == label].nunique() for label in ("normal", "abnormal"))
    subjects = dict(zip(NAMES, (table.person.nunique(), abnormal, normal, min(normal, abnormal)), strict=True))
    ranges = {name: widened(interval, subjects[name]) for name, interval in intervals(resampled).items()}
    return figures(table, threshold) | {"intervals": ranges}


def breakdown(table: pd.DataFrame, everything: pd.DataFrame, threshold: float) -> dict[str, Any]:
    """By whatever the test recordings differ in. `everything` includes the extra test set."""
    groupings = {
        "test set": everything.test_set,
        "age": pd.cut(table.age, [0, *AGE_BANDS.values()], right=False, labels=list(AGE_BANDS)),
        "sex": table.sex,
        "montage": table.reference,
        "rate": table.rate_hz.map("{:g} Hz".format),
    }
    result = {}
    for title, keys in groupings.items():
        groups = everything.loc[keys.index].groupby(keys, dropna=False, observed=True)
        if groups.ngroups > 1:
            result[title] = {"unknown" if pd.isna(key) else key: figures(group, threshold) for key, group in groups}
    return result
