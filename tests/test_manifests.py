"""The files in k8s/, and what needs no cluster. tests/cluster runs them on one."""

import json
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml
from support import autotuab
from typer.testing import CliRunner

from jobs.cluster import app

PROJECT = Path(__file__).resolve().parents[1]
STAGES = ("label", "preprocess", "train", "evaluate", "agreement")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(PROJECT / "k8s", tmp_path / "k8s")


def write(folder, *settings, options=(), exit_code=0):
    words = ["manifests", str(folder), f"--config={folder}/settings.yaml", *options, *(f"--set={s}" for s in settings)]
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def resources(folder, name):
    return {each["kind"]: each for each in yaml.safe_load_all((folder / f"{name}.yaml").read_text())}


def pod(folder, stage):
    return resources(folder, stage)["Job"]["spec"]["template"]["spec"]


def container(folder, stage):
    return pod(folder, stage)["containers"][0]


def test_the_shipped_files_are_not_stale(folder):
    write(folder)
    for path in folder.iterdir():
        assert path.read_text() == (PROJECT / "k8s" / path.name).read_text(), "run `make manifests`"


def test_only_train_and_evaluate_ask_for_gpus():
    asked = [container(PROJECT / "k8s", stage)["resources"]["limits"].get("nvidia.com/gpu") for stage in STAGES]
    assert asked == [None, None, "2", "1", None]


def test_make_variables_stay_text_and_are_kept_for_the_next_call(folder):
    archive = "s3://eeg/it's-$HOME;`id`"
    for variables in (["IMAGE=example.org/eeg:2", f"ARCHIVE={archive} s3://eeg/b"], ["SET=train.epochs=3"]):
        command = ["make", "--old-file=install", "manifests", f"MANIFESTS={folder}", *variables]
        subprocess.run(command, cwd=PROJECT, check=True, capture_output=True)
    assert {container(folder, stage)["image"] for stage in STAGES} == {"example.org/eeg:2"}
    for_pods = yaml.safe_load(resources(folder, "setup")["ConfigMap"]["data"]["settings.yaml"])
    assert (for_pods["archive"], for_pods["train"]) == ([archive, "s3://eeg/b"], {"epochs": 3})


def test_a_default_that_overrides_a_preset_reaches_the_pods(folder):
    write(folder, "preset=tuab", "train.epochs=35")
    assert "epochs: 35" in resources(folder, "setup")["ConfigMap"]["data"]["settings.yaml"]


def test_changing_one_size_keeps_the_stages_other_defaults(folder):
    write(folder, "cluster.train.cpus=1.5")
    limits = container(folder, "train")["resources"]["limits"]
    assert limits == {"cpu": "1.5", "memory": "32Gi", "ephemeral-storage": "50Gi", "nvidia.com/gpu": "2"}


def test_several_training_pods_meet_at_a_name_of_the_headless_service(folder):
    write(folder, "cluster.train.pods=3")
    service, job = resources(folder, "setup")["Service"], resources(folder, "train")["Job"]["spec"]
    assert (job["completionMode"], job["completions"], job["parallelism"]) == ("Indexed", 3, 3)
    assert service["spec"]["selector"] == job["template"]["metadata"]["labels"]
    assert pod(folder, "train")["subdomain"] == service["metadata"]["name"]
    assert f"--leader=autotuab-train-0.{service['metadata']['name']}" in container(folder, "train")["args"]


def test_placement_settings_reach_the_pods_that_they_are_for(folder):
    role = "eks.amazonaws.com/role-arn=arn:aws:iam::111122223333:role/eeg"
    settings = ["node_selector=a.org/pool=eeg", "gpu_node_selector=nvidia.com/gpu.present=true", "queue=lab"]
    settings += ["tolerations=[spot=true:NoSchedule]", f"account_annotations={role}"]
    write(folder, *(f"cluster.{setting}" for setting in settings))
    assert pod(folder, "label")["nodeSelector"] == {"a.org/pool": "eeg"}
    assert pod(folder, "train")["nodeSelector"] == {"a.org/pool": "eeg", "nvidia.com/gpu.present": "true"}
    spot = {"key": "spot", "operator": "Equal", "value": "true", "effect": "NoSchedule"}
    assert pod(folder, "label")["tolerations"] == [spot]
    assert [each["key"] for each in pod(folder, "train")["tolerations"]] == ["spot", "nvidia.com/gpu"]
    assert resources(folder, "train")["Job"]["metadata"]["labels"]["kueue.x-k8s.io/queue-name"] == "lab"
    assert resources(folder, "setup")["ServiceAccount"]["metadata"]["annotations"] == dict([role.split("=")])


