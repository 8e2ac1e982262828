"""The cluster as a user meets it: through kubectl, make and autotuab."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
NAMESPACE = "autotuab"
PATIENCE_SECONDS = 420


def until(look, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.3)
    return found


def call(*command, text=None, exit_code=0):
    words = list(map(str, command))
    done = subprocess.run(words, input=text, cwd=PROJECT, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert done.returncode == exit_code, done.stdout + done.stderr
    return done.stdout + (done.stderr if exit_code else "")


def kubectl(*arguments, **options):
    return call("kubectl", "--namespace", NAMESPACE, *arguments, **options)


def get(*arguments):
    return json.loads(kubectl("get", *arguments, "--output=json"))


def make(target, folder, exit_code=0, **variables):
    words = [f"{name}={value}" for name, value in variables.items()]
    return call("make", "--silent", "--old-file=install", target, f"MANIFESTS={folder}", *words, exit_code=exit_code)


def pods(job):
    return get("pods", f"--selector=batch.kubernetes.io/job-name={job}")["items"]


def pod_of(job, index):
    annotation = "batch.kubernetes.io/job-completion-index"
    return next(pod for pod in pods(job) if pod["metadata"]["annotations"][annotation] == str(index))


def logs(job):
    return kubectl("logs", f"--selector=batch.kubernetes.io/job-name={job}", "--tail=-1")


def threads_on_cpu(job):
    """Empty on real GPUs."""
    return set(map(int, re.findall(r"on CPU, (\d+) thread", logs(job))))


def termination(pod):
    return pod["status"]["containerStatuses"][0]["state"]["terminated"]


def ended(name, wanted="Complete"):
    def verdict():
        job = get("job", name)
        kinds = [each["type"] for each in job["status"].get("conditions", []) if each["status"] == "True"]
        return {"Complete", "Failed"} & set(kinds) and (job, kinds)

    job, kinds = until(verdict, f"the end of {name}")
    assert wanted in kinds, logs(name)
    return job


def evict(pod):
    name = pod["metadata"]["name"]
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name, "namespace": NAMESPACE}}
    path = f"/api/v1/namespaces/{NAMESPACE}/pods/{name}/eviction"
    kubectl("create", "--raw", path, "--filename=-", text=json.dumps(eviction))
    until(lambda: get("events", f"--field-selector=involvedObject.name={name},reason=Killing")["items"], "SIGTERM")
    time.sleep(2)  # kubelet reports the signal just before it sends it.


class Terminal:
    """A command that goes on while the test reads what it has printed."""

    def __init__(self, *arguments):
        self.screen = tempfile.TemporaryFile()  # noqa: SIM115
        # Whatever is started in the background of a script inherits an ignored SIGINT.
        start = "import signal; signal.signal(2, signal.default_int_handler); from jobs.main import app; app()"
        command = [sys.executable, "-u", "-c", start, *map(str, arguments)]
        self.process = subprocess.Popen(command, stdout=self.screen, stderr=subprocess.STDOUT)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        print(self.text())
        self.screen.close()

    def text(self):
        return os.pread(self.screen.fileno(), 2**20, 0).decode()

    def shows(self, words):
        until(lambda: words in self.text() or self.process.poll() is not None, words)
        assert words in self.text()

    def finish(self, exit_code=0):
        assert self.process.wait(PATIENCE_SECONDS) == exit_code
        return self.text()

    def press_control_c(self):
        self.process.send_signal(signal.SIGINT)
        return self.finish(130)
