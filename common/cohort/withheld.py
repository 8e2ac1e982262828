"""Test subjects' other recordings. No shard holds them, yet a copy of one must not train under another id."""

from typing import Any

import pandas as pd

from common.archive.stage import IDENTITY
from common.parallel import in_threads
from common.settings.schema import Preprocess
from common.signals.preprocessing import MIN_SECONDS
from common.signals.stage import signal_of
from common.storage import files
from common.storage.workspace import Result


def withheld_contents(cohort: pd.DataFrame, recipe: Preprocess, previous: Result | None) -> pd.Series:
    """The digest that preprocessing would give each, from its first seconds. `previous` has the same settings."""
    withheld = cohort[cohort.test_set.notna() & (cohort.split == "excluded") & cohort.problem.isna()]
    withheld = withheld.loc[~withheld.recording.isin(cohort.recording[cohort.split == "test"]), IDENTITY]
    contents = pd.Series(None, withheld.index, "str")
    if previous and previous.counts["electrodes"] == recipe.electrodes:
        contents[:] = withheld.merge(previous.table("cohort"), how="left").withheld_content.to_numpy()

    def content(row: Any) -> str | None:
        outcome = signal_of(row.path, row.size, recipe, MIN_SECONDS / 60)
        return None if isinstance(outcome, str) else outcome.content

    todo = withheld[contents.isna()]
    found = in_threads(content, todo.itertuples(), max(map(files.threads_for, todo.path), default=1))
    return contents.fillna(pd.Series(list(found), todo.index, "str"))
