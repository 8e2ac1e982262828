"""Takes runs through their Jobs. All its state is in the cluster and the workspace, so it can stop at any time."""

import time
from collections import Counter, deque
from collections.abc import Mapping

from common import log
from common.cluster import jobs
from common.cluster.api import Namespace
from common.cluster.deploying import submit
from common.cluster.diagnosis import is_running
from common.cluster.jobs import APP, Resource
from common.cluster.steps import WORK, Step, steps
from common.cluster.watching import POLL_SECONDS, Watch, leaving_jobs_running
from common.errors import InputError, PassingError
from common.settings.schema import Settings
from common.stages import stages_for
from common.storage.locations import check_access
from common.workspace.results import Result, current

PICK_UP = "Run the same command to pick it up again."
# Cohorts share their index and most of their shards, so a second such Job at once would repeat the first's work.
ONE_AT_A_TIME = ("label", "preprocess")


def run(settings: Settings) -> None:
    namespace, last, job = _checked(settings), stages_for(settings)[-1], None
    with leaving_jobs_running(PICK_UP):
        for step in steps(settings, _under_way(namespace), in_study=False):
            _started(namespace, step).wait()
            job = step.job
    if job != last.job and (result := current(settings.out, last.name)):  # Or its Job has said the same.
        log.info(last.name, *last.summary(result))


def run_side_by_side(runs: Mapping[str, Settings]) -> tuple[dict[str, Result], dict[str, str]]:
    """Each run's evaluation, or the cause of its failure. Shared work is done once, and fails all or none."""
    first = next(iter(runs.values()))
    namespace = _checked(first)
    for settings in runs.values():
        jobs.check_places(settings)
    under_way = _under_way(namespace)
    chains = {name: steps(settings, under_way, in_study=True) for name, settings in runs.items()}
    ready, failures = deque(runs), dict[str, str]()
    evaluations: dict[str, Result] = {}
    awaited: dict[str, Step] = {}
    watches: dict[str, Watch] = {}
    ended: dict[str, Exception | None] = {}

    def has_room(stage: str) -> bool:
        busy = Counter(jobs.stage_of(watch.job) for watch in watches.values())
        if stage in ONE_AT_A_TIME:
            return not busy[stage]
        return sum(count for each, count in busy.items() if each not in ONE_AT_A_TIME) < first.cluster.side_by_side

    def fail(name: str, error: Exception) -> None:
        failures[name] = " ".join(str(error).split())
        log.info("study", f"{name} failed: {failures[name]}")

    with leaving_jobs_running(PICK_UP):
        while ready or awaited:
            while ready:
                name = ready.popleft()
                try:
                    awaited[name] = next(chains[name])
                except StopIteration as finished:
                    evaluations[name] = finished.value
                    log.info("study", f"{name} is finished")
                except InputError as error:
                    fail(name, error)
            for name, step in list(awaited.items()):
                if step.work in ended:
                    del awaited[name]
                    if failure := ended[step.work]:
                        fail(name, failure)
                    else:
                        ready.append(name)
                elif step.work not in watches and has_room(step.job.name):
                    try:
                        watches[step.work] = _started(namespace, step)
                    except (InputError, PassingError) as error:
                        ended[step.work] = error
            if over := [work for work, watch in watches.items() if watch.has_ended()]:
                ended |= {work: watches.pop(work).failure for work in over}
            elif watches and not ready:
                time.sleep(POLL_SECONDS)
    return evaluations, failures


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


def _under_way(namespace: Namespace) -> dict[str, Resource]:
    """The running Jobs, by their work."""
    running = [job for job in namespace.ours("jobs") if is_running(job)]
    return {work: job for job in running if (work := job["metadata"].get("annotations", {}).get(WORK))}


def _started(namespace: Namespace, step: Step) -> Watch:
    if job := _under_way(namespace).get(step.work):
        log.info(step.job.name, f"Job {job['metadata']['name']}: picked up, as it is running already")
    return Watch(namespace, job or submit(namespace, step.manifest()), shows_logs=not step.in_study)
