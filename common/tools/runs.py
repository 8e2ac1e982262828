"""Sets up the runner for a command, and walks the stages with it."""

from common import log
from common.errors import InputError
from common.settings.schema import Settings
from common.stages import SELECT, TRAIN, stages_for
from common.stages.train import with_global_batch
from common.storage.locations import check_access
from common.workspace.results import Result, current, finished_results
from common.workspace.runner import Runner, verified


def new_runner(settings: Settings, *, auxiliary: bool = False) -> Runner:
    """For a command that starts from the archive, in one process."""
    check_access(settings.out)
    return Runner(with_global_batch(settings, 1), is_auxiliary=auxiliary)


def later_runner(settings: Settings, cohort: str | None, *, auxiliary: bool, ranks: int | None = None) -> Runner:
    """For a stage after `select`. What it is not told, the archive or the number of ranks, the workspace knows."""
    check_access(settings.out)
    cohort = cohort or settings.cohort
    pinned = Result(settings.out, SELECT.name, cohort) if cohort else None
    if pinned and not pinned.is_finished():
        raise InputError(f"{settings.out} holds no cohort {cohort}. `autotuab status` lists those that it has.")
    if pinned:
        verified(SELECT, pinned)
    if not settings.archive:
        cohorts = [pinned] if pinned else finished_results(settings.out, SELECT.name)
        settings = settings.model_copy(update={"archive": _only_archive(settings.out, cohorts)})
    return Runner(with_global_batch(settings, ranks or _ranks_last_used(settings)), pinned, auxiliary)


def _only_archive(workspace: str, cohorts: list[Result]) -> list[str]:
    archives = {tuple(each.record["settings"]["archive"]) for each in cohorts}
    if not archives:
        raise InputError(
            f"{workspace} holds no cohort. Run `autotuab select` first (on a cluster, the Job autotuab-label)."
        )
    if len(archives) > 1:
        raise InputError(f"{workspace} holds cohorts of several archives. Say which with --archive.")
    return list(archives.pop())


def _ranks_last_used(settings: Settings) -> int:
    if not settings.train.batch_per_rank or not (trained := current(settings.out, TRAIN.name)):
        return 1
    return max(1, int(trained.record["settings"]["train"]["batch_size"]) // settings.train.batch_size)


def run_all(runner: Runner) -> Result:
    """The last stage's result."""
    return [runner.run(stage) for stage in stages_for(runner.settings)][-1]


def dry_run(runner: Runner) -> None:
    """Runs the stages up to the first that can tell its cost beforehand. No samples are fetched."""
    for stage in stages_for(runner.settings):
        if stage.estimate:
            log.info("plan", *stage.estimate(runner.task(stage)))
            return
        if stage.is_permanent:
            log.info("plan", f"{stage.name} would run")
            return
        runner.run(stage)
