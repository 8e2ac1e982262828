"""Coverage, consensus, corpora, the report, S3 and the options."""

import io
import re
import subprocess
import sys

import pandas as pd
import pytest
from annotation_files import COUNTS, Results, csv_bi, folders, put, refusal
from support import autotuab

from common.agreement import report, study

THREE = {"a": {"r": [(10, 30)], "q": []}, "b": {"r": [(20, 40)], "q": []}, "c": {"r": [(25, 35), (70, 95)], "q": []}}


def test_each_pair_is_scored_on_what_both_saw(tmp_path):
    seen = {"a": {"r1": [(0, 10)], "r2": [(0, 50)]}, "b": {"r0": [(5, 9)], "r1": [(0, 10)]}, "c": {"r2": [(0, 40)]}}
    results = Results(tmp_path, *folders(tmp_path, **seen))
    assert results.counts("epoch", "a", "b") == [10, 0, 0, 90]
    assert results.counts("epoch", "a", "c") == [40, 10, 0, 50]
    assert results.pairs.loc[("ovlp", "b", "c"), ["recordings", "band"]].tolist() == [0, "undefined"]
    assert results.summary["fleiss"][0]["recordings"] == 2
    assert results.table("disagreements").recording.tolist() == ["r2"]
    assert "Recordings that both saw" in results.page


@pytest.mark.parametrize(
    ("rows", "durations", "seen"),
    [
        ("r1,0,10", "recording,duration_s\nr1,100\nr2,100\nr3,100", 3),
        ("r1,0,10\nr2,,", "recording,duration_s\nr1,100\nr2,100\nr3,100", 2),
        ("r1,0,10", "recording,duration_s,rater\nr1,100,\nr2,100,b\nr3,100,a", 2),
    ],
    ids=["all that durations lists", "those that the table names", "those shown to the rater"],
)
def test_what_the_rater_of_a_plain_table_saw(tmp_path, rows, durations, seen):
    table = put(tmp_path / "b.csv", f"recording,start_s,stop_s\n{rows}")
    options = folders(tmp_path, a={"r1": [(0, 10)], "r2": [], "r3": []})
    results = Results(tmp_path, *options, f"--rater=b={table}", "--durations", put(tmp_path / "d.csv", durations))
    assert results.counts("epoch", "a", "b") == [10, 0, 0, 100 * seen - 10]


def test_one_table_may_hold_all_raters_under_the_users_column_names(tmp_path):
    table = put(tmp_path / "t.csv", "Study,start_s,stop_s,rater,label\nr,0,10,A,sz\nr,5,10,B,sz\nr,50,60,B,artf")
    durations = put(tmp_path / "d.csv", "Study,duration_s\nr,100")
    options = [f"--rater=a={table}", f"--rater=b={table}", "--durations", durations]
    results = Results(tmp_path, *options, "--set=input.columns.recording=Study")
    assert results.counts("epoch", "a", "b") == [5, 5, 0, 90]


def test_kappa_without_a_seizure_is_undefined_and_not_one(tmp_path):
    results = Results(tmp_path, *folders(tmp_path, a={"r": [], "q": []}, b={"r": [], "q": []}))
    assert results.pairs.kappa.isna().all()
    assert set(results.pairs.band) == {"undefined"}
    assert results.summary["fleiss"][0]["kappa"] is None
    assert results.summary["normality"]["conclusion"].startswith("Not tested")
    assert not re.search(r"\bnan\b", results.page + results.printed)


@pytest.mark.parametrize(("rule", "seconds"), [("majority", 15), ("unanimous", 5)])
def test_a_consensus_is_written_in_both_formats_and_reads_back(tmp_path, rule, seconds):
    Results(tmp_path, *folders(tmp_path, **THREE), f"--consensus={rule}")
    written = tmp_path / "out" / f"consensus-{rule}"
    for path in written.glob("*_events.tsv"):
        put(tmp_path / "bids" / path.name, path.read_text())
    again = Results(tmp_path / "again", f"--rater=temple={written}", f"--rater=bids={tmp_path / 'bids'}")
    assert again.counts("epoch", "temple", "bids") == [seconds, 0, 0, 200 - seconds]


