"""An archive's reports, read no more often than needed. Verdicts are kept between runs; words never are."""

from collections import defaultdict
from itertools import count

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from common.reports.reading import SESSION, read_reports, words_of
from common.settings.schema import Settings
from common.storage import files
from common.storage.workspace import Result, fingerprint

VERDICTS = ["rule_label", "clear_verdict", "doubt", "problem"]
KEPT = [*SESSION, "stamp", *VERDICTS, "has_text", "p_abnormal"]


class Library:
    def __init__(self, recordings: pd.DataFrame, settings: Settings) -> None:
        self._recordings = recordings[(recordings.reports.map(len) > 0) | (recordings.report_line > 0)]
        self._settings = settings
        self._words: dict[tuple[str, str], NDArray[np.int32]] = {}
        self.numbers: dict[str, int] = defaultdict(count().__next__)  # Of the words read so far.

    def verdicts(self, previous: Result | None) -> pd.DataFrame:
        """A row for each session with a report. `p_abnormal` is the previous run's, where the report is unchanged."""
        sources: dict[tuple[str, str], list[object]] = defaultdict(list)
        for row in self._recordings[[*SESSION, "reports", "report_stamp", "report_line"]].itertuples(index=False):
            sources[row.person, row.session] += [*row.reports, row.report_stamp, int(row.report_line)]
        tables = [files.stat(url) for url in self._recordings.report_table.dropna().unique()]
        rows = [(*session, fingerprint(session, own, tables)) for session, own in sources.items()]
        sessions = pd.DataFrame(rows, columns=[*SESSION, "stamp"], dtype="str")
        known = sessions.merge(previous.table("readings").query("problem.isna()")) if previous else None
        unread = sessions if known is None else sessions[~sessions.stamp.isin(known.stamp)]
        return pd.concat([known, unread.merge(self._read(unread))], ignore_index=True)

    def words(self, sessions: pd.DataFrame) -> list[NDArray[np.int32]]:
        keys = list(zip(sessions.person, sessions.session, strict=True))
        self._read(sessions.loc[[key not in self._words for key in keys]])
        return [self._words[key] for key in keys]

    def _read(self, sessions: pd.DataFrame) -> pd.DataFrame:
        rows = []
        for session, reading in read_reports(self._recordings.merge(sessions[SESSION]), self._settings):
            self._words[session] = np.fromiter(map(self.numbers.__getitem__, words_of(reading.text)), np.int32)
            careful = reading.careful
            rule = reading.paper if self._settings.label.rules == "paper" else careful.label
            clear = None if careful.label == "unknown" else careful.label
            rows.append((*session, rule, clear, careful.doubt, reading.problem, bool(reading.text), np.nan))
        kinds = dict.fromkeys([*SESSION, *VERDICTS], "str") | {"has_text": "bool", "p_abnormal": "float64"}
        return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)
