"""Follows a Job to its end, passing on what its pods say."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from common import log
from common.cluster import diagnosis
from common.cluster.api import Namespace, RefusedError
from common.cluster.jobs import Resource, stage_of
from common.errors import InputError, PassingError

POLL_SECONDS = 1
LOG_SECONDS = 5
LOG_LINES = 200


@dataclass
class Watch:
    namespace: Namespace
    job: Resource
    shows_logs: bool = True
    failure: InputError | PassingError | None = None
    said: set[str] = field(default_factory=set)
    shown_until: dict[str, str] = field(default_factory=dict)  # By pod, the time of its last line.
    read_out: set[str] = field(default_factory=set)
    read_at: float = 0

    def wait(self) -> None:
        while not self.has_ended():
            time.sleep(POLL_SECONDS)
        if self.failure:
            raise self.failure

    def has_ended(self) -> bool:
        try:
            return self._look()
        except PassingError as error:  # The Job goes on while this machine's network is away.
            self._say(f"{error} Still trying.")
            return False

    def _look(self) -> bool:
        name, uid = self.job["metadata"]["name"], self.job["metadata"]["uid"]
        job = self.namespace.get("jobs", name)
        if not job or job["metadata"]["uid"] != uid:
            self.failure = PassingError(f"The Job {name} was deleted. Run again: finished work is kept.")
            return True
        pods, running = self.namespace.pods_of(job), diagnosis.is_running(job)
        if self.shows_logs and (not running or time.monotonic() - self.read_at > LOG_SECONDS):
            for pod in pods:
                self._show_log(pod)
            self.read_at = time.monotonic()
        if diagnosis.condition(job, "Failed"):
            self.failure = diagnosis.failure(job, pods)
        elif not running:
            self._say("complete")
        elif not diagnosis.condition(job, "FailureTarget"):
            for trouble in diagnosis.troubles(self.namespace, job, pods):
                self._say(trouble)
            if job["status"].get("ready") and job["spec"].get("completions", 1) > 1:
                self._say(diagnosis.progress(job))
        return not running

    def _show_log(self, pod: Resource) -> None:
        name, phase = pod["metadata"]["name"], pod["status"]["phase"]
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
            log.info(stage_of(self.job), f"Job {self.job['metadata']['name']}: {message}")


@contextmanager
def leaving_jobs_running(remedy: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        log.info("cluster", f"what is running goes on. {remedy} `make undeploy` stops it.")
        raise
