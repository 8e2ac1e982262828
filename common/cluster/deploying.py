"""Applies manifest files as `kubectl apply` would, except that a finished Job is replaced."""

from contextlib import suppress
from pathlib import Path

import yaml

from common import log
from common.cluster.api import Namespace, RefusedError
from common.cluster.diagnosis import is_running
from common.cluster.jobs import APP, PIPELINE, SECRET, Resource, name_of, stage_of
from common.cluster.watching import Watch, leaving_jobs_running
from common.errors import InputError, PassingError

SERVER_SIDE_APPLY = {"_content_type": "application/apply-patch+yaml", "field_manager": APP, "force": True}


def deploy(folder: Path, target: str, *, wait: bool) -> None:
    """The set-up, and then the target's Jobs: none for `setup`, the pipeline's for `all`, or the one that it names."""
    names = {"setup": [], "all": [job.name for job in PIPELINE]}.get(target, [target])
    resources = [resource for name in ["setup", *names] for resource in _read(folder / f"{name}.yaml")]
    namespace = Namespace(resources[-1]["metadata"]["namespace"])
    jobs = [resource for resource in resources if resource["kind"] == "Job"]
    for job in jobs:
        _finished_one(namespace, job)  # Refuses before anything has changed.
    for resource in resources:
        if resource["kind"] == "ConfigMap":
            _check_unread(namespace, resource)
        if resource not in jobs:
            _apply(namespace, resource)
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
                log.info(stage_of(job), f"follow it: kubectl -n {namespace.name} logs -f job/{name_of(job)}")


def submit(namespace: Namespace, job: Resource) -> Resource:
    if finished := _finished_one(namespace, job):
        namespace.delete(namespace.batch.delete_namespaced_job, finished)
    created = namespace.call(namespace.batch.create_namespaced_job, namespace.name, job, field_validation="Strict")
    log.info(stage_of(job), f"Job {name_of(job)}: submitted{' in place of the finished one' if finished else ''}")
    return created


def undeploy(name: str) -> None:
    namespace = Namespace(name)
    batch, core = namespace.batch, namespace.core
    for kind, search, delete in (
        ("jobs", batch.list_namespaced_job, batch.delete_namespaced_job),
        ("configmaps", core.list_namespaced_config_map, core.delete_namespaced_config_map),
        ("services", core.list_namespaced_service, core.delete_namespaced_service),
        ("serviceaccounts", core.list_namespaced_service_account, core.delete_namespaced_service_account),
    ):
        for resource in namespace.find(search):
            namespace.delete(delete, resource)
            log.info("cluster", f"deleted {kind}/{name_of(resource)}")
    log.info("cluster", f"the namespace {name}, its Secret and all results in S3 are kept")


def _read(path: Path) -> list[Resource]:
    try:
        return list(filter(None, yaml.safe_load_all(path.read_bytes())))
    except yaml.YAMLError:
        raise InputError(f"{path} is not valid YAML. `make manifests` writes it again.") from None


def _finished_one(namespace: Namespace, job: Resource) -> Resource | None:
    name = name_of(job)
    if (found := namespace.get(namespace.batch.read_namespaced_job, name)) and is_running(found):
        raise InputError(
            f"The Job {name} is still running. Wait for it, or stop it: kubectl -n {namespace.name} delete job {name}"
        )
    return found


def _apply(namespace: Namespace, resource: Resource) -> None:
    core, kind = namespace.core, resource["kind"]
    patches = {
        "ServiceAccount": core.patch_namespaced_service_account,
        "Service": core.patch_namespaced_service,
        "ConfigMap": core.patch_namespaced_config_map,
    }
    if kind == "Namespace":
        # Never patched: one that exists may hold others' pods, which its Pod Security labels would shut out.
        with suppress(RefusedError, PassingError):
            namespace.call(core.create_namespace, resource)
    elif kind in patches:
        namespace.call(patches[kind], name_of(resource), namespace.name, resource, **SERVER_SIDE_APPLY)
    else:
        raise InputError(f"`make deploy` applies no {kind}. Put it in a file of its own, for `kubectl apply`.")


def _check_unread(namespace: Namespace, settings: Resource) -> None:
    present = namespace.get(namespace.core.read_namespaced_config_map, APP)
    if present and present["data"] != settings["data"]:
        for job in filter(is_running, namespace.jobs()):
            if any("configMap" in volume for volume in job["spec"]["template"]["spec"]["volumes"]):
                raise InputError(
                    f"The Job {name_of(job)} is still running, and a retried pod would read the new settings. "
                    "Wait for it, or delete it."
                )