def test_kubernetes_cannot_put_a_secret_into_a_raters_name(folder):
    write(folder, options=["--rater=$(AWS_SECRET_ACCESS_KEY)=s3://eeg/a"])
    assert "--rater=$$(AWS_SECRET_ACCESS_KEY)=s3://eeg/a" in container(folder, "agreement")["args"]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("out=/data/results", "Pods cannot reach /data/results"),
        ("label.tables=[/data/labels.csv]", "Pods cannot reach /data/labels.csv"),
        ("cluster.agreement.out=results", "is lost when it ends"),
        ("cluster.train.memory=16GB", "as in 512Mi or 16Gi"),
        ("cluster.train.memory=16", "as in 512Mi or 16Gi"),
        ("cluster.namespace=EEG Lab", "in lower case"),
        ("cluster.node_selector={kubernetes.io/arch: amd64}", "give a list"),
        ("cluster.train.gpu=4", "Did you mean cluster.train.gpus?"),
    ],
)
def test_a_setting_that_cannot_work_is_refused_and_changes_no_file(folder, setting, message):
    before = {path: path.read_text() for path in folder.iterdir()}
    assert message in write(folder, setting, exit_code=2)
    assert before == {path: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["train", "setup", "settings"])
def test_a_file_that_manifests_did_not_write_is_never_replaced(folder, name):
    site = shutil.copy(folder / "settings.yaml", folder / "site.yaml")
    (folder / f"{name}.yaml").write_text("train: {epochs: 3}\n")
    before = {path: path.read_text() for path in folder.iterdir()}
    said = write(folder, "cluster.retries=1", options=[f"--config={site}"], exit_code=2)
    assert f"{name}.yaml was not written by `make manifests`" in said
    assert before == {path: path.read_text() for path in folder.iterdir()}


def test_a_users_own_settings_are_added_to_when_they_are_the_start(folder):
    (folder / "settings.yaml").write_text("{out: s3://eeg/w, train.epochs: 3}")
    write(folder, "train.seed=1")
    assert yaml.safe_load((folder / "settings.yaml").read_text())["train"] == {"epochs": 3, "seed": 1}


@pytest.fixture
def api(tmp_path, monkeypatch):
    """A cluster on loopback that gives every request its `answer`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = server.answer
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        config = {
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test"}}],
            "clusters": [{"name": "test", "cluster": {"server": f"http://127.0.0.1:{server.server_port}"}}],
        }
        (tmp_path / "kubeconfig").write_text(json.dumps(config))
        monkeypatch.setenv("KUBECONFIG", str(tmp_path / "kubeconfig"))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("status", "body", "exit_code", "message"),
    [
        (401, "", 2, "refused your credentials"),
        (403, '{"message": "jobs is forbidden"}', 2, "refused a request: jobs is forbidden."),
        (502, "<html>", 75, "refused a request: status 502."),
    ],
)
def test_a_refusal_is_explained_and_passes_only_if_the_fault_is_the_servers(api, status, body, exit_code, message):
    api.answer = status, body
    assert message in autotuab("status", "--kubernetes", "--out", "s3://eeg/w", exit_code=exit_code)


def test_a_cluster_that_is_away_is_a_passing_fault(api):
    api.shutdown()
    api.server_close()
    said = autotuab("status", "--kubernetes", "--out", "s3://eeg/w", exit_code=75)
    assert "cannot be reached (NewConnectionError)" in said


def test_a_misspelt_field_of_a_job_is_named(api, folder):
    api.answer = 404, ""
    (folder / "setup.yaml").write_text("")
    (folder / "label.yaml").write_text((folder / "label.yaml").read_text().replace("backoffLimit", "backofLimit"))
    result = CliRunner().invoke(app, ["deploy", str(folder), "label"], catch_exceptions=False)
    assert result.exit_code == 2
    assert "spec.backofLimit is wrong" in result.output


def test_a_run_with_no_cluster_configured_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "absent"))
    said = autotuab("run", "--kubernetes", "--archive", "s3://eeg/a", "--out", "s3://eeg/w", exit_code=2)
    assert "No cluster is configured" in said


@pytest.mark.parametrize(("options", "message"), [(["--pods=2"], "Add --leader"), (["--pod=1"], "no pod 1 of 1")])
def test_an_impossible_layout_of_pods_is_refused(tmp_path, options, message):
    assert message in autotuab("train", "--out", tmp_path, *options, exit_code=2)
