"""Interval arithmetic against plain masks, and SzCORE scores against the library on whole recordings."""

from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from timescoring.annotations import Annotation
from timescoring.scoring import EventScoring

from common.agreement import group
from common.agreement.annotations import Place, seconds, ticks
from common.agreement.intervals import STRIDE, TICKS, union
from common.agreement.panel import Rater, Recordings
from common.agreement.scoring import count
from common.agreement.szcore import event_scores
from common.errors import InputError
from common.statistics.kappa import band

LENGTH = 40


def marks(length=LENGTH, longest=15):
    """Three recordings' events, in any order and overlapping."""
    event = st.tuples(st.integers(0, length - 1), st.integers(1, longest)).map(lambda e: (e[0], min(length, sum(e))))
    return st.lists(st.lists(event, max_size=6), min_size=3, max_size=3)


def raters(everyone, length=LENGTH, unit=TICKS):
    recordings = Recordings(list("abc"), np.full(3, length * unit), [""] * 3, TICKS)
    laid = [[np.multiply(e, unit) + n * STRIDE for n, events in enumerate(own) for e in events] for own in everyone]
    return [Rater("", recordings, np.ones(3, bool), union(np.array(own, np.int64).reshape(-1, 2))) for own in laid]


def mask(events):
    return np.array([any(start <= second < stop for start, stop in events) for second in range(LENGTH)])


def runs(marked):
    return [list(run) for is_marked, run in groupby(range(len(marked)), marked.__getitem__) if is_marked]


@given(marks(), marks())
def test_counts_equal_those_from_masks(reference, hypothesis):
    ovlp, epoch = count(*raters([reference, hypothesis]))
    for recording, (ours, theirs) in enumerate(zip(map(mask, reference), map(mask, hypothesis), strict=True)):
        by_epoch = [ours & theirs, ours & ~theirs, ~ours & theirs, ~ours & ~theirs]
        assert epoch[recording].tolist() == [each.sum() for each in by_epoch]
        found = [theirs[run].any() for run in runs(ours)]
        false = [not ours[run].any() for run in runs(theirs)]
        quiet = [not theirs[run].all() for run in runs(~ours)]
        assert ovlp[recording].tolist() == [sum(found), found.count(False), sum(false), sum(quiet)]


@given(st.lists(marks(), min_size=2, max_size=5))
def test_consensus_disputes_and_fleiss_kappa_equal_those_from_masks(everyone):
    panel, size = raters(everyone), len(everyone)
    yes = sum(np.array([mask(events) for events in own], int) for own in everyone)
    for rule, wanted in {"majority": yes > size / 2, "unanimous": yes == size}.items():
        built = group.consensus("", panel, rule, quorum=2)
        assert [mask(built.seizures_in(n) // TICKS).tolist() for n in range(3)] == wanted.tolist()
    assert group.disagreements(panel).disputed_s.sum() == ((yes > 0) & (yes < size)).sum()
    observed = np.mean((yes**2 + (size - yes) ** 2 - size) / (size * (size - 1)))
    chance = (yes.mean() / size) ** 2 + (1 - yes.mean() / size) ** 2
    textbook = (observed - chance) / (1 - chance) if chance < 1 else np.nan
    assert group.fleiss(panel, np.ones(3, bool))["kappa"] == pytest.approx(textbook, nan_ok=True)


@given(marks(16_000, 3000), marks(16_000, 3000))
def test_szcore_counts_equal_the_librarys_on_whole_recordings(reference, hypothesis):
    pair = raters([reference, hypothesis], 16_000, TICKS // 4)
    whole = [
        EventScoring(*(Annotation((rater.seizures_in(n) / TICKS).tolist(), 1, 4000) for rater in pair))
        for n in range(3)
    ]
    (ours,) = event_scores(*pair)
    assert [ours["tp"], ours["tp"] + ours["fn"], ours["fp"]] == np.sum(
        [(s.tp, s.refTrue, s.fp) for s in whole], 0
    ).tolist()


@given(st.integers(0, 86_400 * 366 * TICKS))
def test_a_written_time_reads_back_exactly(time):
    assert ticks(seconds(time), Place("", 1)) == ticks(f"{time / TICKS:.4f}".replace(".", ","), Place("", 1)) == time


@pytest.mark.parametrize("cell", ["", "1,234", "-1", "nan", "inf", "1e99", "0:01:30", "n/a"])
def test_what_is_not_plainly_seconds_is_refused(cell):
    with pytest.raises(InputError, match=r"a\.csv, line 7: .* is not a time"):
        ticks(cell, Place("a.csv", 7))


def test_landis_and_kochs_bands_include_their_upper_ends():
    words = ["poor", "slight", "slight", "fair", "moderate", "substantial", "almost perfect", "undefined"]
    assert list(map(band, [-0.01, 0, 0.2, 0.4, 0.6, 0.8, 0.81, np.nan])) == words
