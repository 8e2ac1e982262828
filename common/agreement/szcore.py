"""SzCORE's event scores, from the timescoring library."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from timescoring.annotations import Annotation
from timescoring.scoring import EventScoring

from common.agreement import intervals
from common.agreement.intervals import STRIDE, TICKS, Whole
from common.agreement.panel import Rater
from common.agreement.scoring import ratio

QUIET_S = 50  # Kept on each side of an event: twice this outreaches the library's tolerances and its merging.
SCENES_A_CALL = 100


def event_scores(reference: Rater, hypothesis: Rater) -> Iterator[dict[str, Any]]:
    """A row for each group of recordings."""
    for corpus, members in reference.recordings.groups.items():
        shared = reference.seen & hypothesis.seen & members
        tp, fn, fp = _counts(*(intervals.within(rater.seizures, shared) for rater in (reference, hypothesis)))
        days = reference.recordings.durations[shared].sum() / TICKS / 86_400
        yield {
            "corpus": corpus,
            "reference": reference.name,
            "hypothesis": hypothesis.name,
            "tp": int(tp),
            "fn": int(fn),
            "fp": int(fp),
            "sensitivity": float(ratio(tp, tp + fn)),
            "precision": float(ratio(tp, tp + fp)),
            "f1": float(ratio(2 * tp, 2 * tp + fp + fn)),
            "false_alarms_per_day": float(ratio(fp, days)),
            "recordings": int(shared.sum()),
        }


def _counts(reference: Whole, hypothesis: Whole) -> Whole:
    """The library's work grows with hours, so it is shown only the scenes around events, laid end to end."""

    def split(events: Whole) -> tuple[Whole, Whole]:
        times = events % STRIDE
        return events - times + times // TICKS, times % TICKS

    scenes = intervals.union(split(np.concatenate([reference, hypothesis]))[0] + np.array([-QUIET_S, QUIET_S]))
    laid_at = np.r_[0, np.cumsum(intervals.lengths(scenes))]

    def laid_out(events: Whole) -> Any:
        whole, rest = split(events)
        scene = np.searchsorted(scenes[:, 0], whole, "right") - 1
        # Whole seconds keep events on the library's grid, and binary fractions keep a 90 s gap at exactly 90 s.
        return whole - scenes[scene, 0] + laid_at[scene] + np.round(rest / TICKS * 2**20) / 2**20

    sides = laid_out(reference), laid_out(hypothesis)
    cuts = np.r_[laid_at[:-1:SCENES_A_CALL], laid_at[-1]]
    firsts = [side[:, 0].searchsorted(cuts) for side in sides]
    totals = np.zeros(3, np.int64)
    for call, (start, stop) in enumerate(pairwise(cuts.tolist())):
        parts = (side[first[call] : first[call + 1]] - start for side, first in zip(sides, firsts, strict=True))
        score = EventScoring(*(Annotation(part.tolist(), 1, stop - start) for part in parts))
        totals += score.tp, score.refTrue - score.tp, score.fp
    return totals
