"""Random choices that depend on who and what, never on where the archive is or how it was listed."""

from collections.abc import Iterable

import pandas as pd

from common.storage.checksums import fingerprint

HELD_OUT = "held out"  # The name of a test set that was drawn here, and not given by the archive.


def random_keys(names: Iterable[object], *seed: object) -> list[str]:
    """Sorting by these shuffles the names."""
    return [fingerprint(name, *seed) for name in names]


def stratum(labels: pd.Series, people: pd.Series) -> pd.Series:
    """Each person's class, which is abnormal if any of their labels is."""
    ranks = labels.map({"abnormal": 2, "normal": 1}).fillna(0)
    return ranks.groupby(people).max()


def slice_of(strata: pd.Series, share: float, fold: int, *seed: object) -> pd.Index:
    """The `fold`th share of the people in each stratum: at least one, while that leaves another."""
    shuffled = strata.sort_index(key=lambda people: pd.Index(random_keys(people, *seed)))
    rank, size = shuffled.groupby(shuffled).cumcount(), shuffled.groupby(shuffled).transform("size")

    def boundary(folds: int) -> pd.Series:
        return (folds * share * size + 0.5).astype(int).clip(lower=(size - 1).clip(upper=min(folds, 1)))

    return shuffled.index[(boundary(fold) <= rank) & (rank < boundary(fold + 1))]
