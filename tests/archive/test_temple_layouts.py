import pytest
from archive_builders import ABNORMAL, NORMAL, RELEASES, labels_of, letters, put, result, run, temple_path
from hypothesis import given
from hypothesis import strategies as st
from support import table

from common.archive import temple
from common.splits.ids import plain_id


@pytest.mark.parametrize("release", RELEASES)
def test_each_release_is_recognised_from_a_root_at_any_depth(tmp_path, release):
    path = put(tmp_path / "archive", temple_path(release, 768, 4, part="eval/abnormal"))
    for root in (tmp_path / "archive", path.parents[1], path.parent, path):
        run("index", tmp_path, archives=[root])
        (row,) = table(tmp_path / "out", "recordings").astype(object).fillna("").itertuples()
        assert (row.person, row.layout, row.duration_s, row.problem) == ("temple/768", release[:4], 130, "")
        assert (row.curated_label, row.curated_split) == (("abnormal", "test") if "tuab" in release else ("", ""))


def test_one_file_in_all_six_releases_is_one_recording_of_one_session(tmp_path):
    put(tmp_path / "archive", *(temple_path(release, 768) for release in RELEASES))
    assert "6 files, 1 sessions, 1 subjects" in run("index", tmp_path)
    found = result(tmp_path, "recordings")
    assert found.recording.nunique() == 1
    assert set(zip(found.subject, found.session, strict=True)) == {("00000768", "00000768_s001_2013_03_14")}


def test_a_session_stays_one_where_a_release_holds_a_broken_copy(tmp_path):
    put(tmp_path / "archive", temple_path("tueg-2.0.0", 5))
    put(tmp_path / "archive", temple_path("tueg-1.1", 5), text="")
    assert "2 files, 1 sessions" in run("index", tmp_path)


def test_a_repeated_session_number_and_file_name_are_two_sessions_with_their_own_reports(tmp_path):
    early, late = (temple_path("tueg-1.2", 9, 12, day) for day in ("2014_10_08", "2016_05_10"))
    for path, text in ((early, NORMAL), (late, ABNORMAL)):
        put(put(tmp_path / "archive", path).parent, "47278343_20070428_eg.txt", text=text)
    put(tmp_path / "archive", "tueg-1.2/_DOCS/conventions.txt", "tueg-1.2/AAREADME.txt", text=ABNORMAL)
    output = run("label", tmp_path)
    assert labels_of(tmp_path) == {early: "normal", late: "abnormal"}
    assert "47278343" not in output


def test_reports_in_a_flat_folder_go_by_session_name(tmp_path):
    root = tmp_path / "archive/sessions/s001"
    put(root, "00000001_s001_t000.edf", "00000001_s001_t001.edf", "00000001_s002_t000.edf", "00000002_s001_t000.edf")
    put(root, "00000001_s001.txt", text=NORMAL)
    put(root, "00000002_s001.txt", text=ABNORMAL)
    assert "3 sessions, 2 subjects" in run("label", tmp_path)
    assert list(labels_of(tmp_path).values()) == ["normal", "normal", "unknown", "abnormal"]


@pytest.mark.parametrize(("tueg", "tuab"), [("tueg-1.1", "tuab-3"), ("tueg-2.0.1", "tuab-2")])
def test_a_test_subject_stays_out_of_training_across_id_schemes_and_copies_count_once(tmp_path, tueg, tuab):
    root = tmp_path / "archive"
    for subject in range(760, 770):
        part = f"{'eval' if subject >= 768 else 'train'}/{('normal', 'abnormal')[subject % 2]}"
        put(root, temple_path(tuab, subject, part=part), temple_path(tueg, subject))
    other_visit = put(root, temple_path(tueg, 768, 2, "2015_01_01"))
    put(other_visit.parent, "report.txt", text=NORMAL)
    assert "2 of 2 test subjects were also found" in run("select", tmp_path, archives=[root / tueg, root / tuab])
    cohort = result(tmp_path, "cohort")
    assert cohort.reason[temple_path(tueg, 768, 2, "2015_01_01")] == "subject is in the test set"
    used = cohort[cohort.split != "excluded"]
    assert len(used) == used.person.nunique() == 10
    assert used.index.str.startswith(tuab).all()


def test_a_manifest_that_renames_a_temple_subject_does_not_hide_them(tmp_path):
    put(tmp_path / "archive", temple_path("tueg-2.0.1", 768, 2))
    put(tmp_path, "copies/00000768_s001_t000.edf")
    put(tmp_path, "m.csv", text="path,subject\ncopies/00000768_s001_t000.edf,patient A\n")
    assert "2 sessions, 1 subjects" in run("index", tmp_path, archives=["archive", "m.csv"])


def test_nmt_ids_do_not_collide_with_temples(tmp_path):
    put(tmp_path / "archive", "nmt/abnormal/eval/0000036.edf", temple_path("tueg-1.1", 36))
    run("index", tmp_path)
    found = result(tmp_path, "recordings")
    assert list(found.person) == ["nmt/36", "temple/36"]
    assert list(found.iloc[0][["curated_label", "curated_split"]]) == ["abnormal", "test"]


@given(st.sampled_from(list(RELEASES)), st.integers(0, 10**6), st.integers(0, 999), st.integers(0, 999), st.text())
def test_any_temple_path_gives_back_its_numbers_under_any_folder(release, subject, session, token, above):
    name = temple.parse(f"/{above}/{temple_path(release, subject, session, token=token)}")
    assert (name.key, name.token) == ((subject, session), token)
    assert plain_id(letters(subject)) == plain_id(f"{subject:08}") == plain_id(f" {subject}.0") == str(subject)
