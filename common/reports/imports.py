"""Labels that come from tables: published ones, and a hospital's export."""

from typing import Any

import numpy as np
import pandas as pd

from common import log
from common.reports.joining import MISSING, OUTCOMES, join
from common.reports.text_training import confident
from common.settings.schema import Input, Label
from common.statistics.counts import counted
from common.storage import files
from common.storage.checksums import checksum
from common.tables.reading import check_ids, check_rows, is_blank, read_labels, read_table

PUBLISHED_RULE = "label_from_rule_based_classifier"
LOCAL_DATE = r"\d+[/.]\d\d?[/.]\d+(?: .*)?|\d\d?[ -]\w+[ -]\d+"
OPINIONS = ["table_label", "table_p", "table_rule"]


def with_tables(recordings: pd.DataFrame, settings: Label, dialect: Input) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
    """Adds `table_label`, `table_p` and `table_rule`, and points at report texts. A later table wins."""
    nothing = pd.Series(None, recordings.index, "str")
    recordings = recordings.assign(table_label=nothing, table_rule=nothing, table_p=np.nan)
    summaries = []
    for url in settings.tables:
        table = _label_table(url, settings, dialect)
        lines, outcomes = join(table, recordings, [name for name in (*OPINIONS, "report_text") if name in table])
        _check_days(url, table, outcomes)
        rows = table.reindex(index=lines, columns=[*OPINIONS, "report_text"]).set_axis(lines.index)
        # An empty row takes nothing away.
        opinions = rows[OPINIONS].dropna(how="all").astype(recordings[OPINIONS].dtypes)
        recordings.loc[opinions.index, OPINIONS] = opinions
        texts = lines[rows.report_text.notna()]
        recordings.loc[texts.index, "report_table"] = url
        recordings.loc[texts.index, "report_line"] = texts
        digests = [checksum(text.encode()) for text in rows.report_text.dropna()]
        recordings.loc[texts.index, "report_digest"] += pd.Series(digests, texts.index, "str")
        labels = counted(table.table_label.fillna("unknown")) if "table_label" in table else {}
        summaries.append(
            {"rows": len(table), "labels": labels, "outcomes": dict.fromkeys(OUTCOMES, 0) | counted(outcomes)}
        )
    return recordings, summaries


def _label_table(url: str, settings: Label, dialect: Input) -> pd.DataFrame:
    table = read_table(url, [["path", "subject"], ["label", "p_abnormal", "report_text"]], dialect)
    if "split" in table or "train" in table:
        log.info("label", f"the split in {files.name(url)} is not used: only an archive's manifest or folders set one")
    if "subject" in table and "path" not in table:
        check_ids(url, table.subject)
    if "session" in table:
        table["session"] = table.session.mask(is_blank(table.session), "")
    if "report_text" in table:
        table["report_text"] = table.report_text.mask(is_blank(table.report_text))
    if "p_abnormal" in table:
        percent = table.p_abnormal.str.endswith("%")
        numbers = pd.to_numeric(table.p_abnormal.str.replace(",", ".").str.rstrip(" %"), errors="coerce")
        table["table_p"] = numbers.astype("float64").mask(percent, numbers / 100)
        wrong = ~is_blank(table.p_abnormal) & ~table.table_p.between(0, 1)
        check_rows(url, wrong, "the probability is not a number from 0 to 1. Mend it, or leave it empty.")
        table["table_label"] = confident(table.table_p, settings.confidence)
    if "label" in table:
        table["table_label"] = read_labels(url, table.label, dialect)
    if PUBLISHED_RULE in table:
        verdicts = pd.to_numeric(table[PUBLISHED_RULE].str.replace(",", "."), errors="coerce")
        table["table_rule"] = verdicts.map({0: "normal", 1: "abnormal"}).astype("str")
    return table


def _check_days(url: str, table: pd.DataFrame, outcomes: pd.Series) -> None:
    """Whether 01/03/2019 is in January or in March is not guessed."""
    if "session" in table and (outcomes[dated := table.session.str.fullmatch(LOCAL_DATE)] == MISSING).all():
        check_rows(url, dated, "no session in the archive has a date in this form. Write dates as 2019-03-01.")
