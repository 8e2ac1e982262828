"""`autotuab run --kubernetes` and `autotuab study --kubernetes`."""

import json
import time

import kube
import pandas as pd
import pytest
import yaml
from comparisons import assert_same_shards
from kube import Terminal, kubectl, until
from support import autotuab, metrics, newest

from common.stages import STAGES

BRIEF = "train.epochs=1 train.min_steps=0 cluster.train.gpus=1 cluster.train.cpus=1"
OUTAGE_SECONDS = 20


@pytest.fixture(autouse=True)
def _set_up(site):
    site.make("deploy-setup")


def uids():
    return {job["metadata"]["name"]: job["metadata"]["uid"] for job in kube.get("jobs")["items"]}


def current_model(workspace):
    pointer = json.loads((workspace / "current/train.json").read_text())
    return workspace / "train" / pointer["fingerprint"] / "model.safetensors"


def test_a_run_survives_control_c_and_20_seconds_without_s3(site, store, local):
    command = "run", "--kubernetes", *site.options(BRIEF)
    store.relay.hold_after(8_000_000)
    with Terminal(*command) as terminal:
        terminal.shows("Job autotuab-preprocess: submitted")
        until(store.relay.is_holding, "the first shards")
        said = terminal.press_control_c()
    assert "pick it up again" in said
    assert "select     cohort: s3://" in said
    before = uids()

    with Terminal(*command) as terminal:
        terminal.shows("Job autotuab-preprocess: picked up")
        store.kill()
        store.relay.release()
        time.sleep(OUTAGE_SECONDS)
        store.start()
        assert "report: s3://" in terminal.finish()
    assert before.items() < uids().items()
    assert_same_shards(workspace := site.download(), local)
    assert metrics(workspace)["n"] == metrics(local)["n"]
    assert current_model(workspace) == newest(workspace, "model.safetensors")

    # Once more: only the archive is listed again. Without its pointer, the finished model takes a Job, and no training.
    said = autotuab(*command)
    assert said.count(": submitted") == 1
    assert "report: s3://" in said
    site.bucket.rm(f"{site.out}/current/train.json")
    assert "train      already finished" in autotuab(*command)
    assert site.bucket.cat(f"{site.out}/current/train.json") == (workspace / "current/train.json").read_bytes()


def test_a_pod_that_waits_for_gpus_is_explained(site):
    site.prepare("select", "preprocess")
    with Terminal("run", "--kubernetes", *site.options("cluster.train.gpus=999")) as terminal:
        terminal.shows("not enough GPUs are free")
    assert "lower cluster.train.gpus" in autotuab("status", *site.options(), "--kubernetes")
    assert set(uids()) == {"autotuab-label", "autotuab-train"}


def test_an_image_that_cannot_be_pulled_is_explained(site, store):
    with Terminal("run", "--kubernetes", *site.options(f"cluster.image={store.relay.address}/absent:1")) as terminal:
        terminal.shows("absent:1 cannot be pulled")
        kubectl("delete", "job", "autotuab-label")
        assert "autotuab-label was deleted" in terminal.finish(75)


def test_a_pod_that_runs_out_of_memory_is_explained(site):
    said = autotuab("run", "--kubernetes", *site.options("cluster.label.memory=48Mi cluster.retries=0"), exit_code=75)
    assert "ran out of memory at 48Mi. Raise cluster.label.memory." in said


def test_access_is_checked_before_any_job_is_submitted(site, tmp_path, monkeypatch):
    said = autotuab("run", "--kubernetes", *site.options(), "--archive", "s3://no-such-bucket/eeg", exit_code=2)
    assert "s3://no-such-bucket does not exist" in said

    config = yaml.safe_load(kubectl("config", "view", "--minify", "--flatten"))
    config["users"][0]["user"] = {"token": kubectl("create", "token", "autotuab").strip()}
    (tmp_path / "kubeconfig").write_text(yaml.safe_dump(config))
    with monkeypatch.context() as patch:
        patch.setenv("KUBECONFIG", str(tmp_path / "kubeconfig"))
        assert "You may not create jobs" in autotuab("run", "--kubernetes", *site.options(), exit_code=2)
    assert not uids()


def test_a_study_shares_its_data_trains_side_by_side_and_outlives_a_failure(site, store, tmp_path):
    starved = {"seeds": 1, "train.epochs": 2, "cluster.train.memory": "48Mi", "cluster.retries": 0}
    plan = {"seeds": 2, "configurations": {"plain": {}, "starved": starved}}
    (tmp_path / "plan.yaml").write_text(yaml.safe_dump(plan, sort_keys=False))
    command = (
        "study",
        "--kubernetes",
        "--plan",
        tmp_path / "plan.yaml",
        *site.options(f"{BRIEF} cluster.side_by_side=2"),
    )
    with Terminal(*command) as terminal:
        until(lambda: sum("-train-" in name for name in uids()) > 1 or terminal.process.poll() is not None, "training")
        store.relay.hold_after(0)
        terminal.press_control_c()
    before = uids()
    assert sorted(name.split("-")[1] for name in before) == ["label", "preprocess", "train", "train"]

    with Terminal(*command) as terminal:
        until(lambda: terminal.text().count("picked up") == 2 or terminal.process.poll() is not None, "both Jobs")
        store.relay.release()
        said = terminal.finish(2)
    assert said.count("picked up") == 2
    assert "starved, seed 0 failed" in said
    assert "ran out of memory" in said
    stages = [name.split("-")[1] for name in uids()]
    assert [stages.count(stage) for stage in ("label", "preprocess", "train", "evaluate")] == [1, 1, 3, 2]
    table = pd.read_csv(newest(workspace := site.download(), "study.csv")).set_index("name")
    assert table.runs["plain"] == 2
    assert len(list(workspace.rglob("model.safetensors"))) == 2
    assert not [path for stage in STAGES if (path := workspace / f"current/{stage.name}.json").exists()]


def test_a_run_waits_for_a_studys_job_on_the_same_work_and_then_makes_the_result_current(site, store):
    store.relay.hold_after(0)
    with Terminal("study", "--kubernetes", "--preset=beyond", "--seeds=1", *site.options(BRIEF)) as terminal:
        terminal.shows(": submitted")
        assert "Traceback" not in terminal.press_control_c()
    with Terminal("run", "--kubernetes", *site.options(BRIEF)) as terminal:
        terminal.shows("picked up")
        store.relay.release()
        terminal.shows("Job autotuab-label: complete")
    assert site.bucket.exists(f"{site.out}/current/select.json")
