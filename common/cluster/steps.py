"""The Jobs that a run still needs, read off its stages and its workspace."""

from collections.abc import Collection, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass

import yaml

from common.cluster import jobs
from common.cluster.jobs import APP, Resource
from common.errors import InputError
from common.settings.schema import Settings
from common.stages import stages_for
from common.stages.train import with_global_batch
from common.storage.checksums import fingerprint
from common.workspace.results import Pointer, Result
from common.workspace.runner import Runner
from common.workspace.stage import Job, Stage, Task

WORK = f"{APP}/work"


@dataclass(frozen=True)
class Step:
    job: Job
    settings: Settings
    work: str  # Equal for steps that would write the same result.
    in_study: bool
    cohort: str | None = None

    def manifest(self) -> Resource:
        name = f"{APP}-{self.job.name}-{self.work}" if self.in_study else ""
        options = [f"--cohort={self.cohort}"] if self.cohort else []
        manifest = jobs.job(self.job, self.settings, name, [*options, *(["--auxiliary"] if self.in_study else [])])
        manifest["metadata"]["annotations"] = {WORK: self.work}
        jobs.carry_settings(manifest, yaml.safe_dump(self.settings.model_dump(mode="json", exclude={"cluster"})))
        return manifest


def steps(settings: Settings, under_way: Collection[str], *, in_study: bool) -> Generator[Step, None, Result]:
    """Each is worked out when the one before it has finished. It returns the last stage's result."""
    size = settings.cluster.train
    runner = Runner(with_global_batch(settings, size.pods * max(1, size.gpus)), is_auxiliary=in_study)
    # A saved model is tested in one Job, which indexes and labels too.
    stages = stages_for(settings)
    first, *later = stages[-1:] if settings.evaluate.model else jobs.last_stages(stages)
    if not _is_past(first, later, runner, under_way):
        work = fingerprint(first.name, settings.out, settings.named([*first.all_settings, "origin"]))
        yield Step(first.job, runner.settings, work, in_study)
    runner.pinned = _written(first, runner)
    yield from _later_steps(later, runner)
    return runner.find([first, *later][-1])


def _is_past(first: Stage, later: list[Stage], runner: Runner, under_way: Collection[str]) -> bool:
    """Listing a live archive again could give another cohort than the one that a running Job works on."""
    with suppress(InputError):
        if under_way:
            trial = Runner(runner.settings, _written(first, runner), runner.is_auxiliary)
            step = next(_later_steps(later, trial), None)
            return step is not None and step.work in under_way
    return False


def _later_steps(later: list[Stage], runner: Runner) -> Iterator[Step]:
    assert runner.pinned
    for stage in later:
        task = runner.task(stage)
        # This machine only reads the workspace, so it takes a Job to make a finished result the current one.
        is_current = runner.is_auxiliary or Pointer(runner.settings.out, stage.name).get() == task.result
        if not (is_current and runner.is_done(task)):
            work = fingerprint(task.result.url)
            yield Step(stage.job, runner.settings, work, runner.is_auxiliary, runner.pinned.fingerprint)
            _written(stage, runner)


def _written(stage: Stage, runner: Runner) -> Result:
    if not (result := Task(stage, runner.settings, {}).pointer.get()):
        raise InputError(
            f"The {stage.job.name} Job finished, but its result is not in {runner.settings.out}. "
            "Check that the image is of this release, and that the pods use the same S3 endpoint."
        )
    return result
