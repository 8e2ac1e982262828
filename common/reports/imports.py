"""Labels that come from tables: published ones, a hospital's export, and a clinician's corrections."""

from typing import Any

import numpy as np
import pandas as pd

from common.errors import InputError
from common.reports.joining import join
from common.reports.teaching import confident
from common.settings.schema import Settings
from common.storage.tables import read_labels, read_table
from common.storage.workspace import counted

PUBLISHED_NAMES = {"probability_of_abnormal": "p_abnormal", "pathological": "label", "abnormal": "label"}
PUBLISHED_RULE = "label_from_rule_based_classifier"
KEYS = ["path", "subject"]


def with_tables(recordings: pd.DataFrame, settings: Settings) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
    """Adds `table_label`, `table_p` and `table_rule`, and points at report texts. A later table wins."""
    nothing = pd.Series(None, recordings.index, "str")
    recordings = recordings.assign(table_label=nothing, table_rule=nothing, table_p=np.nan)
    summaries = []
    for url in settings.label.tables:
        table = _label_table(url, settings)
        said = table.columns.intersection(["table_label", "table_p", "table_rule", "report_text"]).tolist()
        lines, fates = join(table, recordings, said)
        for column in said:
            if column == "report_text":
                recordings.loc[lines.index, "report_table"] = url
                recordings.loc[lines.index, "report_line"] = lines
            else:
                recordings.loc[lines.index, column] = table.loc[lines, column].to_numpy()
        labels = counted(table.table_label.fillna("unknown")) if "table_label" in table else {}
        summaries.append({"rows": len(table), "labels": labels, "fates": fates})
    return recordings, summaries


def _label_table(url: str, settings: Settings) -> pd.DataFrame:
    table = read_table(url, [KEYS, ["label", "p_abnormal", "report_text", *PUBLISHED_NAMES]], settings.input)
    for theirs, ours in PUBLISHED_NAMES.items():
        if theirs in table and ours not in table:
            table = table.rename(columns={theirs: ours})
    if "p_abnormal" in table:
        table["table_p"] = pd.to_numeric(table.p_abnormal.str.replace(",", "."), errors="coerce")
        if (wrong := (table.p_abnormal != "") & ~table.table_p.between(0, 1)).any():
            raise InputError(f"{url}, line {wrong.idxmax()}: the probability is not a number from 0 to 1.")
        table["table_label"] = confident(table.table_p, settings.label.confidence)
    if "label" in table:
        table["table_label"] = read_labels(url, table.label, settings.input)
    if PUBLISHED_RULE in table:
        table["table_rule"] = table[PUBLISHED_RULE].map({"0": "normal", "1": "abnormal"}).astype("str")
    return table


def with_corrections(recordings: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Adds `review_label`, which may be `unknown`, and `audited` for the sessions of the random sample."""
    recordings = recordings.assign(review_label=pd.Series(None, recordings.index, "str"), audited=False)
    for url in settings.label.corrections:
        table = read_table(url, [["subject"], ["session"], ["verdict"]], settings.input)
        table = table[table.verdict != ""].drop(columns="path", errors="ignore")
        table["verdict"] = read_labels(url, table.verdict, settings.input).fillna("unknown")
        lines, _ = join(table, recordings, ["verdict"])
        found = table.loc[lines.unique()]
        lost = table[
            ~table.set_index(["subject", "session", "verdict"]).index.isin(
                found.set_index(["subject", "session", "verdict"]).index
            )
        ]
        if len(lost):
            raise InputError(
                f"{url}, line {lost.index[0]}: the subject and session are not in the archive, "
                "or have another verdict on another line. Mend or remove the line."
            )
        recordings.loc[lines.index, "review_label"] = table.verdict[lines].to_numpy()
        if "why" in table:
            recordings.loc[lines.index, "audited"] |= table.why[lines].str.contains("audit").to_numpy()
    return recordings