def test_a_voter_meets_a_consensus_without_their_vote_and_the_gold_standard_does_not_vote(tmp_path):
    options = folders(tmp_path, **THREE, gold={"r": [(0, 100)]})
    results = Results(tmp_path, *options, "--gold=gold", "--consensus=majority")
    assert results.counts("epoch", "consensus", "a") == [5, 5, 15, 175]  # b and c agree on 25 to 35.
    assert results.counts("epoch", "a", "consensus") == [5, 15, 5, 175]
    assert results.counts("epoch", "gold", "consensus") == [15, 85, 0, 0]
    assert set(results.table("raters").reference) == {"gold"}


def test_a_supplied_consensus_is_compared_but_has_no_vote(tmp_path):
    put(tmp_path / "meeting/r.csv_bi", csv_bi([(10, 40)]))
    results = Results(tmp_path, *folders(tmp_path, **THREE), "--consensus", tmp_path / "meeting")
    assert results.counts("epoch", "consensus", "a") == [20, 10, 0, 70]
    assert results.summary["fleiss"][0]["raters"] == ["a", "b", "c"]
    assert results.table("raters", "method", "hypothesis").loc[("epoch", "a"), COUNTS].tolist() == [5, 5, 15, 175]


def test_a_consensus_is_not_mixed_with_files_that_are_already_there(tmp_path):
    old = put(tmp_path / "out/consensus-majority/old.csv_bi", csv_bi([]))
    assert "old.csv_bi is not part" in refusal(tmp_path, *folders(tmp_path, **THREE), "--consensus=majority")
    assert old.exists()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["recordings.csv", "report.html", "consensus-majority/r.csv_bi"])
def test_a_users_file_with_a_results_name_is_kept_and_nothing_is_written(tmp_path, name):
    own = put(tmp_path / "out" / name, "mine")
    message = refusal(tmp_path, *folders(tmp_path, **THREE), "--consensus=majority")
    assert f"{own} is not as this release of autotuab wrote it" in message
    assert "choose another --out" in message
    assert contents(tmp_path / "out") == {own: b"mine"}


def test_a_table_of_durations_among_the_results_survives(tmp_path):
    options, text = folders(tmp_path, **THREE), "recording,duration_s\nr,100\n"
    durations = put(tmp_path / "out/recordings.csv", text)
    assert "recordings.csv is not as" in refusal(tmp_path, *options, "--durations", durations)
    durations = durations.rename(durations.with_name("durations.csv"))
    Results(tmp_path, *options, "--durations", durations)
    assert durations.read_text() == text


def test_a_rerun_replaces_its_own_files_unless_one_was_edited(tmp_path):
    options = [*folders(tmp_path, **THREE), "--consensus=majority"]
    Results(tmp_path, *options)
    put(tmp_path / "a/r.csv_bi", csv_bi([(20, 40)]))
    again, fresh = Results(tmp_path, *options), Results(tmp_path / "fresh", *options)
    for path in fresh.out.rglob("[!.]*.*"):
        assert (again.out / path.relative_to(fresh.out)).read_bytes() == path.read_bytes()

    put(again.out / "disagreements.csv", "recording,verdict\nr,artefact\n")
    before = contents(again.out)
    assert "disagreements.csv is not as" in autotuab(
        "agreement", *options, "--epoch=2", "--out", again.out, exit_code=2
    )
    assert contents(again.out) == before


def test_disagreements_come_longest_first(tmp_path):
    options = folders(tmp_path, a={"r": [(10, 30), (50, 55)]}, b={"r": [(12, 33), (50, 55), (70, 95)]})
    rows = Results(tmp_path, *options).table("disagreements").fillna("").to_numpy().tolist()
    assert rows == [["r", 70, 95, 25, "presence", "b", "a"], ["r", 10, 33, 5, "extent", "a, b", ""]]


