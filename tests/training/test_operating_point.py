import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_curve
from support import QUICK, autotuab, metrics, small_archive, table

from common.settings.schema import Train
from common.training.operating_point import operating_point


def validation(count=400, seed=0, source="curated"):
    """The true log-odds are half of the model's, plus one."""
    rng = np.random.default_rng(seed)
    log_odds = rng.normal(-2, 4, count)
    labels = np.where(rng.random(count) < expit(log_odds / 2 + 1), "abnormal", "normal")
    return pd.DataFrame({"person": range(count), "label": labels, "log_odds": log_odds, "source": source})


def rates(rows, point):
    called = point.probability(rows.log_odds) >= point.threshold
    return called[rows.label == "abnormal"].mean(), 1 - called[rows.label == "normal"].mean()


def test_calibration_finds_the_true_odds():
    point = operating_point(validation(20_000), Train())
    assert (point.slope, point.intercept) == pytest.approx((0.5, 1), abs=0.06)


@pytest.mark.parametrize("seed", range(3))
def test_the_threshold_is_the_best_point_of_scikit_learns_roc_curve(seed):
    rows = validation(seed=seed)
    false_alarms, hits, _ = roc_curve(rows.label == "abnormal", rows.log_odds, drop_intermediate=False)
    assert sum(rates(rows, operating_point(rows, Train()))) == pytest.approx(max(hits + 1 - false_alarms))
    sensitivity, specificity = rates(rows, operating_point(rows, Train(threshold="sensitivity", target=0.95)))
    assert sensitivity >= 0.95
    assert specificity == pytest.approx(1 - false_alarms[hits >= 0.95].min())
    assert 0.98 <= rates(rows, operating_point(rows, Train(threshold="specificity", target=0.98)))[1] < 0.99


def test_curated_labels_are_preferred_and_too_few_subjects_keep_a_half():
    mixed = pd.concat([validation(60), validation(seed=1, source="cnn")])
    assert operating_point(mixed, Train()) == operating_point(validation(60), Train())
    few = operating_point(validation(15), Train())
    assert (few.threshold, few.slope, "too few" in few.reason) == (0.5, 1, True)


def test_the_test_labels_have_no_say_and_another_threshold_needs_no_training(tmp_path):
    manifest = small_archive(tmp_path / "a", subjects=48, seconds=70, slow=3)
    options = "--archive", manifest, "--out", tmp_path / "w", *QUICK, "--set", "select.valid_share=0.5"
    assert "best balanced accuracy on 22 curated validation subjects" in autotuab("run", *options)
    first, scores = metrics(tmp_path / "w"), table(tmp_path / "w", "validation").log_odds
    assert first["threshold"] != 0.5
    assert first["at_half"]["n"] == 4
    autotuab("run", *options, "--set", "train.threshold=half")
    assert metrics(tmp_path / "w")["threshold"] == 0.5
    assert table(tmp_path / "w", "validation").log_odds.tolist() == scores.tolist()
    manifest.write_text(manifest.read_text().replace(",abnormal,test", ",normal,test"))
    autotuab("run", *options)
    assert metrics(tmp_path / "w")["threshold"] == first["threshold"]
    assert metrics(tmp_path / "w")["auc"] is None
