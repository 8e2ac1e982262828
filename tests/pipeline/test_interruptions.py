import resource
import signal
import subprocess
import sys
import time

import pytest
from support import QUICK, autotuab, metrics, newest, spawn


def assert_finishes_as_if_undisturbed(trained, workspace):
    autotuab("run", "--archive", trained[0], "--out", workspace, *QUICK)
    assert newest(workspace, "model.safetensors").read_bytes() == newest(trained[1], "model.safetensors").read_bytes()
    assert metrics(workspace) == metrics(trained[1])


def test_a_run_that_is_killed_inside_each_stage_ends_as_an_undisturbed_one(trained, tmp_path):
    for stage in ("index", "label", "select", "preprocess", "train", "evaluate"):
        with spawn("run", "--archive", trained[0], "--out", tmp_path, *QUICK) as process:
            while not (tmp_path / stage).exists():  # It appears as the stage starts to write.
                assert process.poll() is None, process.stdout.read()
                time.sleep(0.0005)
            process.send_signal(signal.SIGKILL)
    assert_finishes_as_if_undisturbed(trained, tmp_path)


@pytest.mark.parametrize("largest_file", [5_000, 500_000, 1_100_000], ids=["index", "shard", "model"])
def test_a_disk_that_fills_up_is_a_passing_fault(trained, tmp_path, largest_file):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    command = [sys.executable, "-B", "-m", "jobs.main", "run", "--archive", trained[0], "--out", tmp_path, *QUICK]
    full = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True)
    assert (full.returncode, len(full.stderr.splitlines())) == (75, 1)
    assert "Free some space" in full.stderr
    assert not list(tmp_path.rglob("*.partial"))
    assert_finishes_as_if_undisturbed(trained, tmp_path)
