"""Which train result belongs to some settings. It needs no torch, so a run with nothing to do stays quick."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from common.settings.schema import Settings
from common.signals.shards import ShardStore
from common.signals.stage import preprocessed
from common.storage import files
from common.storage.workspace import Result, fingerprint, model_file, table_fingerprint


@dataclass(frozen=True)
class Inputs:
    cohort: Result
    store: ShardStore
    held: pd.DataFrame
    withheld: Sequence[str]  # The contents of test subjects' recordings outside the test set.

    def result(self, settings: Settings) -> Result:
        start = settings.train.start_from and files.digest(model_file(settings.train.start_from))
        samples = table_fingerprint(self.held[["checksum", "problem"]])
        return Result(
            settings.out, "train", fingerprint(settings.affecting("train"), self.cohort.fingerprint, samples, start)
        )

    def weights(self, settings: Settings) -> str:
        """Equal for settings that differ only in the operating point, which needs no new training."""
        neutral = settings.train.model_copy(update={"threshold": "half", "target": 1.0, "calibrate": False})
        return self.result(settings.model_copy(update={"train": neutral})).fingerprint


def training_inputs(settings: Settings, cohort: Result) -> Inputs:
    return Inputs(cohort, *preprocessed(settings, cohort), cohort.table("cohort").withheld_content.dropna().tolist())
