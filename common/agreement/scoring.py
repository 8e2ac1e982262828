"""Temple's any-overlap and epoch counts for a pair of raters, and the figures that follow from them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from common.agreement.intervals import TICKS, Mask, Whole, covered, lengths, per_recording
from common.agreement.panel import Rater, Recordings
from common.statistics.kappa import cohen_kappa

METHODS = ("ovlp", "epoch")
COUNTS = ("tp", "fn", "fp", "tn")
BANDS = ((0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"), (math.inf, "almost perfect"))
RESAMPLES = 1000
BLOCK = 50  # Resamples at a time.

Floats = NDArray[np.float64]


def band(kappa: float) -> str:
    """Landis and Koch's word for a kappa."""
    if math.isnan(kappa):
        return "undefined"
    return "poor" if kappa < 0 else next(word for limit, word in BANDS if kappa <= limit)


def ratio(part: NDArray[Any], whole: NDArray[Any]) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def rates(counts: NDArray[Any]) -> dict[str, Floats]:
    tp, fn, fp, tn = np.moveaxis(counts, -1, 0)
    return {"kappa": cohen_kappa(tp, fn, fp, tn), "sensitivity": ratio(tp, tp + fn), "specificity": ratio(tn, tn + fp)}


@lru_cache(maxsize=8)
def _times_drawn(recordings: int) -> list[NDArray[np.uint8]]:
    rng, rows = np.random.default_rng(0), np.arange(BLOCK)[:, None] * recordings
    draws = (rows + rng.integers(recordings, size=(BLOCK, recordings)) for _ in range(RESAMPLES // BLOCK))
    return [np.bincount(each.ravel(), minlength=each.size).astype(np.uint8).reshape(BLOCK, -1) for each in draws]


def resampled_sums(values: NDArray[Any]) -> Floats:
    """Column sums over recordings drawn with replacement. Whole ones, as their epochs are not independent."""
    if len(values) < 2:
        return np.full((1, values.shape[1]), np.nan)
    values = values.astype(float)
    return np.concatenate([times.astype(float) @ values for times in _times_drawn(len(values))])


def with_interval(name: str, value: Floats, resampled: Floats) -> dict[str, float]:
    defined = resampled[~np.isnan(resampled)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
    return {name: float(value), f"{name}_low": float(low), f"{name}_high": float(high)}


@dataclass(frozen=True)
class Comparison:
    reference: str
    hypothesis: str
    recordings: Recordings
    shared: Mask
    counts: dict[str, Whole]  # By method, recordings × COUNTS. Only the shared recordings' rows have meaning.

    def pooled(self) -> Iterator[dict[str, Any]]:
        """A row for each group and method. Counts are summed before any ratio is taken."""
        for corpus, members in self.recordings.groups.items():
            chosen = self.shared & members
            days = self.recordings.durations[chosen] / TICKS / 86_400
            values = np.column_stack([*(self.counts[method][chosen] for method in METHODS), days])
            sums = np.vstack([values.sum(axis=0), resampled_sums(values)])
            for method, counts in zip(METHODS, (sums[:, :4], sums[:, 4:8]), strict=True):
                # By epoch, Temple counts false seconds and not false events.
                alarms = counts[:, 2] * (self.recordings.epoch / TICKS if method == "epoch" else 1)
                figures = rates(counts) | {"false_alarms_per_day": ratio(alarms, sums[:, -1])}
                row: dict[str, Any] = {"corpus": corpus, "method": method}
                row |= {"reference": self.reference, "hypothesis": self.hypothesis}
                row |= dict(zip(COUNTS, map(int, counts[0]), strict=True))
                for name, figure in figures.items():
                    row |= with_interval(name, figure[0], figure[1:])
                yield row | {"band": band(row["kappa"]), "recordings": len(days), "hours": 24 * days.sum()}


def compare(reference: Rater, hypothesis: Rater) -> Comparison:
    recordings = reference.recordings

    def total(intervals: Whole, values: NDArray[Any]) -> Whole:
        return per_recording(intervals, values, len(recordings))

    found = covered(reference.seizures, hypothesis.seizures) > 0
    ovlp = [
        total(reference.seizures, found),
        total(reference.seizures, ~found),
        total(hypothesis.seizures, covered(hypothesis.seizures, reference.seizures) == 0),
        total(reference.background, covered(reference.background, hypothesis.background) > 0),
    ]
    ours, theirs = reference.seizure_epochs, hypothesis.seizure_epochs
    tp = total(ours, covered(ours, theirs))
    fn, fp = total(ours, lengths(ours)) - tp, total(theirs, lengths(theirs)) - tp
    counts = {"ovlp": np.column_stack(ovlp), "epoch": np.column_stack([tp, fn, fp, recordings.epochs - tp - fn - fp])}
    return Comparison(reference.name, hypothesis.name, recordings, reference.seen & hypothesis.seen, counts)
