"""Applies manifest files as `kubectl apply` would, except that a finished Job is replaced."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import yaml

from common import log
from common.cluster.api import Namespace, RefusedError
from common.cluster.diagnosis import is_running
from common.cluster.jobs import APP, SECRET, Resource, reads_config_map, stage_of
from common.cluster.watching import Watch, leaving_jobs_running
from common.errors import InputError


def deploy(paths: Sequence[Path], *, wait: bool) -> None:
    resources = [resource for path in paths for resource in _read(path)]
    namespace = Namespace(resources[-1]["metadata"]["namespace"])
    jobs = [resource for resource in resources if resource["kind"] == "Job"]
    for job in jobs:
        _finished_one(namespace, job)  # Refuses before anything has changed.
    _set_up(namespace, [resource for resource in resources if resource["kind"] != "Job"])
    if not jobs:
        log.info(
            "cluster", f"the namespace {namespace.name} is set up. Pods use the Secret {SECRET} or workload identity."
        )
    with leaving_jobs_running("When it has finished, deploy the next stage."):
        for job in jobs:
            started = submit(namespace, job)
            if wait:
                Watch(namespace, started).wait()
            else:
                log.info(stage_of(job), f"follow it: kubectl -n {namespace.name} logs -f job/{job['metadata']['name']}")


def submit(namespace: Namespace, job: Resource) -> Resource:
    if finished := _finished_one(namespace, job):
        namespace.delete("jobs", finished)
    created = namespace.create(job)
    log.info(
        stage_of(job), f"Job {job['metadata']['name']}: submitted{' in place of the finished one' if finished else ''}"
    )
    return created


def undeploy(namespace: Namespace) -> None:
    for kind in ("jobs", "configmaps", "services", "serviceaccounts"):
        for resource in namespace.ours(kind):
            namespace.delete(kind, resource)
            log.info("cluster", f"deleted {kind}/{resource['metadata']['name']}")
    log.info("cluster", f"the namespace {namespace.name}, its Secret and all results in S3 are kept")


def _read(path: Path) -> list[Resource]:
    try:
        return list(filter(None, yaml.safe_load_all(path.read_bytes())))
    except yaml.YAMLError:
        raise InputError(f"{path} is not valid YAML. `make manifests` writes it again.") from None


def _finished_one(namespace: Namespace, job: Resource) -> Resource | None:
    name = job["metadata"]["name"]
    if (found := namespace.get("jobs", name)) and is_running(found):
        raise InputError(
            f"The Job {name} is still running. Wait for it, or stop it: kubectl -n {namespace.name} delete job {name}"
        )
    return found


def _set_up(namespace: Namespace, resources: Sequence[Resource]) -> None:
    for resource in resources:
        if resource["kind"] == "Namespace":
            # One that exists may hold others' pods, which its Pod Security labels would shut out.
            with suppress(RefusedError):
                if not namespace.get("namespaces", namespace.name):
                    namespace.create(resource)
            continue
        if (
            resource["kind"] == "ConfigMap"
            and (namespace.get("configmaps", APP) or resource)["data"] != resource["data"]
        ):
            for job in namespace.ours("jobs"):
                if is_running(job) and reads_config_map(job):
                    raise InputError(
                        f"The Job {job['metadata']['name']} is still running, and a retried pod would read the new "
                        "settings. Wait for it, or delete it."
                    )
        namespace.apply(resource)
