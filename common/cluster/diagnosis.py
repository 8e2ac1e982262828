"""What a Job is doing, why it is stuck, or why it failed, in a user's words."""

from collections.abc import Sequence

from common import log
from common.cluster.api import Namespace
from common.cluster.jobs import Resource, name_of, stage_of
from common.errors import InputError, PassingError

KILLED = 137
IMAGE_TROUBLES = ("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName")


def condition(resource: Resource, kind: str, status: str = "True") -> Resource | None:
    conditions = resource.get("status", {}).get("conditions", [])
    return next((each for each in conditions if (each["type"], each["status"]) == (kind, status)), None)


def is_running(job: Resource) -> bool:
    return not (condition(job, "Complete") or condition(job, "Failed"))


def state(pod: Resource, kind: str) -> Resource:
    """Of its one container: `waiting`, `running` or `terminated`. Empty if it is in another."""
    containers = pod["status"].get("containerStatuses", [{}])
    return dict(containers[0].get("state", {}).get(kind, {}))


def progress(job: Resource) -> str:
    status, pods = job["status"], job["spec"].get("completions", 1)
    done = f", {status.get('succeeded', 0)} of {pods} finished" if pods > 1 else ""
    return f"{status.get('ready', 0)} running{done}"


def troubles(namespace: Namespace, job: Resource, pods: Sequence[Resource]) -> list[str]:
    """Of a Job that has not ended."""
    if job["spec"].get("suspend"):
        return ["waiting for its queue to admit it"]
    failed = [f"a pod {cause}" for pod in pods if (cause := _cause(pod))]
    waits = [_wait(namespace, pod) for pod in pods if pod["status"]["phase"] == "Pending"]
    unborn = [] if pods else [f"no pod can be made: {warning}" for warning in _warnings(namespace, job)[-1:]]
    return list(dict.fromkeys(filter(None, [*failed, *waits, *unborn])))


def failure(job: Resource, pods: Sequence[Resource]) -> InputError | PassingError:
    name, verdict = name_of(job), condition(job, "Failed") or {}
    if refused := [pod for pod in pods if state(pod, "terminated").get("exitCode") == InputError.exit_code]:
        return InputError(f"The Job {name} failed. {_last_words(refused[0])}")
    if verdict.get("reason") == "DeadlineExceeded":
        return PassingError(f"The Job {name} ran out of time. Run again, or raise cluster.{stage_of(job)}.hours.")
    # The others of a training fail too when one runs out of memory, and only say that it has gone.
    telling = sorted(pods, key=_ran_out_of_memory)
    causes = [f"A pod {cause}" for pod in telling if (cause := _cause(pod))]
    return PassingError(f"The Job {name} failed. {causes[-1] if causes else verdict.get('message')}")


def show_jobs(name: str) -> None:
    namespace = Namespace(name)
    if not (jobs := namespace.jobs()):
        log.info("cluster", f"the namespace {name} has no Jobs")
    for job in jobs:
        if is_running(job):
            lines = [progress(job), *troubles(namespace, job, namespace.pods_of(job))]
            log.info(stage_of(job), *(f"Job {name_of(job)}: {line}" for line in lines))
        elif condition(job, "Failed"):
            log.info(stage_of(job), str(failure(job, namespace.pods_of(job))))
        else:
            log.info(stage_of(job), f"Job {name_of(job)}: complete")


def _ran_out_of_memory(pod: Resource) -> bool:
    """The runtime can miss the kernel's notice, and then reports only a SIGKILL that nobody asked for."""
    ended = state(pod, "terminated")
    was_stopped = (
        condition(pod, "DisruptionTarget") or "reason" in pod["status"] or "deletionTimestamp" in pod["metadata"]
    )
    return ended.get("reason") == "OOMKilled" or (ended.get("exitCode") == KILLED and not was_stopped)


def _cause(pod: Resource) -> str | None:
    ended, sizes = state(pod, "terminated"), f"cluster.{stage_of(pod)}"
    if _ran_out_of_memory(pod):
        limit = pod["spec"]["containers"][0]["resources"]["limits"]["memory"]
        return f"ran out of memory at {limit}. Raise {sizes}.memory."
    if pod["status"].get("reason") == "Evicted":
        message = pod["status"].get("message", "").strip()
        return f"was evicted: {message}" + (f" Raise {sizes}.scratch." if "exceeds" in message else "")
    if disruption := condition(pod, "DisruptionTarget"):
        return f"was evicted ({disruption['reason']}). Its finished work is kept."
    if ended.get("exitCode"):
        return f"ended with code {ended['exitCode']}: {_last_words(pod)}"
    return None


def _last_words(pod: Resource) -> str:
    """The termination message is the end of the log, where each rank may have reported the same error."""
    message = state(pod, "terminated").get("message", "").strip()
    errors = f"\n{message}".split("\nError: ")[1:]
    return " ".join((errors[0] if errors else message.rpartition("\n")[2]).split()) or "It left no message."


def _wait(namespace: Namespace, pod: Resource) -> str | None:
    container, sizes = pod["spec"]["containers"][0], f"cluster.{stage_of(pod)}"
    if unplaced := condition(pod, "PodScheduled", "False"):
        why = unplaced.get("message", "").partition(". ")[0].rstrip(".")
        if any("/" in name and f"Insufficient {name}" in why for name in container["resources"]["limits"]):
            return f"waiting: not enough GPUs are free on any node ({why}). Wait, or lower {sizes}.gpus."
        return f"waiting: no node can take the pod ({why}). Check the sizes in {sizes}, node selectors and tolerations."
    waiting = state(pod, "waiting")
    if waiting.get("reason") in IMAGE_TROUBLES:
        return (
            f"waiting: the image {container['image']} cannot be pulled. Run `make push`, or check cluster.pull_secret."
        )
    reasons = [waiting["message"]] if "message" in waiting else _warnings(namespace, pod)
    return f"waiting: {reasons[-1]}" if reasons else None


def _warnings(namespace: Namespace, resource: Resource) -> list[str]:
    selector = f"involvedObject.uid={resource['metadata']['uid']},type=Warning,reason!=FailedScheduling"
    return [event["message"] for event in namespace.find(namespace.core.list_namespaced_event, "", selector)]
