"""Follows a Job to its end, passing on what its pods say."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from common import log
from common.cluster import diagnosis
from common.cluster.api import Namespace, RefusedError
from common.cluster.jobs import Resource, name_of, stage_of
from common.errors import PassingError

POLL_SECONDS = 1
LOG_SECONDS = 5
LOG_LINES = 200


@dataclass
class Watch:
    namespace: Namespace
    job: Resource
    shows_logs: bool = True
    said: set[str] = field(default_factory=set)
    shown_until: dict[str, str] = field(default_factory=dict)  # By pod, the time of its last line.
    read_out: set[str] = field(default_factory=set)
    read_at: float = 0

    def wait(self) -> None:
        while not self.has_ended():
            time.sleep(POLL_SECONDS)

    def has_ended(self) -> bool:
        """Whether the Job is complete. It raises the cause if the Job has failed."""
        name, uid = name_of(self.job), self.job["metadata"]["uid"]
        try:
            job = self.namespace.get(self.namespace.batch.read_namespaced_job, name)
            pods = self.namespace.pods_of(self.job)
            if job and job["metadata"]["uid"] == uid:
                self._report(job, pods)
        except PassingError as error:  # The Job goes on while this machine's network is away.
            self._say(f"{error} Still trying.")
            return False
        if not job or job["metadata"]["uid"] != uid:
            raise PassingError(f"The Job {name} was deleted. Run again: finished work is kept.")
        if diagnosis.condition(job, "Failed"):
            raise diagnosis.failure(job, pods)
        return not diagnosis.is_running(job)

    def _report(self, job: Resource, pods: list[Resource]) -> None:
        running = diagnosis.is_running(job)
        if self.shows_logs and (not running or time.monotonic() - self.read_at > LOG_SECONDS):
            for pod in pods:
                self._show_log(pod)
            self.read_at = time.monotonic()
        if diagnosis.condition(job, "Complete"):
            self._say("complete")
        elif running and not diagnosis.condition(job, "FailureTarget"):
            for trouble in diagnosis.troubles(self.namespace, job, pods):
                self._say(trouble)
            if job["status"].get("ready") and job["spec"].get("completions", 1) > 1:
                self._say(diagnosis.progress(job))

    def _show_log(self, pod: Resource) -> None:
        name, phase = name_of(pod), pod["status"]["phase"]
        if phase == "Pending" or name in self.read_out:
            return
        with suppress(RefusedError, PassingError):  # A node that has gone takes its logs with it.
            for line in self.namespace.log(pod, LOG_LINES):
                written, _, text = line.partition(" ")
                if written > self.shown_until.get(name, "") and not text.startswith("Error: "):
                    log.info("", text)
                    self.shown_until[name] = written
        if phase != "Running":
            self.read_out.add(name)

    def _say(self, message: str) -> None:
        if message not in self.said:
            self.said.add(message)
            log.info(stage_of(self.job), f"Job {name_of(self.job)}: {message}")


@contextmanager
def leaving_jobs_running(remedy: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        log.info("cluster", f"what is running goes on. {remedy} `make undeploy` stops it.")
        raise
