"""Runs a study here or on the cluster. Every stage is found by its fingerprint, so runs share work and resume."""

from collections.abc import Sequence
from dataclasses import replace

from common import log
from common.errors import InputError
from common.pages.rendering import shown
from common.stages import EVALUATE, SELECT
from common.stages.evaluate import METRICS
from common.study.comparison import write_study
from common.study.plan import Run
from common.tools.runs import new_runner
from common.workspace.results import Result
from common.workspace.schemas import COHORT


def run_study(runs: Sequence[Run], *, on_cluster: bool) -> None:
    if on_cluster:
        from common.cluster.driver import run_side_by_side

        evaluations, failures = run_side_by_side({run.name: run.settings for run in runs})
    else:
        evaluations, failures = _here(runs)
    if finished := [(run, evaluations[run.name]) for run in runs if run.name in evaluations]:
        for run, evaluation in finished:
            _check_folds(run, evaluation.input(SELECT.name))
        write_study(finished, failures)
    if failures:
        name, cause = next(iter(failures.items()))
        raise InputError(
            f"{len(failures)} of {len(runs)} runs failed, and the rest are kept. The first, {name}: {cause}"
        )


def _here(runs: Sequence[Run]) -> tuple[dict[str, Result], dict[str, str]]:
    known: dict[str, Result] = {}
    evaluations, failures = {}, {}
    for number, run in enumerate(runs, 1):
        try:
            runner = replace(new_runner(run.settings, auxiliary=True), known=known)
            with log.muted():
                _check_folds(run, runner.run(SELECT))
                evaluations[run.name] = runner.run(EVALUATE)
            outcome = f"AUC {shown(evaluations[run.name].json(METRICS)['auc'], '.3f')}"
        except (InputError, RuntimeError, MemoryError) as error:  # torch runs out of memory as a RuntimeError.
            failures[run.name] = " ".join(str(error).split())
            outcome = f"failed: {failures[run.name]}"
        log.info("study", f"{number} of {len(runs)}, {run.name}: {outcome}")
    return evaluations, failures


def _check_folds(run: Run, cohort: Result) -> None:
    if run.fold is not None and (cohort.table(COHORT).curated_split == "test").any():
        raise InputError("The archive has a test set of its own, so it cannot be cut into folds. Remove `folds`.")
