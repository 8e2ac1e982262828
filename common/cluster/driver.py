"""Takes runs through their Jobs. All its state is in the cluster and the workspace, so it can stop at any time."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import zip_longest

from common import log
from common.cluster.api import Namespace
from common.cluster.deploying import submit
from common.cluster.diagnosis import is_running
from common.cluster.jobs import APP, Resource, check_places, name_of, stage_of
from common.cluster.steps import steps, work_of
from common.cluster.watching import POLL_SECONDS, Watch, leaving_jobs_running
from common.errors import InputError, PassingError
from common.settings.schema import Settings
from common.stages import EVALUATE, stages_for
from common.stages.train import with_global_batch
from common.storage.locations import check_access
from common.workspace.results import Result
from common.workspace.runner import Runner

PICK_UP = "Run the same command to pick it up again."
# Cohorts share their index and most of their shards, so a second such Job at once would repeat the first's work.
ONE_AT_A_TIME = ("label", "preprocess")


def run(settings: Settings) -> None:
    namespace, runner = _checked(settings), Runner(_for_all_ranks(settings))
    last, done = stages_for(settings)[-1], []
    # A study's Job has its work in its name, and makes no result the current one.
    own = [work for work, job in _under_way(namespace).items() if work not in name_of(job)]
    with leaving_jobs_running(PICK_UP):
        for manifest in steps(runner, own):
            job = _started(namespace, manifest)
            if name_of(job) != name_of(manifest):
                Watch(namespace, job).wait()
                job = _started(namespace, manifest)
            Watch(namespace, job).wait()
            done.append(stage_of(job))
    if last.job.name not in done:  # Or its Job has said the same.
        log.info(last.name, *last.summary(runner.find(last)))


def run_side_by_side(runs: Mapping[str, Settings]) -> tuple[dict[str, Result], dict[str, str]]:
    """Each run's evaluation, or the cause of its failure. Shared work is done once, and fails all or none."""
    namespace, side_by_side = _checked(*runs.values()), next(iter(runs.values())).cluster.side_by_side
    under_way = _under_way(namespace)
    running: dict[str, set[str]] = defaultdict(set)  # The work in each queue.
    ended: dict[str, str] = {}  # By work, the cause if it failed.
    known: dict[str, Result] = {}
    evaluations, failures = {}, {}

    def run_job(manifest: Resource) -> Iterator[None]:
        work, stage = work_of(manifest), stage_of(manifest)
        queue, room = (running[stage], 1) if stage in ONE_AT_A_TIME else (running["others"], side_by_side)
        while work not in ended and (work in queue or len(queue) >= room):
            yield
        if work in ended:
            return
        queue.add(work)
        try:
            watch = Watch(namespace, _started(namespace, manifest), shows_logs=False)
            while not watch.has_ended():
                yield
            ended[work] = ""
        except (InputError, PassingError) as error:
            ended[work] = str(error)
        queue.remove(work)

    def run_one(name: str) -> Iterator[None]:
        runner = Runner(_for_all_ranks(runs[name]), is_auxiliary=True, known=known)
        try:
            for manifest in steps(runner, under_way):
                yield from run_job(manifest)
                if cause := ended[work_of(manifest)]:
                    raise InputError(cause)
            evaluations[name] = runner.find(EVALUATE)
            log.info("study", f"{name} is finished")
        except InputError as error:
            failures[name] = " ".join(str(error).split())
            log.info("study", f"{name} failed: {failures[name]}")

    with leaving_jobs_running(PICK_UP):
        # The runs take turns: each goes on until it has to wait, and then yields.
        for _ in zip_longest(*map(run_one, runs)):
            time.sleep(POLL_SECONDS)
    return evaluations, failures


def _for_all_ranks(settings: Settings) -> Settings:
    size = settings.cluster.train
    return with_global_batch(settings, size.pods * max(1, size.gpus))


def _checked(first: Settings, *others: Settings) -> Namespace:
    for settings in (first, *others):
        check_places(settings)
    if not first.archive:
        raise InputError("No archive is given. Add --archive with an s3:// prefix or a manifest in a bucket.")
    namespace = Namespace(first.cluster.namespace)
    namespace.check_access()
    if not namespace.get(namespace.core.read_namespaced_service_account, APP):
        raise InputError(f"The namespace {namespace.name} is not set up. Run `make deploy-setup` first.")
    check_access(first.out, *first.archive)
    return namespace


def _under_way(namespace: Namespace) -> dict[str, Resource]:
    """The running Jobs, by their work."""
    return {work_of(job): job for job in namespace.jobs() if is_running(job) and work_of(job)}


def _started(namespace: Namespace, manifest: Resource) -> Resource:
    if job := _under_way(namespace).get(work_of(manifest)):
        log.info(stage_of(job), f"Job {name_of(job)}: picked up, as it is running already")
    return job or submit(namespace, manifest)
