"""Against Temple's scorer, the paper, scikit-learn, scipy and timescoring."""

import json

import numpy as np
import pandas as pd
import pytest
from annotation_files import COUNTS, Results, csv_bi, put
from scipy import stats
from support import shared


def expected(name):
    return json.loads(shared(f"agreement/{name}.json").read_text())


def table_options(study):
    folder = shared(f"agreement/{study}")
    raters = [f"--rater={path.stem.removeprefix('rater_')}={path}" for path in sorted(folder.glob("rater_*.csv"))]
    return [*raters, f"--durations={folder}/durations.csv"]


@pytest.fixture(scope="module")
def helsinki(tmp_path_factory):
    return Results(tmp_path_factory.mktemp("helsinki"), *table_options("helsinki"), "--consensus=majority")


@pytest.fixture(scope="module")
def against_a(tmp_path_factory):
    return Results(tmp_path_factory.mktemp("helsinki"), *table_options("helsinki"), "--gold=A")


@pytest.mark.parametrize("epoch", [1.0, 0.25])
def test_every_boundary_case_gives_temples_counts(tmp_path, epoch):
    cases = [json.loads(line) for line in shared("agreement/boundary-cases.jsonl").read_text().splitlines()]
    for case in cases:
        for side in ("ref", "hyp"):
            put(tmp_path / side / f"c{case['id']}.csv_bi", csv_bi(case[side], case["duration_s"]))
    raters = [f"--rater={side}={tmp_path / side}" for side in ("ref", "hyp")]
    results = Results(tmp_path, *raters, "--gold=ref", f"--epoch={epoch}")
    scores = results.table("recordings", "recording")
    assert len(scores) == len(cases) == 150
    for case in cases:
        row, ovlp, by_epoch = scores.loc[f"c{case['id']}"], case["expected"]["ovlp"], case["expected"][f"epoch_{epoch}"]
        assert [row[f"ovlp_{name}"] for name in COUNTS] == [ovlp["seiz"][name] for name in COUNTS], case["id"]
        assert row[COUNTS].tolist() == [by_epoch[name] for name in COUNTS], case["id"]
        # Temple says 1 where kappa is undefined.
        assert np.nan_to_num(row.kappa, nan=1) == pytest.approx(by_epoch["ira_kappa"]), case["id"]
        assert np.isnan(row.kappa) == (max(row.tp, row.tn) == row[COUNTS].sum())


def test_all_49_any_overlap_cells_of_table_2(tmp_path):
    results = Results(tmp_path, *table_options("table2"), "--gold=Gold", "--consensus=Cons")
    cells = expected("table2/expected")["ref-hyp"]
    assert len(cells) == 49
    for pair, cell in cells.items():
        assert results.counts("ovlp", *pair.split("-")) == [cell[name] for name in COUNTS]
        assert round(results.pairs.kappa["ovlp", *pair.split("-")], 3) == cell["paper"]
    assert results.summary["fleiss"][1]["raters"] == ["St1", "St2", "St3", "St4", "St5"]


def test_helsinki_epoch_and_fleiss_kappas(helsinki):
    kappas = [round(helsinki.pairs.kappa["epoch", *pair], 4) for pair in ("AB", "AC", "BC")]
    assert kappas == [0.7416, 0.8045, 0.7268]
    assert helsinki.summary["fleiss"][0]["kappa"] == pytest.approx(expected("helsinki/expected_kappa")["fleiss_kappa"])
    assert helsinki.summary["metrics_over_pairs"]["n"] == 3
    assert "0.7557 (substantial)" in helsinki.printed


def test_helsinki_counts_and_false_alarms_are_temples(helsinki):
    for pair, temple in expected("helsinki/expected_nedc")["ref-hyp"].items():
        for method, cell in {"ovlp": temple["ovlp"] | temple["ovlp"]["seiz"], "epoch": temple["epoch_1.0"]}.items():
            assert helsinki.counts(method, *pair.split("-")) == [cell[name] for name in COUNTS]
            assert helsinki.pairs.false_alarms_per_day[method, *pair.split("-")] == pytest.approx(cell["fa_per_24h"])


def test_helsinki_szcore_counts_are_timescorings(helsinki):
    scores = helsinki.table("szcore", "reference", "hypothesis")
    for pair, library in expected("helsinki/expected_timescoring")["ref-hyp"].items():
        row = scores.loc[tuple(pair.split("-"))]
        assert {"tp": row.tp, "fp": row.fp, "ref": row.tp + row.fn} == library["event_default"]


def test_helsinki_majority_has_the_known_events_and_seconds(helsinki):
    built, known = helsinki.summary["raters"]["consensus"], expected("helsinki/expected_kappa")["consensus"]["majority"]
    assert (built["seizures"], built["seizure_s"]) == (known["events"], known["seconds"])


def test_per_file_kappas_and_pearson_r_against_a_gold_standard(against_a):
    known = expected("helsinki/expected_kappa")["pairs"]["A-B"]
    kappas = against_a.table("recordings", "hypothesis", "recording").kappa["B"]
    assert kappas.to_dict() == pytest.approx(pd.Series(known["per_recording_kappa"]).to_dict(), nan_ok=True)
    assert against_a.table("raters", "method", "hypothesis").pearson_r["epoch", "B"] == pytest.approx(
        known["pearson_r"]
    )


def test_statistics_are_scipys_on_the_written_table_and_worded_the_right_way_round(against_a):
    scores, summary = against_a.table("recordings"), against_a.summary
    files = scores.groupby("recording")[["kappa", "ovlp_kappa"]].mean()
    assert summary["per_file_kappa"]["median"] == pytest.approx(files.kappa.median())
    assert summary["normality"]["statistic"] == pytest.approx(stats.shapiro(files.kappa.dropna()).statistic)
    assert summary["normality"]["p"] < 0.001
    assert summary["normality"]["conclusion"].startswith("Normality is rejected")
    anova = stats.f_oneway(*(own.dropna() for _, own in scores.groupby("hypothesis").sensitivity))
    assert summary["anova_sensitivity"]["p"] == pytest.approx(anova.pvalue)
    assert anova.pvalue > 0.05
    assert summary["anova_sensitivity"]["conclusion"].startswith("Equal means are not rejected")
    assert summary["metrics_over_recordings"]["statistic"] == pytest.approx(files.corr().iloc[0, 1])
    assert summary["metrics_over_recordings"]["conclusion"] == "They are positively correlated."


def test_kappas_interval_is_that_of_scipys_bootstrap_over_recordings(against_a):
    def kappa(tp, fn, fp, tn, axis):
        tp, fn, fp, tn = (count.sum(axis) for count in (tp, fn, fp, tn))
        total = tp + fn + fp + tn
        chance = ((tp + fn) * (tp + fp) + (tn + fp) * (tn + fn)) / total**2
        return ((tp + tn) / total - chance) / (1 - chance)

    counts = against_a.table("recordings", "hypothesis").loc["B", COUNTS].to_numpy().T
    interval = stats.bootstrap(counts, kappa, paired=True, method="percentile", rng=1).confidence_interval
    ours = against_a.pairs.loc[("epoch", "A", "B"), ["kappa_low", "kappa_high"]].tolist()
    assert ours == pytest.approx(list(interval), abs=0.015)