def test_everything_is_given_by_corpus_with_lengths_in_the_papers_bins(tmp_path):
    long = [(0, 10), (20, 50), (100, 160), (200, 380), (400, 700), (800, 1100.5)]
    options = folders(tmp_path, 2000, a={"r": long, "q": [(0, 10)]}, b={"r": long, "q": [(20, 30)]})
    results = Results(tmp_path, *options, "--durations", put(tmp_path / "d.csv", "recording,corpus\nr,Duke\nq,Emory"))
    pairs = results.table("pairs_by_corpus", "corpus", "method", "reference", "hypothesis")
    assert pairs.loc[("Duke", "ovlp", "a", "b"), COUNTS].tolist() == [6, 0, 0, 6]
    assert pairs.loc[("Emory", "ovlp", "a", "b"), COUNTS].tolist() == [0, 1, 1, 1]
    duke = results.summary["by_corpus"]["Duke"]
    assert list(duke["raters"]["a"]["seizures_by_length_s"].values()) == [1] * 6
    assert (duke["fleiss"][0]["kappa"], duke["per_file_kappa"]["median"]) == (1, 1)
    assert "Emory: 1 recording," in results.page


def test_a_large_study_pages_its_timelines_and_gives_szcore_against_the_standard(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "LANES_A_PAGE", 3)
    monkeypatch.setattr(study, "MAX_SZCORE_EVENTS", 1)
    results = Results(tmp_path, *folders(tmp_path, **THREE))
    assert re.findall(r'class="timeline".*<b>(\w+)', results.page) == ["r"]
    assert 'd="M250 1H350M700 1H950"' in results.page
    assert 'href="timelines/2.html"' in results.page
    assert "<b>q</b>" in (results.out / "timelines/2.html").read_text()
    assert results.table("szcore").reference.tolist() == ["the others"] * 3


def test_users_names_stay_text_in_the_page_the_tables_and_file_names(tmp_path):
    table = put(tmp_path / "t.csv", "recording,start_s,stop_s\n=1+1,0,10\n../<i>x,0,10")
    durations = put(tmp_path / "d.csv", "recording,duration_s,corpus\n=1+1,100,<i>\n../<i>x,100,<i>")
    options = [f"--rater=<i>$a$={table}", f"--rater=山田={table}", "--durations", durations]
    results = Results(tmp_path, *options, "--consensus=unanimous")
    assert "<i>" not in results.page
    assert "'=1+1" in results.table("recordings").recording.tolist()
    again = Results(tmp_path / "again", *options, "--consensus", results.out / "consensus-unanimous")
    assert again.counts("ovlp", "consensus", "山田") == [2, 0, 0, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rater=c"], "is not NAME=PATH"),
        (["--rater=A=x"], "Two raters are named A"),
        (["--rater=c=/no/such/folder"], "There are no annotations at /no/such/folder"),
        (["--gold=z"], "Choose one of a, b"),
        (["--consensus=most"], "is not majority, unanimous, a rater's name or a path that exists"),
        (["--consensus=majority", "--gold=a"], "A consensus takes two raters besides the gold standard"),
        (["--consensus=majority", "--rater=consensus=x"], "Give that rater another"),
        (["--epoch=0"], "--epoch is in seconds"),
    ],
)
def test_bad_options_are_refused(tmp_path, options, message):
    assert message in refusal(tmp_path, *folders(tmp_path, a={"r": []}, b={"r": []}), *options)


def test_results_may_not_go_among_a_raters_annotations(tmp_path):
    assert "inside the annotations of a" in refusal(tmp_path / "a", *folders(tmp_path, **THREE))


def test_s3_gives_the_same_results_as_folders(tmp_path, minio):
    local, bucket = Results(tmp_path, *folders(tmp_path, **THREE), "--consensus=majority"), minio.new_bucket()
    for path in tmp_path.glob("?/*.csv_bi"):
        minio.files.pipe_file(f"{bucket}/{path.relative_to(tmp_path)}", path.read_bytes())
    raters = [f"--rater={name}={bucket}/{name}" for name in THREE]
    autotuab("agreement", *raters, "--consensus=majority", "--out", f"{bucket}/out")
    for path in local.out.rglob("*.*"):
        assert minio.files.cat_file(f"{bucket}/out/{path.relative_to(local.out)}") == path.read_bytes()
    assert len(pd.read_csv(io.BytesIO(minio.files.cat_file(f"{bucket}/out/pairs.csv")))) == 2 * 4 * 4


def test_its_own_entrypoint_runs_without_torch(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "jobs.agreement", *folders(tmp_path, **THREE)]
    run = subprocess.run([*command, "--out", tmp_path / "out"], capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "timescoring.scoring" in imported
    assert not imported & {"torch", "mne", "sklearn", "s3fs"}
