"""One namespace, one bucket and one local run for the whole suite. `make test-cluster` provides the cluster."""

import json
import os
import re
import shutil
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path

import kube
import pytest
import yaml
from kube import NAMESPACE, PROJECT, kubectl, make
from s3fs import S3FileSystem
from store import Store
from support import autotuab, finish, spawn

from common.storage import s3

SHIPPED = yaml.safe_load((PROJECT / "k8s/settings.yaml").read_text())
BUCKET = SHIPPED["out"].split("/")[2]
GPU, GPUS = "nvidia.com/gpu", 4
COUNTS = "preprocess.minutes=2 preprocess.test_minutes=2 train.epochs=4 train.min_steps=520 train.batch_size=32"
COUNTS += " train.crop_seconds=10 evaluate.resamples=100"
SIZES = " ".join(
    f"cluster.{stage}.{size}"
    for stage in ("label", "preprocess", "train", "evaluate", "agreement")
    for size in ("cpus=1", "memory=3Gi", "scratch=1Gi")
)
SIZES += " cluster.train.cpus=2 cluster.preprocess.pods=2"


def given(name):
    if not os.getenv(name):
        pytest.exit(f"{name} is not set. Run these tests with `make test-cluster`.", returncode=2)
    return os.environ[name]


@pytest.fixture(scope="session")
def cluster():
    """Never the current context: only the cluster that was named for the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KUBECONFIG", given("TEST_KUBECONFIG"))
        for inherited in ("MAKEFLAGS", "MAKEOVERRIDES", "MAKELEVEL"):
            patch.delenv(inherited, raising=False)
        if kubectl("get", "namespace", NAMESPACE, "--ignore-not-found"):
            pytest.exit(f"The tests need the namespace {NAMESPACE} to themselves, and it exists.", returncode=2)
        nodes = kube.get("nodes")["items"]
        bare = [] if any(int(node["status"]["capacity"].get(GPU, 0)) for node in nodes) else nodes
        try:
            advertise(bare, str(GPUS))
            yield
        finally:
            advertise(bare, None)
            kubectl("delete", "namespace", NAMESPACE, "--ignore-not-found")


def advertise(nodes, gpus):
    change = json.dumps({"status": {"capacity": {GPU: gpus}, "allocatable": {GPU: gpus}}})
    for node in nodes:
        kubectl("patch", "node", node["metadata"]["name"], "--subresource=status", "--type=merge", "--patch", change)


@pytest.fixture(scope="session")
def store(cluster, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("minio"), given("TEST_ADDRESS"))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in store.for_tests.items():
            patch.setenv(name, value)
        s3._filesystem.cache_clear()
        try:
            store.start()
            yield store
        finally:
            store.relay.close()
            store.kill()
            shutil.rmtree(store.folder)


@pytest.fixture(scope="session")
def bucket(store):
    files = S3FileSystem(use_listings_cache=False, skip_instance_cache=True)
    files.mkdir(BUCKET)
    return files


@pytest.fixture(scope="session")
def archive(bucket, tmp_path_factory):
    autotuab("demo-archive", folder := tmp_path_factory.mktemp("demo") / "archive", "--subjects", 40)
    bucket.put(str(folder), SHIPPED["archive"], recursive=True)
    return folder


@pytest.fixture(scope="session")
def manifests(store, archive, tmp_path_factory):
    """The shipped files with another image, sizes and counts, after the one-time set-up."""
    folder = shutil.copytree(PROJECT / "k8s", tmp_path_factory.mktemp("manifests") / "k8s")
    make("deploy-setup", folder, IMAGE=given("TEST_IMAGE"), SET=f"{COUNTS} {SIZES}")
    secret = yaml.safe_load((folder / "secret.yaml.example").read_text())
    documented = re.search(r"```json(.*?)```", (PROJECT / "docs/cluster-setup.md").read_text(), re.DOTALL)[1]
    policy = documented.replace(":::eeg", f":::{BUCKET}").replace("workspace/*", "workspace*")
    kubectl("apply", "--filename=-", text=json.dumps(secret | {"stringData": store.secret_for_pods(policy)}))
    return folder


@pytest.fixture(scope="session")
def local(archive, tmp_path_factory):
    """The workspace of a run with the same settings on a folder, in one process."""
    workspace, counts = tmp_path_factory.mktemp("local"), [f"--set={count}" for count in COUNTS.split()]
    finish(spawn("run", "--archive", archive, "--out", workspace, *counts, OMP_NUM_THREADS="1"))
    return workspace


@dataclass
class Site:
    """A test's own copy of the manifests, and its own workspace."""

    folder: Path
    out: str
    bucket: S3FileSystem

    def make(self, target, settings="", **variables):
        return make(target, self.folder, OUT=self.out, SET=settings, **variables)

    def options(self, settings=""):
        assignments = [word for setting in settings.split() for word in ("--set", setting)]
        return ["--config", self.folder / "settings.yaml", "--out", self.out, *assignments]

    def prepare(self, *commands):
        """From this machine, where it is not what the test is about."""
        for command in commands:
            autotuab(command, *self.options())

    def download(self):
        self.bucket.get(self.out, str(copy := self.folder.parent / uuid.uuid4().hex), recursive=True)
        return copy

    def shards(self):
        """The finished ones, each with the time of its writing."""
        found = self.bucket.glob(f"{self.out}/preprocess/*/shard-*.parquet", detail=True)
        return {name: details["LastModified"] for name, details in found.items()}


@pytest.fixture
def site(manifests, store, bucket, tmp_path):
    yield Site(shutil.copytree(manifests, tmp_path / "k8s"), f"{SHIPPED['out']}-{uuid.uuid4().hex[:8]}", bucket)
    store.relay.release()
    # pytest shows this only for a test that failed.
    for view in ("get jobs,pods", "logs --selector=app.kubernetes.io/name=autotuab --tail=40 --prefix --ignore-errors"):
        subprocess.run(["kubectl", "--namespace", NAMESPACE, *view.split()], check=False)
    kubectl("delete", "jobs,pods", "--all", "--now")
