import shutil
import socket

import numpy as np
import pandas as pd
from proxy import Proxy
from support import QUICK, autotuab, finish, metrics, newest, shard_values, small_archive, spawn, table

from common.storage import s3


def test_the_demo_on_s3_equals_the_demo_on_a_folder(minio, tmp_path):
    bucket = minio.new_bucket()
    for root in (tmp_path, bucket):
        autotuab("demo-archive", f"{root}/archive", "--subjects", 40)
        output = autotuab(
            "run", "--archive", f"{root}/archive", "--out", f"{root}/w", *QUICK, "--set", "label.min_examples=5"
        )
        assert "not clinical results" in output
    minio.files.get(f"{bucket}/w", str(fetched := tmp_path / "fetched"), recursive=True)

    def local(path):
        return path.replace(bucket, str(tmp_path))

    pd.testing.assert_frame_equal(table(fetched, "catalog"), table(tmp_path / "w", "catalog"))
    ours, theirs = (table(each, "cohort") for each in (tmp_path / "w", fetched))
    pd.testing.assert_frame_equal(theirs.assign(path=theirs.path.map(local)), ours)
    np.testing.assert_equal(
        {local(path): each for path, each in shard_values(fetched).items()}, shard_values(tmp_path / "w")
    )
    assert metrics(fetched) == metrics(tmp_path / "w")
    assert newest(fetched, "model.safetensors").read_bytes() == newest(tmp_path / "w", "model.safetensors").read_bytes()
    shutil.rmtree(tmp_path / "archive")


def test_a_missing_bucket_and_an_empty_prefix_are_named(minio, tmp_path):
    assert "s3://absent does not exist" in autotuab(
        "index", "--archive", "s3://absent/a", "--out", tmp_path, exit_code=2
    )
    assert "s3://absent does not exist" in autotuab("train", "--out", "s3://absent/w", exit_code=2)
    assert "is empty" in autotuab("index", "--archive", minio.new_bucket(), "--out", tmp_path, exit_code=2)


def test_wrong_credentials_end_in_one_line_without_the_secret(minio, tmp_path):
    process = spawn("run", "--archive", minio.new_bucket(), "--out", tmp_path, AWS_SECRET_ACCESS_KEY="not-the-secret")
    output = finish(process, exit_code=2)
    assert "credentials" in output
    assert "not-the-secret" not in output
    assert len(output.splitlines()) == 1


def test_a_server_that_is_down_is_a_passing_fault(tmp_path):
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        endpoint = f"s3.workspace.endpoint_url=http://127.0.0.1:{unserved.getsockname()[1]}"
        assert "cannot be reached" in autotuab("train", "--out", "s3://b/w", "--set", endpoint, exit_code=75)


def through(proxy, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", proxy.endpoint)
    s3._filesystem.cache_clear()


def test_throttling_and_resets_are_retried_and_never_recorded_as_bad_files(minio, trained, tmp_path, monkeypatch):
    minio.files.put(f"{trained[0].parent}/", bucket := minio.new_bucket(), recursive=True)
    with Proxy(minio.endpoint, faults=["throttle", "reset", "cut", "error"]) as proxy:
        through(proxy, monkeypatch)
        autotuab("select", "--archive", f"{bucket}/manifest.csv", "--out", tmp_path)
        autotuab("preprocess", "--out", tmp_path)
    assert set(proxy.injected) == {"throttle", "reset", "cut", "error"}
    expected = {path.replace(str(trained[0].parent), bucket): each for path, each in shard_values(trained[1]).items()}
    np.testing.assert_equal(shard_values(tmp_path), expected)


def test_only_headers_and_the_wanted_minutes_are_fetched(minio, tmp_path, monkeypatch):
    small_archive(tmp_path / "a", seconds=400)
    minio.files.put(f"{tmp_path}/a/", bucket := minio.new_bucket(), recursive=True)
    options = "--archive", f"{bucket}/manifest.csv", "--out", tmp_path / "w", "--preset", "tuab"
    options += "--set", "preprocess.minutes=1", "--set", "preprocess.test_minutes=1"
    with Proxy(minio.endpoint) as proxy:
        through(proxy, monkeypatch)
        autotuab("select", *options)
        indexing = proxy.bytes_served
        autotuab("preprocess", *options)
    assert indexing < 12 * 20_000  # The header, and 4 KB from the middle.
    assert 1 <= (proxy.bytes_served - indexing) / (12 * 60 * 100 * 21 * 2) <= 1.1


def test_worker_processes_give_the_same_shards_after_s3_was_used_in_their_parent(
    minio_server, second_minio, trained, tmp_path, monkeypatch
):
    monkeypatch.setattr("common.archive.headers.CHUNK", 3)
    monkeypatch.setattr("common.workspace.filling.RECORDINGS_FOR_PROCESSES", 1)
    minio_server.files.put(f"{trained[0].parent}/", bucket := minio_server.new_bucket(), recursive=True)
    options = (
        "--archive",
        f"{bucket}/manifest.csv",
        "--out",
        tmp_path,
        "--set",
        f"s3.archive.endpoint_url={minio_server.endpoint}",
    )
    monkeypatch.setenv("AWS_ENDPOINT_URL", second_minio.endpoint)  # Where a worker that lost the setting would go.
    autotuab("select", *options)
    autotuab("preprocess", *options)
    expected = {path.replace(str(trained[0].parent), bucket): each for path, each in shard_values(trained[1]).items()}
    np.testing.assert_equal(shard_values(tmp_path), expected)
