"""Labels each session from its report, from tables and from a clinician's verdicts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from common.archive.patterns import require_clear_subjects
from common.reports import catalog
from common.reports.cache import ReportCache
from common.reports.corrections import with_corrections
from common.reports.imports import with_tables
from common.reports.text_training import EarlierRun, confident, run_text_cnn
from common.splits.cohort import choose_test_sets
from common.splits.identity import SESSION
from common.stages.index import INDEX
from common.statistics.counts import counted, listed, tally
from common.statistics.intervals import wilson_interval
from common.statistics.kappa import label_agreement
from common.tables.writing import to_csv
from common.workspace.models import TEXT_MODEL
from common.workspace.results import Result
from common.workspace.rosters import roster_of
from common.workspace.schemas import CATALOG, LABELS, READINGS, RECORDINGS, ROSTER
from common.workspace.stage import Outcome, Outputs, Stage, Task

CATALOG_CSV, TEXT_CNN = "catalog.csv", "text-cnn.json"


def work(task: Task) -> Outcome:
    settings, dialect, previous = task.settings.label, task.settings.input, task.previous
    recordings = task.inputs[INDEX].table(RECORDINGS)
    recordings, tables = with_tables(recordings, settings, dialect)
    recordings = with_corrections(recordings, settings.corrections, dialect)

    cache = ReportCache(recordings, settings, dialect)
    verdicts = cache.verdicts(previous.table(READINGS) if previous else READINGS.from_rows())
    sessions = catalog.sessions_of(recordings, verdicts)
    sessions["test_set"] = sessions.person.map(_test_sets(task, recordings, sessions)).astype("str")
    cnn = run_text_cnn(sessions[sessions.has_text], cache, settings, _earlier_run(previous) if previous else None)
    sessions["p_abnormal"] = np.nan if cnn.p_abnormal is None else cnn.p_abnormal
    readings = sessions[sessions.has_report]

    sessions = catalog.with_report_labels(sessions, settings, has_cnn=cnn.p_abnormal is not None)
    of_session = sessions[[*SESSION, "report_label", "report_source", "clear_verdict", "test_set"]]
    labels = catalog.with_final_label(recordings.merge(of_session, on=SESSION))
    sessions = catalog.with_final_label(sessions.assign(p_abnormal=sessions.table_p.fillna(sessions.p_abnormal)))
    attributes = catalog.by_session(task.inputs[INDEX].attributes(RECORDINGS), recordings)
    stored = CATALOG.select(sessions, attributes.reset_index(drop=True))
    outputs: Outputs = {
        CATALOG: stored,
        CATALOG_CSV: to_csv(stored),
        LABELS: LABELS.select(labels),
        READINGS: READINGS.select(readings),
        TEXT_CNN: {"summary": cnn.summary, "basis": cnn.basis},
    }
    if cnn.model:
        outputs[TEXT_MODEL] = cnn.model
        outputs[ROSTER] = roster_of(cnn.model, recordings[recordings.person.isin(cnn.training_people)])
    counts = _counts(sessions, settings.confidence) | {"text_cnn": {"summary": cnn.summary}, "tables": tables}
    return Outcome(outputs, counts, readings[["subject", "session", "problem"]])


def labelled_recordings(task: Task) -> pd.DataFrame:
    """For a later stage that splits them: each recording with its label."""
    recordings = task.inputs[INDEX].table(RECORDINGS)
    require_clear_subjects(recordings)
    return recordings.merge(task.inputs[LABEL].table(LABELS), on="path")


def _test_sets(task: Task, recordings: pd.DataFrame, sessions: pd.DataFrame) -> pd.Series:
    verdicts = recordings[SESSION].merge(sessions, how="left").clear_verdict
    known_labels = recordings.curated_label.fillna(recordings.table_label).fillna(verdicts)
    return choose_test_sets(recordings, known_labels, task.settings.select)


def _earlier_run(previous: Result) -> EarlierRun:
    facts = previous.json(TEXT_CNN)
    model_url = previous.file(TEXT_MODEL) if TEXT_MODEL in previous.record["files"] else None
    return EarlierRun(facts["summary"], facts["basis"], model_url)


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
    right = int((audited.review_label == audited.report_label).sum())
    return {
        "sessions": len(audited),
        "accuracy": right / len(audited),
        "interval": wilson_interval(right, len(audited)),
    }


def status(result: Result) -> str:
    return f"sessions: {tally(result.counts['labels'])}"


def summary(result: Result) -> Iterator[str]:
    counts = result.counts
    for table in counts["tables"]:
        labels = f" ({tally(table['labels'])})" if table["labels"] else ""
        yield f"table of {table['rows']:,} rows{labels}: {tally(table['outcomes'])}"
    yield counts["text_cnn"]["summary"]
    if any(counts["reports"].values()):
        yield f"reports: {tally(counts['reports'])} (rules against CNN)"
    yield from listed(counts["doubts"], "without a report label")
    for pair in counts["agreement"]:
        kappa = "undefined" if pair["kappa"] is None else f"{pair['kappa']:.3f}"
        differ = f"{pair['disagree']:,} of {pair['sessions']:,} differ"
        yield f"{pair['first']} against {pair['second']}: {differ}, kappa {kappa}"
    if audit := counts["audit"]:
        interval = "{:.1%} to {:.1%}".format(*audit["interval"])
        yield f"label accuracy in {audit['sessions']} audited: {audit['accuracy']:.1%} (95% interval {interval})"
    yield status(result) + (f"; from {tally(counts['sources'])}" if counts["sources"] else "")
    yield f"catalog: {result.file(CATALOG_CSV)}"


LABEL = Stage(
    name="label",
    version=1,
    # The test subjects are held out here, since the text CNN must not learn from their reports.
    settings=("input", "label", "select.test_share", "select.test_fold", "select.extra_test_set", "select.seed"),
    by_content=("label.tables", "label.corrections", "label.text_model"),
    inputs=(INDEX,),
    outputs=(CATALOG, CATALOG_CSV, LABELS, READINGS, TEXT_CNN, TEXT_MODEL, ROSTER),
    permanent=(TEXT_MODEL, ROSTER),
    work=work,
    summary=summary,
    status=status,
    job=INDEX.job,
)
