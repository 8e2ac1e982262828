"""95% intervals: from resampling subjects, and for a proportion."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

TAIL = 0.025

Floats = NDArray[np.float64]


def resampled_weights(people: pd.Series, resamples: int) -> Iterator[Floats]:
    """A subject's recordings are alike, so subjects are drawn, and their recordings come with them."""
    person, rng = pd.factorize(people, sort=True)[0], np.random.default_rng(0)
    count = person.max() + 1
    for _ in range(resamples):
        yield np.bincount(rng.integers(count, size=count), minlength=count)[person].astype(float)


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
