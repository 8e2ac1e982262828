"""The raters taken together: their consensus, Fleiss' kappa and where they differ."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from common.agreement.intervals import STRIDE, TICKS, Mask, Whole, covered, lengths, recording_of, union, votes, within
from common.agreement.panel import Rater
from common.agreement.scoring import RESAMPLES, ratio
from common.statistics.intervals import resampled_sums, with_interval
from common.statistics.kappa import band

RULES = ("majority", "unanimous")


def viewers(raters: Sequence[Rater]) -> Whole:
    """How many raters saw each recording."""
    return np.asarray(np.sum([rater.seen for rater in raters], axis=0))


def consensus(name: str, voters: Sequence[Rater], rule: str, quorum: int) -> Rater:
    """Moment by moment, among the voters who saw the recording. A tie is not a majority."""
    voting = viewers(voters)
    needed = voting // 2 + 1 if rule == "majority" else voting
    stretches, count = votes([voter.seizures for voter in voters])
    seizures = union(stretches[count >= needed[recording_of(stretches)]])
    return Rater(name, voters[0].recordings, voting >= quorum, within(seizures, voting >= quorum))


def fleiss(raters: Sequence[Rater], members: Mask) -> dict[str, Any]:
    """Over the epochs of recordings that two or more saw. Each epoch weighs the same, however many saw it."""
    recordings, voting = raters[0].recordings, viewers(raters)
    stretches, yes = votes([rater.seizure_epochs for rater in raters])
    recording, epochs = recording_of(stretches), lengths(stretches)
    size = np.maximum(voting[recording], 2)
    seizure_votes = np.bincount(recording, epochs * (yes / size), len(recordings))
    differing_pairs = np.bincount(recording, epochs * (2 * yes * (size - yes) / (size * (size - 1))), len(recordings))
    values = np.column_stack([recordings.epochs, seizure_votes, differing_pairs])[members & (voting >= 2)]
    total, seizure, differing = resampled_sums(values, RESAMPLES).T
    kappa = 1 - ratio(differing * total, 2 * seizure * (total - seizure))
    described = {"raters": [rater.name for rater in raters], "recordings": len(values), "band": band(kappa[0])}
    return described | with_interval("kappa", kappa)


def disagreements(raters: Sequence[Rater]) -> pd.DataFrame:
    """Each episode that somebody marked and not all marked alike, longest dispute first. Indexed by recording."""
    recordings, names = raters[0].recordings, [rater.name for rater in raters]
    stretches, count = votes([rater.seizures for rater in raters])
    episodes = union(stretches)
    disputed = covered(episodes, stretches[count < viewers(raters)[recording_of(stretches)]])
    episodes, disputed = episodes[disputed > 0], disputed[disputed > 0]
    recording = recording_of(episodes)
    marked = np.column_stack([covered(episodes, rater.seizures) > 0 for rater in raters])
    missed = np.column_stack([rater.seen[recording] for rater in raters]) & ~marked
    columns = {
        "recording": [recordings.names[each] for each in recording],
        "start_s": episodes[:, 0] % STRIDE / TICKS,
        "stop_s": episodes[:, 1] % STRIDE / TICKS,
        "disputed_s": disputed / TICKS,
        "about": np.where(missed.any(axis=1), "presence", "extent"),
        "marked_by": [", ".join(compress(names, row)) for row in marked.tolist()],
        "not_marked_by": [", ".join(compress(names, row)) for row in missed.tolist()],
    }
    return pd.DataFrame(columns, index=recording).sort_values("disputed_s", ascending=False, kind="stable")
