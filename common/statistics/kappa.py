"""Cohen's kappa, for seizure counts and for normal/abnormal labels alike."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

BANDS = ((0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"), (np.inf, "almost perfect"))


def cohen_kappa(tp: ArrayLike, fn: ArrayLike, fp: ArrayLike, tn: ArrayLike) -> NDArray[np.float64]:
    """NaN where it is undefined, as when both raters use the same one class throughout."""
    a, b, c, d = (np.asarray(count, np.float64) for count in (tp, fn, fp, tn))
    with np.errstate(invalid="ignore"):
        return np.asarray(2 * (a * d - b * c) / ((a + c) * (c + d) + (a + b) * (b + d)))


def band(kappa: float) -> str:
    """Landis and Koch's word for a kappa."""
    if np.isnan(kappa):
        return "undefined"
    return "poor" if kappa < 0 else next(word for limit, word in BANDS if kappa <= limit)


def label_agreement(labels: pd.DataFrame) -> list[dict[str, Any]]:
    """For each pair of columns, over the rows where both say normal or abnormal."""
    pairs = []
    for first, second in combinations(labels.columns, 2):
        outcomes = [(one, other) for one in ("abnormal", "normal") for other in ("abnormal", "normal")]
        tp, fn, fp, tn = (int(((labels[first] == one) & (labels[second] == other)).sum()) for one, other in outcomes)
        if both := tp + fn + fp + tn:
            kappa = float(cohen_kappa(tp, fn, fp, tn))
            pair = {"first": first, "second": second, "sessions": both, "disagree": fn + fp}
            pairs.append(pair | {"kappa": None if np.isnan(kappa) else kappa})
    return pairs
