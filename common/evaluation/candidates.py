"""The two things that can be evaluated: the model trained here on its test set, or a saved model on an archive."""

from typing import Any

import pandas as pd

from common.archive.draws import HELD_OUT
from common.cohort.training_sets import Selection
from common.console import say_reasons
from common.evaluation.report import write_evaluation
from common.evaluation.scores import score_files, score_signals
from common.models.hardware import hardware_for
from common.models.saved import load_model
from common.settings.schema import Settings
from common.signals.mapping import mapped_signals
from common.storage.workspace import Result, counted
from common.training.curves import read_curves
from common.training.identity import Inputs


def evaluate_trained(result: Result, settings: Settings, inputs: Inputs, trained: Result) -> dict[str, Any]:
    cohort = inputs.cohort.table("cohort").set_index("path")
    used = trained.table("used").set_index("path")
    unreadable = inputs.cohort.input("index").table("recordings").set_index("path").problem.notna()
    found = cohort.assign(
        meant_for_test=cohort.split == "test",
        left_at=_left_at(
            unreadable.reindex(cohort.index), cohort.reason.notna(), used.reason.reindex(cohort.index).notna()
        ),
        split=used.split.reindex(cohort.index, fill_value="excluded"),
        reason=cohort.reason.fillna(used.reason),
    ).join(inputs.held.set_index("path")[["shard", "offset", "checksum", "samples", "start_s"]])
    found = found.reset_index()
    test = found[found.split == "test"].astype(dict.fromkeys(("offset", "checksum", "samples"), int))
    signals = mapped_signals("evaluate", inputs.store, test)
    scores = score_signals(load_model(trained.url), test.index, signals, hardware_for(settings.compute))
    return write_evaluation(result, settings, found, scores, inputs.cohort.input("label"), read_curves(trained.url))


def evaluate_saved(result: Result, settings: Settings, labelled: Result, location: str) -> dict[str, Any]:
    """On the archive's own test set where it has one, and otherwise on every labelled recording."""
    model = load_model(location)
    selection = Selection(labelled.input("index").table("recordings").merge(labelled.table("labels"), on="path"))
    found, everything = selection.table, pd.Series(True, selection.table.index)
    if (own_test := found.curated_split == "test").any():
        selection.leave_out(~own_test, "not in the archive's test set")
    selection.leave_out(found.label == "unknown", "no label")
    selection.leave_out_copies(everything)
    meant_for_test = selection.kept
    selection.leave_out(model.seen.includes(found.assign(content=None)), "the model was trained on this subject")
    not_selected = ~selection.kept

    scores, findings = score_files("evaluate", model, found[selection.kept], hardware_for(settings.compute))
    content = findings.content.reindex(found.index)
    selection.leave_out(findings.problem.notna(), findings.problem)
    selection.leave_out(
        model.seen.includes(found.assign(content=content)),
        "the model was trained on a copy of a recording of this subject",
    )
    selection.leave_out(content.notna() & content.duplicated(), "copy of another file")
    say_reasons("evaluate", counted(found.reason))
    found = found.assign(
        meant_for_test=meant_for_test,
        left_at=_left_at(found.problem.notna(), not_selected, ~selection.kept),
        split=selection.kept.map({True: "test", False: "excluded"}),
        test_set=found.test_set.mask(found.test_set.isna() | (found.test_set == HELD_OUT), "all labelled"),
        start_s=findings.start_s,
    )
    return write_evaluation(result, settings, found, scores, labelled)


def _left_at(by_index: pd.Series, by_select: pd.Series, by_samples: pd.Series) -> pd.Series:
    return pd.Series("", by_index.index).mask(by_samples, "samples").mask(by_select, "select").mask(by_index, "index")
