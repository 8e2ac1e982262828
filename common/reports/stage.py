"""Writes `catalog.parquet`, a row a session, and `labels.parquet`, a row a recording."""

from typing import Any

import pandas as pd

from common.agreement.kappa import label_agreement
from common.console import say, tally
from common.reports import catalog
from common.reports.imports import with_corrections, with_tables
from common.reports.library import KEPT, Library
from common.reports.reading import SESSION
from common.reports.teaching import confident, probabilities
from common.settings.schema import Settings
from common.storage import files
from common.storage.tables import write_csv
from common.storage.workspace import Result, check_bad_share, counted, fingerprint, newest

CATALOG = [
    *("subject", "session", "rule_label", "p_abnormal", "label", "source"),
    *("report_label", "curated_label", "review_label", "clear_verdict", "doubt", "problem", "test_set", "person"),
]
LABELS = ["path", "label", "source", "report_label", "clear_verdict", "test_set"]


def label_archive(settings: Settings, index: Result) -> Result:
    own = settings.affecting("label")
    given = [*settings.label.tables, *settings.label.corrections, *filter(None, [settings.label.text_model])]
    stamps = [entry and entry.stamp for entry in map(files.stat, given)]
    result = Result(settings.out, "label", fingerprint(own, index.fingerprint, stamps))
    if result.is_finished():
        say("label", "already finished")
    else:
        result.finish(own, [index], _write_catalog(settings, index, result))
    _summarise(result.counts)
    say("label", f"catalog: {result.file('catalog.csv')}")
    return result


def joined_recordings(settings: Settings, index: Result) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
    recordings, tables = with_tables(index.table("recordings"), settings)
    return with_corrections(recordings, settings), tables


def _write_catalog(settings: Settings, index: Result, result: Result) -> dict[str, Any]:
    recordings, tables = joined_recordings(settings, index)
    own, library = settings.affecting("label").items(), Library(recordings, settings)
    previous = newest(settings.out, "label", lambda each: own <= each.record["settings"].items())
    sessions = catalog.sessions_of(recordings, library.verdicts(previous))
    if (problems := sessions.problem[sessions.has_report]).notna().any():
        write_csv(unread := result.file("unread-reports.csv"), sessions[[*CATALOG[:2], "problem"]].dropna())
        check_bad_share("label", problems, settings.max_bad_share, unread)
    sessions["test_set"] = sessions.person.map(catalog.choose_test_sets(recordings, sessions, settings.select)).astype(
        "str"
    )
    sessions["p_abnormal"], cnn = probabilities(sessions[sessions.has_text], library, settings.label, result, previous)
    result.write_table("readings", sessions.loc[sessions.has_report, KEPT])
    sessions = catalog.with_report_labels(sessions, settings.label, has_cnn=sessions.p_abnormal.notna().any())

    of_session = sessions[[*SESSION, "report_label", "report_source", "clear_verdict", "test_set"]]
    result.write_table("labels", catalog.with_final_label(recordings.merge(of_session, on=SESSION))[LABELS])
    sessions = catalog.with_final_label(sessions.assign(p_abnormal=sessions.table_p.fillna(sessions.p_abnormal)))
    result.write_table("catalog", sessions[CATALOG])
    write_csv(result.file("catalog.csv"), sessions[CATALOG])
    return _counts(sessions, settings.label.confidence) | {"text_cnn": cnn, "tables": tables}


def _counts(sessions: pd.DataFrame, confidence: float) -> dict[str, Any]:
    reported = sessions[sessions.has_report | sessions.table_p.notna()]
    cnn = confident(sessions.p_abnormal, confidence)
    opinions = pd.DataFrame(
        {"rules": sessions.rule_label, "CNN": cnn, "curated": sessions.curated_label, "review": sessions.review_label}
    )
    unknown = int((reported.report_label == "unknown").sum())
    disagreeing = int((cnn.notna() & (sessions.rule_label != "unknown") & (cnn != sessions.rule_label)).sum())
    return {
        "labels": counted(sessions.label),
        "sources": counted(sessions.source[sessions.source != "none"]),
        "reports": {"confident": len(reported) - unknown, "unknown": unknown, "disagreeing": disagreeing},
        "doubts": counted(sessions.doubt.fillna(sessions.problem)),
        "agreement": label_agreement(opinions),
        "audit": _audit(sessions),
    }


def _audit(sessions: pd.DataFrame) -> dict[str, Any] | None:
    """Only the random sample tells how accurate the labels are: the other reviewed sessions were picked as suspect."""
    audited = sessions[sessions.audited & (sessions.review_label != "unknown") & (sessions.report_label != "unknown")]
    if audited.empty:
        return None
    from scipy.stats import binomtest

    right = int((audited.review_label == audited.report_label).sum())
    interval = binomtest(right, len(audited)).proportion_ci(method="wilson")
    return {"sessions": len(audited), "accuracy": right / len(audited), "interval": [interval.low, interval.high]}


def _summarise(counts: dict[str, Any]) -> None:
    for table in counts["tables"]:
        labels = f" ({tally(table['labels'])})" if table["labels"] else ""
        say("label", f"table of {table['rows']:,} rows{labels}: {tally(table['fates'])}")
    say("label", counts["text_cnn"]["summary"])
    if any(counts["reports"].values()):
        say("label", f"reports: {tally(counts['reports'])} (rules against CNN)")
    for doubt, count in counts["doubts"].items():
        say("label", f"{count:>7,} without a report label: {doubt}")
    for pair in counts["agreement"]:
        kappa = "undefined" if pair["kappa"] is None else f"{pair['kappa']:.3f}"
        differ = f"{pair['disagree']:,} of {pair['sessions']:,} differ"
        say("label", f"{pair['first']} against {pair['second']}: {differ}, kappa {kappa}")
    if audit := counts["audit"]:
        interval = "{:.1%} to {:.1%}".format(*audit["interval"])
        say(
            "label", f"label accuracy in {audit['sessions']} audited: {audit['accuracy']:.1%} (95% interval {interval})"
        )
    sources = f"; from {tally(counts['sources'])}" if counts["sources"] else ""
    say("label", f"sessions: {tally(counts['labels'])}{sources}")
