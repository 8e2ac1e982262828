import json
import shutil
import urllib.request

import pytest
import torch
from support import autotuab, metrics, newest

from common.training.checkpoint import Position, save_checkpoint


@pytest.fixture(autouse=True)
def _no_cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "absent"))


@pytest.fixture
def workspace(trained, tmp_path):
    return shutil.copytree(trained[1], tmp_path / "workspace")


def lines(workspace, *options):
    return dict(line.split(maxsplit=1) for line in autotuab("status", "--out", workspace, *options).splitlines())


def test_a_finished_workspace_shows_each_stage_and_the_report(workspace):
    shown = lines(workspace, "--link")
    assert list(shown) == ["index", "label", "select", "preprocess", "train", "evaluate", "report", "link"]
    assert shown["index"].endswith("12 files, 12 sessions, 12 subjects")
    assert f"AUC {metrics(workspace)['auc']:.3f}" in shown["evaluate"]
    assert shown["link"] == newest(workspace, "report.html").as_uri()


def test_unfinished_training_shows_its_checkpoint_and_is_next(workspace):
    shutil.rmtree(workspace / "evaluate")
    (record := newest(workspace / "train", "complete.json")).unlink()
    position = Position(epoch=2, step=7, last_epoch=35)
    save_checkpoint(str(record.with_name("checkpoint.safetensors")), position, {"weight": torch.ones(3)}, {})
    shown = lines(workspace)
    assert "unfinished: a checkpoint at epoch 3 of 35, step 7" in shown["train"]
    assert shown["evaluate"] == "no result"
    assert "autotuab train" in shown["next"]
    assert "no report to link to" in autotuab("status", "--out", workspace, "--link", exit_code=2)


def test_shards_without_their_record_show_as_unfinished(workspace):
    newest(workspace / "preprocess", "complete.json").unlink()
    shown = lines(workspace)
    assert shown["preprocess"].endswith(
        f"a rerun keeps the shards so far ({len(list(workspace.rglob('shard-*.parquet')))})"
    )
    assert "autotuab preprocess" in shown["next"]


def test_an_archive_that_could_not_be_read_shows_why(tmp_path):
    (archive := tmp_path / "archive").mkdir()
    for number in range(12):
        (archive / f"{number}.edf").write_text(f"not a recording {number}")
    autotuab("index", "--archive", archive, "--out", tmp_path / "out", exit_code=2)
    (reason,) = json.loads(newest(tmp_path, "complete.json").read_text())["counts"]["problems"]
    assert lines(tmp_path / "out")["index"].endswith(f"12 unusable, most often: {reason}")


def test_an_empty_workspace_says_how_to_start(tmp_path):
    assert "holds no results" in lines(tmp_path)["status"]


def test_a_signed_link_opens_the_report_and_is_given_only_on_request(workspace, minio):
    minio.files.put(str(workspace), out := f"{minio.new_bucket()}/out", recursive=True)
    assert "Signature" not in autotuab("status", "--out", out)
    with urllib.request.urlopen(lines(out, "--link")["link"].split()[-1]) as page:
        assert page.headers["Content-Type"] == "text/html"
        assert page.read() == newest(workspace, "report.html").read_bytes()


def test_a_cluster_is_looked_for_only_on_request(workspace):
    assert "cluster" not in lines(workspace)
    assert "No cluster is configured" in autotuab("status", "--out", workspace, "--kubernetes", exit_code=2)
