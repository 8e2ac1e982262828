"""A configuration's figures over its seeds, and its difference from another's on the same subjects."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from common.evaluation import metrics
from common.stages.evaluate import METRICS
from common.statistics.intervals import Floats, resampled_weights
from common.tables.schema import Schema
from common.workspace.results import Result


@dataclass(frozen=True)
class Configuration:
    name: str
    seeds: Sequence[Sequence[Result]]  # Each seed's evaluations: one, or one for each fold.

    @property
    def first(self) -> Result:
        return self.seeds[0][0]

    def tables(self, schema: Schema) -> list[pd.DataFrame]:
        """For each seed, its folds' predictions together, each with the threshold of the model that made it."""
        seeds = [
            [each.table(schema).assign(threshold=each.json(METRICS)["threshold"]) for each in folds]
            for folds in self.seeds
        ]
        return [metrics.headline(pd.concat(folds, ignore_index=True)) for folds in seeds]


def by_seed(tables: Sequence[pd.DataFrame], threshold: float | None = None) -> pd.DataFrame:
    figures = [metrics.figures(table, threshold or table.threshold) for table in tables]
    return pd.DataFrame(figures)[list(metrics.NAMES)].astype(float)


def paired_difference(
    ours: Sequence[pd.DataFrame], theirs: Sequence[pd.DataFrame], resamples: int
) -> dict[str, Any] | None:
    """Of the means over seeds, on the recordings that both were tested on. Both get each resample of subjects."""
    both = ours[0][["path", "label", "person"]].merge(theirs[0][["path", "label"]])
    if both.empty:
        return None

    def aligned(table: pd.DataFrame) -> metrics.Outcomes:
        table = both[["path"]].merge(table)
        return metrics.Outcomes(table, table.threshold)

    sides = [list(map(aligned, tables)) for tables in (ours, theirs)]

    def difference(weights: Floats) -> Floats:
        first, second = (np.mean([seed.metrics(weights) for seed in side], axis=0) for side in sides)
        return np.asarray(first - second)

    resampled = np.array(list(map(difference, resampled_weights(both.person, resamples))))
    values = dict(zip(metrics.NAMES, difference(np.ones(len(both))), strict=True))
    return {"n": len(both), **values, "intervals": metrics.intervals(resampled)}
