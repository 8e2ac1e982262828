"""Runs a study here or on the cluster. Every stage is found by its fingerprint, so runs share work and resume."""

from collections.abc import Sequence

from common import pipeline
from common.console import muted, say
from common.errors import InputError
from common.pages.rendering import shown
from common.signals.stage import preprocess_cohort
from common.storage.workspace import Result, fingerprint
from common.study.comparison import write_study
from common.study.plan import Run
from common.training.identity import Inputs, training_inputs


def run_study(runs: Sequence[Run], *, on_cluster: bool) -> None:
    evaluations, failures = _on_cluster(runs) if on_cluster else _here(runs)
    if evaluations:
        write_study([(run, evaluations[run.name]) for run in runs if run.name in evaluations], failures)
    if failures:
        name, cause = next(iter(failures.items()))
        raise InputError(
            f"{len(failures)} of {len(runs)} runs failed, and the rest are kept. The first, {name}: {cause}"
        )


def _here(runs: Sequence[Run]) -> tuple[dict[str, Result], dict[str, str]]:
    prepared: dict[str, Inputs] = {}
    evaluations, failures = {}, {}
    for number, run in enumerate(runs, 1):
        settings = run.settings
        data = fingerprint(*(settings.affecting(stage) for stage in ("index", "label", "select", "preprocess")))
        try:
            with muted():
                if data not in prepared:
                    cohort = pipeline.select(settings)
                    _check_folds(run, cohort)
                    preprocess_cohort(settings, cohort)
                    prepared[data] = training_inputs(settings, cohort)
                pipeline.train(settings, prepared[data], auxiliary=True)
                evaluations[run.name] = pipeline.evaluate(settings, prepared[data])
            outcome = f"AUC {shown(evaluations[run.name].counts['auc'], '.3f')}"
        except (InputError, RuntimeError, MemoryError) as error:  # torch runs out of memory as a RuntimeError.
            failures[run.name] = " ".join(str(error).split())
            outcome = f"failed: {failures[run.name]}"
        say("study", f"{number} of {len(runs)}, {run.name}: {outcome}")
    return evaluations, failures


def _check_folds(run: Run, cohort: Result) -> None:
    if run.fold is not None and cohort.counts["own_test_subjects"]:
        raise InputError("The archive has a test set of its own, so it cannot be cut into folds. Remove `folds`.")


def _on_cluster(runs: Sequence[Run]) -> tuple[dict[str, Result], dict[str, str]]:
    from common.cluster.driver import run_side_by_side

    failures = run_side_by_side({run.name: run.settings for run in runs})
    evaluations = {}
    for run in runs:
        if run.name not in failures:
            _check_folds(run, cohort := pipeline.finished_cohort(run.settings, None))
            inputs = training_inputs(run.settings, cohort)
            evaluations[run.name] = pipeline.evaluation_of(run.settings, inputs.result(run.settings))
    return evaluations, failures
