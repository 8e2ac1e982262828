"""Writes an evaluation: predictions, `metrics.json` and `report.html`."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from common.archive.draws import HELD_OUT
from common.cohort.training_sets import CURATED_SOURCES
from common.console import tally
from common.errors import InputError
from common.evaluation import metrics, plots
from common.evaluation.scores import Scores
from common.pages.rendering import write_page
from common.settings.schema import Settings
from common.storage.workspace import Result, counted, write_json

STEPS = {"index": "readable", "select": "selected", "samples": "usable, going by their samples"}
PREDICTIONS = ["path", "p_abnormal", "predicted", "problem", "label", "subject", "session", "test_set", "person"]


def write_evaluation(
    result: Result,
    settings: Settings,
    found: pd.DataFrame,
    scores: Scores,
    labelled: Result,
    curves: Sequence[Mapping[str, float]] = (),
) -> dict[str, Any]:
    """`found` has every file, with its `split`, or its `reason` and the one of STEPS that it was `left_at`."""
    model, everything = scores.model, scores.files(found[found.split == "test"])
    if everything.empty:
        raise InputError(f"No recording is left to test on. Left out: {tally(counted(found.reason))}.")
    test = metrics.headline(everything)
    sessions, threshold, resamples = scores.sessions(test), model.point.threshold, settings.evaluate.resamples
    figures = metrics.with_intervals(test, threshold, resamples) | {
        "subjects": test.person.nunique(),
        "resamples": resamples,
        "threshold": threshold,
        "threshold_reason": model.point.reason,
        "at_half": metrics.with_intervals(test, 0.5, resamples),
        "per_session": metrics.with_intervals(sessions, threshold, resamples),
        "breakdown": metrics.breakdown(test, everything, threshold),
        "test_labels": _origin_of_labels(test),
        "synthetic": model.synthetic or labelled.input("index").counts["synthetic"],
    }
    meant_for_test = found[found.meant_for_test].assign(problem=found.reason)
    result.write_table("predictions", scores.files(meant_for_test)[PREDICTIONS])
    result.write_table("sessions", sessions)
    result.write_table("minutes", scores.minutes(everything))
    write_json(result.file("metrics.json"), figures)
    pictures = {
        "roc": plots.roc(test, figures),
        "reliability": plots.reliability(test),
        "curves": plots.learning_curves(curves),
        "reports": plots.report_probabilities(labelled.table("catalog").p_abnormal),
    }
    sections = settings.model_dump(include={"select", "train"} if curves else set()) | {
        "preprocess": dict(model.preprocessing)
    }
    write_page(
        result.file("report.html"),
        "evaluation.html",
        metrics=figures,
        names=metrics.NAMES,
        forms=metrics.FORMS,
        pictures=pictures,
        labels=labelled.counts,
        flow=_flow(found),
        model=model,
        settings={f"{section}.{name}": value for section, own in sections.items() for name, value in own.items()},
        synthetic=figures["synthetic"],
    )
    return figures


def _origin_of_labels(test: pd.DataFrame) -> str:
    origins = pd.Series("came from reports, and may be wrong where a report was misread", test.index)
    origins = origins.mask(test.source == "table", "came from an imported table")
    counts = counted(origins.mask(test.source.isin(CURATED_SOURCES), "are curated"))
    drawn = "The archive has no test set of its own, so one was held out by subject. " * all(test.test_set == HELD_OUT)
    if len(counts) == 1:
        return f"{drawn}The test labels {next(iter(counts))}."
    return f"{drawn}Of the test labels, {tally(counts)}."


def _flow(found: pd.DataFrame) -> dict[str, Any]:
    def by_label(table: pd.DataFrame) -> list[int]:
        return [int((table.label == label).sum()) for label in ("normal", "abnormal", "unknown")]

    steps, left = [], len(found)
    for step, title in STEPS.items():
        if len(lost := found[found.left_at == step]):
            left -= len(lost)
            reasons = {reason: by_label(lost[lost.reason == reason]) for reason in counted(lost.reason)}
            steps.append({"title": title, "left": left, "reasons": reasons})
    used = {split: by_label(part) for split in ("train", "valid", "test") if len(part := found[found.split == split])}
    return {"found": len(found), "steps": steps, "used": used}
