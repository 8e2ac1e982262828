"""Temple's any-overlap and epoch counts for a pair of raters, and the figures that follow from them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from common.agreement.intervals import TICKS, Whole, covered, lengths, recording_of
from common.agreement.panel import Rater
from common.statistics.intervals import Floats, resampled_sums, with_interval
from common.statistics.kappa import band, cohen_kappa

COUNTS = ("tp", "fn", "fp", "tn")
RESAMPLES = 1000  # Of whole recordings, as their epochs are not independent.


def ratio(part: NDArray[Any], whole: NDArray[Any]) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def rates(counts: NDArray[Any]) -> dict[str, Floats]:
    tp, fn, fp, tn = np.moveaxis(counts, -1, 0)
    return {"kappa": cohen_kappa(tp, fn, fp, tn), "sensitivity": ratio(tp, tp + fn), "specificity": ratio(tn, tn + fp)}


def pearson_of_epochs(table: pd.DataFrame) -> pd.Series:
    """Pearson's r of two series of 0 and 1, which their counts decide."""
    tp, fn, fp, tn = (table[name].to_numpy(float) for name in COUNTS)
    return pd.Series(ratio(tp * tn - fn * fp, np.sqrt((tp + fn) * (tp + fp) * (tn + fn) * (tn + fp))), table.index)


def count(reference: Rater, hypothesis: Rater) -> tuple[Whole, Whole]:
    """Recordings × COUNTS, by any overlap and by epoch. Only the rows of recordings that both saw have meaning."""
    recordings = reference.recordings

    def total(intervals: Whole, values: NDArray[Any]) -> Whole:
        return np.bincount(recording_of(intervals), values, len(recordings)).astype(np.int64)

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
    return np.column_stack(ovlp), np.column_stack([tp, fn, fp, recordings.epochs - tp - fn - fp])


def pooled(reference: Rater, hypothesis: Rater) -> Iterator[dict[str, Any]]:
    """A row for each group of recordings and each method. Counts are summed before any ratio is taken."""
    recordings = reference.recordings
    values = np.column_stack([*count(reference, hypothesis), recordings.durations / TICKS / 86_400])
    for corpus, members in recordings.groups.items():
        shared = reference.seen & hypothesis.seen & members
        sums = resampled_sums(values[shared], RESAMPLES)
        ovlp, epoch, days = sums[:, :4], sums[:, 4:8], sums[:, 8]
        # By epoch, Temple counts false seconds and not false events.
        for method, counts, alarms in (("ovlp", ovlp, ovlp[:, 2]), ("epoch", epoch, epoch[:, 2] * recordings.epoch_s)):
            row: dict[str, Any] = {"corpus": corpus, "method": method}
            row |= {"reference": reference.name, "hypothesis": hypothesis.name}
            row |= dict(zip(COUNTS, map(int, counts[0]), strict=True))
            for name, figures in (rates(counts) | {"false_alarms_per_day": ratio(alarms, days)}).items():
                row |= with_interval(name, figures)
            yield row | {"band": band(row["kappa"]), "recordings": shared.sum(), "hours": recordings.hours(shared)}


def by_recording(reference: Rater, hypothesis: Rater) -> pd.DataFrame:
    """The epoch scores of each shared recording, then its any-overlap counts and kappa. Indexed by recording."""
    ovlp, epoch = count(reference, hypothesis)
    table = pd.DataFrame({"corpus": reference.recordings.corpora, "recording": reference.recordings.names})
    table = table.assign(reference=reference.name, hypothesis=hypothesis.name)
    table[list(COUNTS)] = epoch
    table = table.assign(**rates(epoch), pearson_r=pearson_of_epochs)
    table[[f"ovlp_{name}" for name in COUNTS]] = ovlp
    table["ovlp_kappa"] = rates(ovlp)["kappa"]
    return table[reference.seen & hypothesis.seen]
