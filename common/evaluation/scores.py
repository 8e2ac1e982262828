"""A model's probabilities for files, their minutes and their sessions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from common import log
from common.evaluation.metrics import session_log_odds
from common.models.hardware import Hardware
from common.models.phases import scored_series
from common.models.saved import Model
from common.parallel import in_threads
from common.signals.extraction import Extract, Request, extract, reading_threads
from common.splits.identity import SESSION


@dataclass(frozen=True)
class Scores:
    """Of the files that could be scored, indexed as the table that named them."""

    model: Model
    log_odds: pd.Series
    by_minute: pd.DataFrame

    def files(self, table: pd.DataFrame) -> pd.DataFrame:
        return self._judged(table, self.log_odds.reindex(table.index))

    def minutes(self, table: pd.DataFrame) -> pd.DataFrame:
        minutes = self.by_minute.join(table[["path", "start_s"]], on="row", how="inner")
        minutes = minutes.assign(start_s=minutes.start_s + 60 * minutes.minute, minute=minutes.minute + 1)
        return self._judged(minutes[["path", "minute", "start_s"]], minutes.log_odds)

    def sessions(self, table: pd.DataFrame) -> pd.DataFrame:
        table = table.assign(log_odds=self.log_odds)
        grouped = table.groupby(SESSION)
        sessions = grouped.agg(subject=("subject", "first"), person=("person", "first"), files=("log_odds", "count"))
        if "label" in table:  # A session is abnormal if any of its files is.
            sessions = sessions.assign(label=grouped.label.min(), test_set=grouped.test_set.first())
        sessions = self._judged(sessions, session_log_odds(table)).reset_index()
        return sessions[["subject", *sessions.columns.drop("subject")]]

    def _judged(self, table: pd.DataFrame, log_odds: pd.Series) -> pd.DataFrame:
        p_abnormal = pd.Series(self.model.point.probability(log_odds), table.index)
        predicted = (p_abnormal >= self.model.point.threshold).map({True: "abnormal", False: "normal"})
        return table.assign(p_abnormal=p_abnormal, predicted=predicted.astype("str").where(p_abnormal.notna()))


def score_signals(model: Model, rows: Iterable[int], signals: Iterable[Tensor], hardware: Hardware) -> Scores:
    networks = [network.to(hardware.device) for network in model.networks]
    centre, means, minutes = networks[0].receptive_field // 2, {}, []
    for (starts, series), row in zip(
        scored_series(networks, signals, hardware, model.point.probability), rows, strict=True
    ):
        minute = (starts + centre) // (60 * model.preprocessing.rate_hz)
        means[row] = series.mean()
        minutes += [(row, *each) for each in enumerate(np.bincount(minute, series) / np.bincount(minute))]
    by_minute = pd.DataFrame(minutes, columns=["row", "minute", "log_odds"]).astype({"minute": int, "log_odds": float})
    return Scores(model, pd.Series(means, dtype=float), by_minute)


def score_files(
    stage: str, model: Model, table: pd.DataFrame, wanted: pd.Series, hardware: Hardware
) -> tuple[Scores, pd.DataFrame]:
    """The `wanted` files' scores, straight from the recordings, and what the samples of all the files showed."""
    recipe, scored = model.preprocessing, []
    findings: dict[int, tuple[Any, ...]] = {}

    def read(row: Any) -> tuple[int, Extract]:
        return row.Index, extract(Request(row.path, row.size, recipe.test_minutes, row.digest, row.wanted), recipe)

    def signals() -> Iterator[Tensor]:
        rows = table[["path", "size", "digest"]].assign(wanted=wanted[table.index]).itertuples()
        for row, found in log.progress(stage, in_threads(read, rows, reading_threads(table.path)), len(table), "files"):
            signal = found.signal
            findings[row] = (found.problem, found.landmarks, signal and signal.start_s, signal and signal.note)
            if signal:
                scored.append(row)
                yield torch.from_numpy(signal.values)

    # `scored` grows as the signals are read, always ahead of the scores.
    scores = score_signals(model, scored, signals(), hardware)
    kinds = {"problem": "str", "landmarks": "object", "start_s": "float64", "note": "str"}
    return scores, pd.DataFrame(findings.values(), list(findings), list(kinds)).astype(kinds)
