"""Takes runs through their Jobs. All its state is in the cluster and the workspace, so it can stop at any time."""

import time
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

import yaml

from common import pipeline
from common.cluster import jobs
from common.cluster.api import Namespace
from common.cluster.deploying import submit
from common.cluster.diagnosis import is_running
from common.cluster.jobs import APP, Resource
from common.cluster.watching import POLL_SECONDS, Watch, leaving_jobs_running
from common.cohort.stage import newest_cohort
from common.console import say
from common.errors import InputError, PassingError
from common.settings.schema import Settings
from common.storage.locations import check_access
from common.storage.workspace import fingerprint
from common.training.identity import training_inputs

WORK = f"{APP}/work"
PICK_UP = "Run the same command to pick it up again."


@dataclass(frozen=True)
class Step:
    stage: str
    settings: Settings
    work: str  # Equal for steps that would write the same result.
    cohort: str | None = None

    def manifest(self, *, in_study: bool) -> Resource:
        name = f"{APP}-{self.stage}-{self.work}" if in_study else ""
        manifest = jobs.job(self.stage, self.settings, name, [f"--cohort={self.cohort}"] if self.cohort else [])
        manifest["metadata"]["annotations"] = {WORK: self.work}
        jobs.carry_settings(manifest, yaml.safe_dump(self.settings.model_dump(mode="json", exclude={"cluster"})))
        return manifest


def run(settings: Settings) -> None:
    namespace, stages = _checked(settings), []
    with leaving_jobs_running(PICK_UP):
        for step in _steps(namespace, settings):
            _started(namespace, step, in_study=False).wait()
            stages.append(step.stage)
    if "evaluate" not in stages:
        trained = training_inputs(settings, newest_cohort(settings)).result(settings)
        pipeline.summarise(pipeline.evaluation_of(settings, trained))


def run_side_by_side(runs: Mapping[str, Settings]) -> dict[str, str]:
    """The runs that failed, with their causes. Work that runs share is done once, and fails them all or none."""
    first = next(iter(runs.values()))
    namespace = _checked(first)
    for settings in runs.values():
        jobs.check_places(settings)
    chains = {name: _steps(namespace, settings) for name, settings in runs.items()}
    ready, failures = deque(runs), dict[str, str]()
    awaited: dict[str, Step] = {}
    watches: dict[str, Watch] = {}
    ended: dict[str, Exception | None] = {}

    def has_room(stage: str) -> bool:
        # Cohorts share their index and most of their shards, so a second Job at once would repeat the first's work.
        busy = Counter(jobs.stage_of(watch.job) for watch in watches.values())
        if stage in ("label", "preprocess"):
            return not busy[stage]
        return busy["train"] + busy["evaluate"] < first.cluster.side_by_side

    def fail(name: str, error: Exception) -> None:
        failures[name] = " ".join(str(error).split())
        say("study", f"{name} failed: {failures[name]}")

    with leaving_jobs_running(PICK_UP):
        while ready or awaited:
            while ready:
                try:
                    if following := next(chains[name := ready.popleft()], None):
                        awaited[name] = following
                    else:
                        say("study", f"{name} is finished")
                except InputError as error:
                    fail(name, error)
            for name, step in list(awaited.items()):
                if step.work in ended:
                    del awaited[name]
                    if failure := ended[step.work]:
                        fail(name, failure)
                    else:
                        ready.append(name)
                elif step.work not in watches and has_room(step.stage):
                    try:
                        watches[step.work] = _started(namespace, step, in_study=True)
                    except (InputError, PassingError) as error:
                        ended[step.work] = error
            if over := [work for work, watch in watches.items() if watch.has_ended()]:
                ended |= {work: watches.pop(work).failure for work in over}
            elif watches and not ready:
                time.sleep(POLL_SECONDS)
    return failures


def _checked(settings: Settings) -> Namespace:
    jobs.check_places(settings)
    if not settings.archive:
        raise InputError("No archive is given. Add --archive with an s3:// prefix or a manifest in a bucket.")
    namespace = Namespace(settings.cluster.namespace)
    namespace.check_access()
    if not namespace.get("serviceaccounts", APP):
        raise InputError(f"The namespace {namespace.name} is not set up. Run `make deploy-setup` first.")
    check_access(settings.out, *settings.archive)
    return namespace


def _steps(namespace: Namespace, settings: Settings) -> Iterator[Step]:
    """What is left to do. Each step is worked out when the one before it has finished."""
    if settings.evaluate.model:
        yield _step("evaluate", settings, settings.model_dump(mode="json", exclude={"cluster"}))
        return
    if not _is_past_label(namespace, settings):
        yield _step("label", settings, *map(settings.affecting, ("index", "label", "select")))
    yield from _after_label(settings)


def _is_past_label(namespace: Namespace, settings: Settings) -> bool:
    """Listing a live archive again could give another cohort than the one that a running Job works on."""
    under_way = {_work_of(job) for job in namespace.ours("jobs") if is_running(job)} - {None}
    with suppress(InputError):
        return bool(under_way and (step := next(_after_label(settings), None)) and step.work in under_way)
    return False


def _after_label(settings: Settings) -> Iterator[Step]:
    cohort = newest_cohort(settings)
    try:
        inputs = training_inputs(settings, cohort)
    except InputError:
        yield _step("preprocess", settings, settings.affecting("preprocess"), cohort=cohort.fingerprint)
        inputs = training_inputs(settings, cohort)
    for result in (trained := inputs.result(settings)), pipeline.evaluation_of(settings, trained):
        if not result.is_finished():
            yield _step(result.stage, settings, result.fingerprint, cohort=cohort.fingerprint)
            if not result.is_finished():
                raise InputError(
                    f"The {result.stage} Job finished, but {result.url} is not there. "
                    "Check that the image is of this release, and that the pods use the same S3 endpoint."
                )


def _step(stage: str, settings: Settings, *identity: object, cohort: str | None = None) -> Step:
    return Step(stage, settings, fingerprint(stage, settings.out, cohort, *identity), cohort)


def _work_of(job: Resource) -> str | None:
    work: str | None = job["metadata"].get("annotations", {}).get(WORK)
    return work


def _started(namespace: Namespace, step: Step, *, in_study: bool) -> Watch:
    running = [job for job in namespace.ours("jobs") if is_running(job) and _work_of(job) == step.work]
    if running:
        say(step.stage, f"Job {running[0]['metadata']['name']}: picked up, as it is running already")
    job = running[0] if running else submit(namespace, step.manifest(in_study=in_study))
    return Watch(namespace, job, shows_logs=not in_study)
