import runpy
from pathlib import Path

import pytest
from support import autotuab

from common.settings.loading import build_settings, parse_assignment, parse_yaml, setting_fields

ROOT = Path(__file__).parents[2]
PAGES = runpy.run_path(ROOT / "docs/write_pages.py")["PAGES"]


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--set", "train.epoch=3", "Did you mean train.epochs?"),
        ("--set", "trian.epochs=3", "Did you mean train.epochs?"),
        ("--set", "epochs=3", "Did you mean train.epochs?"),
        ("--set", "train.epochs=many", "train.epochs=many is wrong"),
        ("--set", "train.epochs=0", "greater than or equal to 1"),
        ("--set", "train.epochs", "name=value"),
        ("--set", "train=3", "train=3 is wrong"),
        ("--set", "train.architecture=deep5", "choose from deep4, shallow, tcn"),
        ("--set", "train.session_bag=5", "multiple of session_bag"),
        ("--set", "input.encoding=klingon", "not an encoding"),
        ("--preset", "tuab-relabeled", "Did you mean tuab-relabelled?"),
        ("--config", "nowhere.yaml", "There is no file"),
    ],
)
def test_a_wrong_setting_is_refused_in_one_line_before_any_work(tmp_path, option, value, message):
    output = autotuab("run", "--archive", tmp_path / "a", "--out", tmp_path / "w", option, value, exit_code=2)
    assert message in output
    assert len(output.splitlines()) == 1
    assert not (tmp_path / "w").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("train:\n  epochs: 3\ntrain:\n  seed: 1\n", "train is given twice"),
        ("train:\n\tepochs: 3\n", "not valid YAML at line 2"),
        ("- epochs\n", "name: value"),
    ],
)
def test_a_broken_config_file_is_explained(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text)
    assert message in autotuab("index", "--out", tmp_path, "--config", tmp_path / "c.yaml", exit_code=2)


def test_each_layer_overrides_the_one_before_and_an_empty_section_changes_nothing():
    config = {"preset": "autotuab", "train": {"epochs": 5, "seed": 1}, "label": None}
    settings = build_settings(config, parse_assignment("train.seed=2"), parse_assignment("train.learning_rate=1e-4"))
    assert (settings.train.recipe, settings.train.epochs, settings.train.seed) == ("paper", 5, 2)
    assert (settings.train.learning_rate, settings.label.rules) == (1e-4, "paper")


def test_a_pattern_is_taken_as_typed():
    assert build_settings(parse_assignment("index.pattern={subject}/*.edf")).index.pattern == "{subject}/*.edf"


def test_every_setting_is_described():
    assert not [name for name, field in setting_fields() if not field.description]


@pytest.mark.parametrize("page", PAGES)
def test_the_generated_pages_are_current(page):
    assert (ROOT / page).read_text().strip() == PAGES[page](), "run `make docs`"


def test_a_users_own_keys_keep_their_dots():
    words = parse_assignment("input.label_words={o.B.: normal}"), parse_assignment("input.label_words.path.=abnormal")
    assert build_settings(*words).input.label_words == {"o.B.": "normal", "path.": "abnormal"}


def test_yes_and_no_in_a_config_file_are_label_words():
    config = parse_yaml("input: {label_words: {yes: normal, no: abnormal, 1: normal}}", "config")
    assert build_settings(config).input.label_words == {"yes": "normal", "no": "abnormal", "1": "normal"}


@pytest.mark.parametrize(
    ("setting", "message"),
    [("input.columns.split=Dataset", "has no column Dataset"), ("input.columns.lable=Data set", "Did you mean label?")],
)
def test_a_column_name_that_fits_nothing_is_refused(tmp_path, setting, message):
    (tmp_path / "m.csv").write_text("path,subject,Data set\na.edf,1,test\n")
    assert message in autotuab(
        "index", "--archive", tmp_path / "m.csv", "--out", tmp_path / "w", "--set", setting, exit_code=2
    )
