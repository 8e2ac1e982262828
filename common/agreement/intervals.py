"""Sets of intervals over many recordings at once, so that work grows with events and not with hours.

Times are whole ticks of 0.1 ms, the precision of Temple's files, so comparisons are exact. All recordings lie on one
axis, each at a multiple of `STRIDE`. A set is an n × 2 array of starts and stops, sorted and without overlaps.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

TICKS = 10_000
STRIDE = 2**40

Whole = NDArray[np.int64]
Mask = NDArray[np.bool_]


def recording_of(intervals: Whole) -> Whole:
    return intervals[:, 0] // STRIDE


def lengths(intervals: Whole) -> Whole:
    return intervals[:, 1] - intervals[:, 0]


def within(intervals: Whole, recordings: Mask) -> Whole:
    return intervals[recordings[recording_of(intervals)]]


def votes(sets: Sequence[Whole]) -> tuple[Whole, Whole]:
    """The stretches that any set covers, cut at every edge, and how many intervals cover each."""
    together = np.concatenate(sets)
    starts, stops = np.sort(together[:, 0]), np.sort(together[:, 1])
    edges = np.sort(together, axis=None)
    stretches = np.column_stack([edges[:-1], edges[1:]])
    count = np.searchsorted(starts, edges[:-1], "right") - np.searchsorted(stops, edges[:-1], "right")
    marked = (count > 0) & (lengths(stretches) > 0)
    return stretches[marked], count[marked]


def union(intervals: Whole) -> Whole:
    """Makes a set of intervals in any order, joining those that overlap or touch."""
    intervals = intervals[lengths(intervals) > 0]
    if not len(intervals):
        return intervals
    starts, stops = np.sort(intervals[:, 0]), np.sort(intervals[:, 1])
    apart = starts[1:] > stops[:-1]
    return np.column_stack([starts[np.r_[True, apart]], stops[np.r_[apart, True]]])


def complement(intervals: Whole, durations: Whole) -> Whole:
    origins = np.arange(len(durations)) * STRIDE
    gaps = np.sort(np.concatenate([origins, intervals.ravel(), origins + durations])).reshape(-1, 2)
    return gaps[lengths(gaps) > 0]


def covered(intervals: Whole, by: Whole) -> Whole:
    """How much of each interval the set `by` covers."""
    so_far, stops = np.r_[0, np.cumsum(lengths(by))], np.r_[0, by[:, 1]]
    begun = np.searchsorted(by[:, 0], intervals)
    return lengths(so_far[begun] - np.maximum(stops[begun] - intervals, 0))


def epochs_until(times: Whole, epoch: int) -> Whole:
    """Temple judges an epoch at its midpoint, and gives a midpoint on a boundary to the earlier segment."""
    return (2 * times + epoch) // (2 * epoch)


def in_epochs(intervals: Whole, epoch: int) -> Whole:
    times = intervals % STRIDE
    return union(intervals - times + epochs_until(times, epoch))
