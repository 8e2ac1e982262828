"""Evictions, and pods that do the same work twice."""

import json
import re

from comparisons import assert_learnt_as_well, assert_same_shards
from kube import ended, evict, get, kubectl, logs, pod_of, pods, termination, threads_on_cpu, until
from support import autotuab, newest

SOME_SHARDS = 8_000_000  # Bytes, of about three times as many.


def test_an_evicted_preprocess_pod_loses_no_shard(site, store, local):
    site.prepare("select")
    store.relay.hold_after(SOME_SHARDS)
    site.make("deploy-preprocess", "cluster.preprocess.pods=1 cluster.retries=0")
    until(store.relay.is_holding, "the first shards")
    kept, (pod,) = until(site.shards, "a finished shard"), pods("autotuab-preprocess")
    evict(pod)
    store.relay.release()

    assert not ended("autotuab-preprocess")["status"].get("failed")
    assert pod_of("autotuab-preprocess", 0)["metadata"]["name"] != pod["metadata"]["name"]
    total, read = re.search(r"(\d+) recordings in shards \((\d+) read now", logs("autotuab-preprocess")).groups()
    assert int(read) <= int(total) - len(kept)
    assert kept.items() < site.shards().items()
    assert_same_shards(site.download(), local)


def test_two_pods_on_one_index_and_a_rerun_at_another_width_leave_no_duplicate_and_no_gap(site, store, local):
    site.prepare("select")
    site.make("deploy-setup")
    twins = (site.folder / "preprocess.yaml").read_text().replace("$(JOB_COMPLETION_INDEX)", "0")
    store.relay.hold_after(0)  # So that neither can finish before the other has looked for work.
    kubectl("apply", "--filename=-", text=twins)
    until(lambda: [pod["status"]["phase"] for pod in pods("autotuab-preprocess")].count("Running") == 2, "both pods")
    store.relay.release()
    ended("autotuab-preprocess")
    assert logs("autotuab-preprocess").count("wait for other parts") == 2
    kept = site.shards()

    site.make("deploy-preprocess", "cluster.preprocess.pods=3", WAIT=1)
    assert kept.items() < site.shards().items()
    assert_same_shards(site.download(), local)


def test_two_training_pods_survive_an_eviction_and_learn_as_well_as_one(site, store, local):
    site.prepare("select", "preprocess")
    site.make(
        "deploy-train", "cluster.train.pods=2 cluster.train.gpus=1 cluster.train.cpus=1 compute.checkpoint_seconds=1"
    )
    # The relay counts requests too, so it is set only when training is under way.
    until(lambda: site.bucket.glob(f"{site.out}/weights/*/checkpoint.safetensors"), "a checkpoint")
    store.relay.hold_after(1_000_000)  # Within a later one.
    until(store.relay.is_holding, "the next checkpoint")
    leader = pod_of("autotuab-train", 0)["metadata"]["name"]
    evict(pod_of("autotuab-train", 1))
    store.relay.release()

    # The leader was not evicted, and yet has saved at the step where the other was told to stop.
    kubectl("wait", "--for=jsonpath={.status.phase}=Failed", f"pod/{leader}", "--timeout=150s")
    last = termination(get("pod", leader))
    assert last["exitCode"] == 75
    assert "saved a checkpoint" in last["message"]
    epoch, step = re.search(
        r"checkpoint at epoch (\d+) of \d+, step (\d+)", autotuab("status", *site.options())
    ).groups()

    ended("autotuab-train")
    assert f"resuming at epoch {epoch}, step {step}\n" in logs("autotuab-train")
    assert threads_on_cpu("autotuab-train") <= {1}  # The pod's limit, not the node's cores.
    site.prepare("evaluate")
    workspace = site.download()
    assert json.loads(newest(workspace / "train", "complete.json").read_text())["counts"]["ranks"] == 2
    assert_learnt_as_well(workspace, local)
