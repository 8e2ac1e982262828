"""Whom a saved model has learnt from stays in its workspace, and is never tested on."""

import json
import shutil

import pandas as pd
import pytest
from safetensors import safe_open
from support import autotuab, current, sets
from ward import add_patient, record, run, stored, ward, write_manifest

from common.signals.readers import opened


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    run(ward(folder / "a"), folder / "w")
    return folder


@pytest.fixture
def second(first, tmp_path):
    """Its test set holds a training subject under another spelling, and two more by trimmed copies."""
    learnt = stored(first / "w", "train").query("split == 'train'")
    rows = [add_patient(tmp_path / "a", n, split="test" * (n < 107)) for n in range(100, 116)]
    rows[0]["subject"] = learnt.subject.iloc[0].replace("p", "P/")
    for source, name in zip(learnt.path[1:3], ("101.edf", "unlabelled.edf"), strict=True):
        with opened(source, (first / source).stat().st_size) as recording:
            record(tmp_path / "a" / name, 2 * recording.read(["C3", "P4", "F4", "O1"], 3, 38).microvolts)
    return write_manifest(tmp_path / "a", [*rows, {"path": "unlabelled.edf", "subject": "p102"}])


def scored(workspace):
    return list(stored(workspace, "evaluate").dropna(subset="p_abnormal").subject)


USES = {"evaluate": "evaluate.model={}", "start from": "train.start_from={}"}


@pytest.mark.parametrize("use", USES)
def test_a_models_subjects_are_left_out_by_id_and_by_copy(first, second, tmp_path, use):
    run(second, tmp_path / "w", *sets(USES[use].format(first / "w"), "preprocess.skip_seconds=0"))
    assert scored(tmp_path / "w") == ["p103", "p104", "p105", "p106"]
    assert len(stored(tmp_path / "w", "evaluate")) == 7


@pytest.mark.parametrize("use", USES)
def test_a_model_without_its_workspace_stops_until_that_is_named_or_declared_unrelated(first, second, tmp_path, use):
    alone = sets(USES[use].format(shutil.copy(current(first / "w", "train") / "model.safetensors", tmp_path)))
    refusal = run(second, tmp_path / "w", *alone, exit_code=2)
    assert "origin.workspace=FOLDER" in refusal
    assert "origin.unrelated=true" in refusal
    assert "did not train it" in run(second, tmp_path / "w", *alone, *sets(f"origin.workspace={tmp_path}"), exit_code=2)

    assert "declared the model's archive unrelated" in run(
        second, tmp_path / "w", *alone, *sets("origin.unrelated=true")
    )
    assert len(scored(tmp_path / "w")) == 7
    assert "none of whom" not in (current(tmp_path / "w", "evaluate") / "report.html").read_text()
    assert "declared" not in run(second, tmp_path / "w", *alone, *sets(f"origin.workspace={first}/w"))
    assert len(scored(tmp_path / "w")) == 4


def test_a_missing_roster_is_named_with_its_remedy(first, second, tmp_path):
    (current(shutil.copytree(first / "w", tmp_path / "copy"), "train") / "roster.parquet").unlink()
    refusal = run(second, tmp_path / "w", "--model", tmp_path / "copy", command="evaluate", exit_code=2)
    assert "roster.parquet is missing. Repeat the command that trained" in refusal


def test_a_model_that_started_from_another_answers_for_that_ones_subjects_too(first, tmp_path):
    run(ward(tmp_path / "a", first=100), tmp_path / "w", *sets(f"train.start_from={first}/w"))
    run(first / "a/manifest.csv", tmp_path / "back", *sets(f"evaluate.model={tmp_path}/w"))
    assert scored(tmp_path / "back") == scored(first / "w")

    alone = shutil.copy(current(first / "w", "train") / "model.safetensors", tmp_path)
    run(tmp_path / "a/manifest.csv", tmp_path / "w2", *sets(f"train.start_from={alone}", "origin.unrelated=true"))
    refusal = run(first / "a/manifest.csv", tmp_path / "back", *sets(f"evaluate.model={tmp_path}/w2"), exit_code=2)
    assert "started from a model whose subjects are not known" in refusal


def test_a_model_file_is_the_same_whatever_its_subjects_are_called(first, tmp_path):
    rows = pd.read_csv(shutil.copytree(first / "a", tmp_path / "a") / "manifest.csv")
    splits = stored(first / "w", "select").set_index("subject").split
    models = []
    for prefix in ("p", "secret"):
        renamed = rows.assign(split=rows.subject.map(splits), subject=rows.subject.str.replace("p", prefix))
        run(write_manifest(tmp_path / "a", renamed), tmp_path / prefix)
        models.append((current(tmp_path / prefix, "train") / "model.safetensors").read_bytes())
    assert models[0] == models[1]


def test_those_who_taught_a_reused_text_model_are_not_tested_on(tmp_path):
    options = sets("label.min_examples=5", "label.min_word_subjects=3")
    run(manifest := ward(tmp_path / "a", 30), tmp_path / "w", *options, command="label")
    model = current(tmp_path / "w", "label") / "text-model.safetensors"
    with safe_open(model, "np") as file:
        assert "p1" not in json.dumps(file.metadata())
    taught = set(stored(tmp_path / "w", "label").query("test_set.isna()").subject)

    ward(tmp_path / "a", 60)
    run(manifest, tmp_path / "w", *sets(f"label.text_model={model}", "select.seed=1"), command="select")
    cohort = stored(tmp_path / "w", "select")
    assert taught.isdisjoint(cohort.subject[cohort.split == "test"])
    assert taught >= set(cohort.subject[cohort.reason == "the text model learnt from this subject"]) != set()

    autotuab("clean", "--out", tmp_path / "w", "--yes")
    alone = sets(f"label.text_model={shutil.copy(model, tmp_path)}")
    run(manifest, tmp_path / "other", *alone, command="label")
    assert "origin.workspace" in run(manifest, tmp_path / "other", *alone, command="select", exit_code=2)
    run(manifest, tmp_path / "other", *alone, *sets(f"origin.workspace={tmp_path}/w"), command="select")
