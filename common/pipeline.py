"""The stages in their order. Each imports what it needs only when it has work to do."""

from typing import Any

from common.archive.stage import index_archive
from common.cohort.stage import newest_cohort, select_cohort
from common.console import say
from common.errors import InputError
from common.evaluation.metrics import FORMS, NAMES
from common.pages.rendering import shown
from common.reports.stage import label_archive
from common.settings.schema import Settings
from common.signals.stage import preprocess_cohort
from common.storage import files
from common.storage.locations import check_access
from common.storage.workspace import MODEL, Result, current_model, fingerprint, model_file, newest
from common.training.identity import Inputs, training_inputs


def label(settings: Settings) -> Result:
    return label_archive(settings, index_archive(settings))


def select(settings: Settings) -> Result:
    return select_cohort(settings, label(settings))


def finished_cohort(settings: Settings, pinned: str | None) -> Result:
    check_access(settings.out)
    return newest_cohort(settings, pinned)


def train(settings: Settings, inputs: Inputs, *, auxiliary: bool = False) -> Result:
    """An auxiliary model serves another purpose, so it is never taken as the workspace's model."""
    result = inputs.result(settings)
    if result.is_finished():
        say("train", "already finished")
        if not auxiliary:
            result.make_newest(current_model(settings.out), auxiliary=False)
    else:
        from common.training.stage import train_model

        train_model(settings, inputs, auxiliary=auxiliary)
    say("train", f"model: {result.file(MODEL)}")
    return result


def evaluation_of(settings: Settings, trained: Result) -> Result:
    return Result(settings.out, "evaluate", fingerprint(settings.affecting("evaluate"), trained.fingerprint))


def evaluate(settings: Settings, inputs: Inputs) -> Result:
    if not (trained := inputs.result(settings)).is_finished():
        raise InputError(
            f"{settings.out} holds no model for these settings and the newest cohort. Run `autotuab train` with the "
            "same settings first (on a cluster, the Job autotuab-train)."
        )
    result = evaluation_of(settings, trained)
    if result.is_finished():
        say("evaluate", "already finished")
        result.make_newest(newest(settings.out, "evaluate"))
    else:
        from common.evaluation.candidates import evaluate_trained

        result.finish(settings.affecting("evaluate"), [trained], evaluate_trained(result, settings, inputs, trained))
    summarise(result)
    return result


def evaluate_model(settings: Settings, location: str) -> Result:
    say("evaluate", f"model: {(location := model_file(location))}")
    labelled, own = label(settings), settings.affecting("evaluate")
    result = Result(settings.out, "evaluate", fingerprint(own, labelled.fingerprint, files.digest(location)))
    if not result.is_finished():
        from common.evaluation.candidates import evaluate_saved

        result.finish(own, [labelled], evaluate_saved(result, settings, labelled, location))
    summarise(result)
    return result


def run(settings: Settings) -> Result:
    if settings.evaluate.model:
        return evaluate_model(settings, settings.evaluate.model)
    cohort = select(settings)
    preprocess_cohort(settings, cohort)
    inputs = training_inputs(settings, cohort)
    train(settings, inputs)
    return evaluate(settings, inputs)


def summarise(evaluation: Result) -> None:
    figures = evaluation.counts
    say("evaluate", f"{figures['n']:,} test recordings of {figures['subjects']:,} subjects. {figures['test_labels']}")
    for metric, name in NAMES.items():
        say("evaluate", f"{name:<12}{shown(figures[metric], FORMS[metric]):>7}{_interval(figures, metric)}")
    if figures["threshold"] != 0.5:
        half = ", ".join(
            f"{name.lower()} {shown(figures['at_half'][m], FORMS[m])}" for m, name in list(NAMES.items())[:3]
        )
        say("evaluate", f"that is at a threshold of {figures['threshold']:.3g}; at 0.5: {half}")
    if figures["synthetic"]:
        say("evaluate", "these figures come from synthetic recordings: they are not clinical results")
    say("evaluate", f"report: {evaluation.file('report.html')}")


def _interval(figures: dict[str, Any], metric: str) -> str:
    ends = figures["intervals"][metric]
    return f"  (95% interval {' to '.join(shown(end, FORMS[metric]) for end in ends)})" if ends else ""
