"""Whom a model has learnt from, and the one check that nobody is on two sides.

A side is a table of recordings with their `corpus`, `identifiers` and `landmarks`. That of a model is its roster.
"""

import numpy as np
import pandas as pd

from common.splits.links import linked

TRACES = ["corpus", "identifiers", "landmarks"]


class LeakError(AssertionError):
    """A bug: whatever would leak should have been left out before."""


def side_of(recordings: pd.DataFrame, *splits: str) -> pd.DataFrame:
    """All recordings of the people who have one in these splits. The unused ones may show who else they are."""
    people = recordings.person[recordings.split.isin(splits)]
    return recordings.loc[recordings.person.isin(people), TRACES]


def in_roster(recordings: pd.DataFrame, roster: pd.DataFrame) -> pd.Series:
    """For each recording, whether its person may be one of the roster's."""
    if roster.empty:
        return pd.Series(False, recordings.index)
    ours, theirs = np.split(linked(pd.concat([recordings.reindex(columns=TRACES), roster[TRACES]])), [len(recordings)])
    return pd.Series(np.isin(ours, theirs), recordings.index)


def check_sides(*sides: pd.DataFrame) -> None:
    """Asserts that no person and no recording is on two sides. It works both out afresh, and trusts no `person`."""
    together = pd.concat([side[TRACES].assign(side=number) for number, side in enumerate(sides)], ignore_index=True)
    if leaked := int((together.side.groupby(linked(together)).nunique() > 1).sum()):
        raise LeakError(f"{leaked:,} people are on two sides of the split, so nothing is trained or evaluated.")
