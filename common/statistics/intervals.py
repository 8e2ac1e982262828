"""95% intervals: from resampling subjects or recordings, and for a proportion."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

TAIL = 0.025
BLOCK = 50  # Resamples at a time: all of them, as floats, would fill memory.

Floats = NDArray[np.float64]


def _times_drawn(count: int, resamples: int) -> Iterator[NDArray[np.uint8]]:
    """For each resample, how often each item was drawn."""
    rng = np.random.default_rng(0)
    for _ in range(resamples):
        yield np.bincount(rng.integers(count, size=count), minlength=count).astype(np.uint8)


@lru_cache(maxsize=8)  # Every pair of raters takes the same ones.
def _blocks_drawn(count: int, resamples: int) -> list[NDArray[np.uint8]]:
    return np.split(np.array(list(_times_drawn(count, resamples))), range(BLOCK, resamples, BLOCK))


def resampled_weights(people: pd.Series, resamples: int) -> Iterator[Floats]:
    """A subject's recordings are alike, so subjects are drawn, and their recordings come with them."""
    person = pd.factorize(people, sort=True)[0]
    return (times[person].astype(float) for times in _times_drawn(person.max() + 1, resamples))


def resampled_sums(values: Floats, resamples: int) -> Floats:
    """The sums of the columns, and below them those of each resample of the rows. A single row is not resampled."""
    blocks = _blocks_drawn(len(values), resamples) if len(values) > 1 else []
    return np.vstack([values.sum(axis=0), *(times.astype(float) @ values for times in blocks)])


def with_interval(name: str, figures: Floats) -> dict[str, float]:
    """The first figure, and the interval of the others, which are its resamples."""
    low, high = percentile_interval(figures[1:]) or (np.nan, np.nan)
    return {name: float(figures[0]), f"{name}_low": low, f"{name}_high": high}


def percentile_interval(resampled: Floats) -> list[float] | None:
    """None where the figure is undefined in every resample."""
    defined = resampled[~np.isnan(resampled)]
    return np.quantile(defined, [TAIL, 1 - TAIL]).tolist() if len(defined) else None


def widened(interval: list[float] | None, subjects: int) -> list[float] | None:
    """The exact binomial interval where no subject is wrong, or none right: resampling then shows no doubt at all."""
    if interval == [1, 1]:
        return [TAIL ** (1 / subjects), 1.0]
    if interval == [0, 0]:
        return [0.0, 1 - TAIL ** (1 / subjects)]
    return interval


def wilson_interval(hits: int, trials: int) -> list[float]:
    from scipy.stats import binomtest

    return list(map(float, binomtest(hits, trials).proportion_ci(method="wilson")))
