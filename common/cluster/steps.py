"""The Jobs that a run still needs, read off its stages and its workspace."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

import yaml

from common.cluster import jobs
from common.cluster.jobs import APP, SETTINGS_FILE, Resource
from common.errors import InputError
from common.stages import stages_for
from common.storage.checksums import fingerprint
from common.workspace.results import Pointer, Result
from common.workspace.runner import Runner
from common.workspace.stage import Job, Stage, Task

WORK, SETTINGS = f"{APP}/work", f"{APP}/settings"


def steps(runner: Runner, under_way: Collection[str]) -> Iterator[Resource]:
    """The Jobs' manifests. Each is worked out when the one before it has finished, and the first pins the runner."""
    settings, stages = runner.settings, stages_for(runner.settings)
    last_of_each_job = {stage.job: stage for stage in stages}.values()
    # A saved model is tested in one Job, which indexes and labels too.
    first, *later = stages[-1:] if settings.evaluate.model else last_of_each_job
    if not _is_past(first, later, runner, under_way):
        work = fingerprint(first.name, settings.out, settings.named([*first.all_settings, "origin"]))
        yield _manifest(first.job, runner, work)
    runner.pinned = _written(first, runner)
    yield from _later_steps(later, runner)


def work_of(job: Resource) -> str:
    """Equal for Jobs that would write the same result. Empty for one from a manifest file."""
    return str(job["metadata"].get("annotations", {}).get(WORK, ""))


def _is_past(first: Stage, later: list[Stage], runner: Runner, under_way: Collection[str]) -> bool:
    """Listing a live archive again could give another cohort than the one that a running Job works on."""
    with suppress(InputError):
        if under_way:
            job = next(_later_steps(later, replace(runner, pinned=_written(first, runner))), None)
            return job is not None and work_of(job) in under_way
    return False


def _later_steps(later: list[Stage], runner: Runner) -> Iterator[Resource]:
    for stage in later:
        task = runner.task(stage)
        # This machine only reads the workspace, so it takes a Job to make a finished result the current one.
        is_current = runner.is_auxiliary or Pointer(runner.settings.out, stage.name).get() == task.result
        if not (is_current and runner.is_done(task)):
            yield _manifest(stage.job, runner, fingerprint(task.result.url))
            if not task.result.is_finished():  # The pods may have found the archive changed.
                _written(stage, runner)


def _written(stage: Stage, runner: Runner) -> Result:
    if not (result := Task(stage, runner.settings, {}).pointer.get()):
        raise InputError(
            f"The {stage.job.name} Job finished, but its result is not in {runner.settings.out}. "
            "Check that the image is of this release, and that the pods use the same S3 endpoint."
        )
    return result


def _manifest(job: Job, runner: Runner, work: str) -> Resource:
    name = f"{APP}-{job.name}-{work}" if runner.is_auxiliary else ""
    options = [f"--cohort={runner.pinned.fingerprint}"] if runner.pinned else []
    manifest = jobs.job(job, runner.settings, name, [*options, *(["--auxiliary"] if runner.is_auxiliary else [])])
    manifest["metadata"]["annotations"] = {WORK: work}

    # The settings go in the Job itself, in place of the ConfigMap, so that nothing can change them under it.
    template, settings = manifest["spec"]["template"], runner.settings.model_dump(mode="json", exclude={"cluster"})
    template["metadata"]["annotations"] = {SETTINGS: yaml.safe_dump(settings)}
    item = {"path": SETTINGS_FILE, "fieldRef": {"fieldPath": f"metadata.annotations['{SETTINGS}']"}}
    template["spec"]["volumes"][0] = {"name": "settings", "downwardAPI": {"items": [item]}}
    return manifest
