import os

import pytest
from archive_builders import ABNORMAL, NORMAL, labels_of, put, result, run
from hypothesis import given
from hypothesis import strategies as st


NAMES = ["Smith", "Jones", "Okafor", "Müller", "Rossi", "Tanaka", "Novak", "Silva"]
# Two files of one patient.
LAYOUTS = [
    ("p{n:03}", "p{n:03}_2"),
    ("{n:03}a", "{n:03}b"),
    ("EEG_{n:04}_1", "EEG_{n:04}_2"),
    ("{n}041_p1", "{n}041_p2"),
    ("20190301_X{n}7", "2021-11-05_X{n}7"),
    ("X{n}7_20190301_0830", "X{n}7_2020010{n}_1{n}15"),
    ("rest_{n}", "sleep_{n}"),
    ("eeg1_p{n}", "eeg2_p{n}"),
    ("{name}_John_1", "{name}_John_2"),
    ("{name}", "{name} sleep"),
    ("{name}1", "{name}2"),
    ("{name}", "{name}_2"),
    ("c{n}f09ab{n}_1", "c{n}f09ab{n}_2"),
    ("EEG {name}", "EEG {name} (2)"),
    ("{name}/EEG{n}001", "{name}/EEG{n}002"),
    ("p{n}/visit1/eeg", "p{n}/visit2/eeg"),
    ("p{n}_visit1/eeg", "p{n}_visit2/eeg"),
    ("chb0{n}/chb0{n}_{n}1", "chb0{n}/chb0{n}_11{n}"),
    ("2019/03/H{n}", "2020/April/H{n}"),
    ("2019-03-01/55{n}", "2019-03-0{n}/55{n}_b"),
    ("200{n}/visit1", "200{n}/visit2"),
    ("routine/p{n}", "sleep/p{n}"),
    ("site_a/pat-{n}/rest", "pat-{n}/sleep"),
    ("normal/H{n}", "abnormal/H{n}"),
]


def two_each(layout):
    return [f"{form.format(n=n, name=name)}.edf" for n, name in enumerate(NAMES, 1) for form in layout]


@pytest.mark.parametrize("layout", LAYOUTS, ids=" and ".join)
def test_a_patients_files_get_one_subject_and_other_patients_others(tmp_path, layout):
    put(tmp_path / "archive", *(paths := two_each(layout)))
    assert "subjects were guessed" in run("index", tmp_path)
    people = result(tmp_path, "recordings").person[paths].tolist()
    assert people[::2] == people[1::2]
    assert len(set(people)) == len(NAMES)


@pytest.mark.parametrize(
    ("layout", "pattern"),
    [
        (("routine/H{n}", "sleep/H{n}"), "*/{subject}.edf"),
        (("eeg1_{n}00", "eeg2_{n}00"), "eeg*_{subject}"),
        (("200{n}/rest", "200{n}/sleep"), "{subject}/{session}.edf"),
    ],
)
def test_an_unclear_layout_stops_until_a_pattern_names_the_subject(tmp_path, layout, pattern):
    put(tmp_path / "archive", *two_each(layout))
    assert "index.pattern" in run("index", tmp_path, exit_code=2)
    assert "16 sessions, 8 subjects (16 pattern)" in run("index", tmp_path, f"index.pattern={pattern}")


def test_a_header_code_joins_two_names_and_a_placeholder_code_does_not(tmp_path):
    put(tmp_path / "archive", "A1.edf", "A2.edf", code="MRN-77")
    put(tmp_path / "archive", *(f"A{n}.edf" for n in range(3, 15)), code="0000")
    assert "14 sessions, 13 subjects" in run("index", tmp_path)


def test_a_pattern_gives_labels_splits_and_sessions_and_counts_what_it_does_not_fit(tmp_path):
    put(tmp_path / "archive", "Eval/Abnormal/ann/v1/a.edf", "Eval/Abnormal/ann/v1/b.EDF", "stray.edf")
    run("index", tmp_path, "index.pattern={split}/{label}/{subject}/{session}/*.edf")
    found = result(tmp_path, "recordings")
    assert found.problem["stray.edf"] == "path does not fit index.pattern"
    columns = ["subject", "session", "curated_label", "curated_split"]
    assert found.drop("stray.edf")[columns].values.tolist() == [["ann", "v1", "abnormal", "test"]] * 2


def test_a_pattern_with_any_depth_starts_at_the_root(tmp_path):
    put(tmp_path / "archive", "ann/a/b/x.edf", "bob/x.edf")
    run("index", tmp_path, "index.pattern={subject}/**/*.edf")
    assert list(result(tmp_path, "recordings").subject) == ["ann", "bob"]


@pytest.mark.parametrize(
    ("pattern", "message"), [("{patient}/*", "takes only"), ("*.edf", "must hold"), ("x/{subject}", "fits no")]
)
def test_a_wrong_pattern_is_explained(tmp_path, pattern, message):
    put(tmp_path / "archive", "p1.edf")
    assert message in run("index", tmp_path, f"index.pattern={pattern}", exit_code=2)


@pytest.mark.parametrize(
    ("report", "labelled", "unlabelled"),
    [
        ("p1.txt", ["p1.edf"], ["p10.edf", "p1_2.edf"]),
        ("P1 EEG Report.TXT", ["p1.edf"], ["p2.edf"]),
        ("p1_befund.txt", ["p1.edf"], ["p2.edf"]),
        ("p1.edf.txt", ["p1.edf"], ["p2.edf"]),
        ("p1_2.txt", [], ["p1.edf", "p2.edf"]),
        ("p1.txt", ["p1_a.edf", "p1_b.edf"], ["p2_a.edf"]),
        ("p1.txt", [], ["p1_20190301.edf", "p1_20210301.edf"]),
        ("patient.txt", [], ["patient_1.edf", "patient_2.edf"]),
        ("p1/visit1/note.txt", ["p1/visit1/a.edf", "p1/visit1/b.edf"], ["p1/visit2/a.edf", "p2/visit1/a.edf"]),
        ("p1/report.txt", [], ["p1/visit1.edf", "p1/visit2.edf", "p2/visit1.edf"]),
        ("2019-03-01/p2.txt", [], ["2019-03-01/p1.edf", "2019-03-02/p3.edf"]),
        ("2019-03-01/02.txt", [], ["2019-03-01/01.edf", "2019-03-02/03.edf"]),
        ("reports/p1.txt", ["edf/p1.edf"], ["edf/p2.edf"]),
        ("p1/README.txt", [], ["p1/eeg.edf", "p2/eeg.edf"]),
    ],
)
def test_a_report_labels_only_the_recordings_that_it_must_be_about(tmp_path, report, labelled, unlabelled):
    put(tmp_path / "archive", *labelled, *unlabelled)
    put(tmp_path / "archive", report, text=ABNORMAL)
    run("label", tmp_path)
    assert labels_of(tmp_path) == dict.fromkeys(labelled, "abnormal") | dict.fromkeys(unlabelled, "unknown")


def test_equal_file_names_in_two_roots_keep_their_own_reports(tmp_path):
    for year, text in (("2019", NORMAL), ("2020", ABNORMAL)):
        put(put(tmp_path / "archive", f"{year}/p1.edf").parent, "p1.txt", text=text)
    assert "2 sessions, 1 subjects" in run("label", tmp_path, archives=["archive/2019", "archive/2020"])
    assert labels_of(tmp_path) == {"2019/p1.edf": "normal", "2020/p1.edf": "abnormal"}


def test_roots_that_are_patients_or_classes_say_so_by_their_names(tmp_path):
    put(tmp_path, "ann/visit1.edf", "ann/visit2.edf", "abnormal/p1.edf")
    run("index", tmp_path, archives=["ann", "abnormal"])
    found = result(tmp_path, "recordings")[["subject", "curated_label"]].fillna("")
    assert found.values.tolist() == [["ann", ""], ["ann", ""], ["p1", "abnormal"]]


def test_a_name_that_is_not_utf8_gets_a_row_and_litter_gets_none(tmp_path):
    put(tmp_path / "archive", "p1.edf", os.fsdecode(b"M\xfcller.edf"), "._p1.edf", "$RECYCLE.BIN/p9.edf")
    run("index", tmp_path)
    problems = result(tmp_path, "recordings").problem.fillna("")
    assert list(problems.index) == ["M%FCller.edf", "p1.edf"]
    assert "not UTF-8" in problems.iloc[0]


@given(st.lists(st.from_regex(r"([a-cP0-9 _é(-]{1,9}/){0,3}[a-cP0-9 _.é-]{1,12}\.edf", fullmatch=True), min_size=1))
def test_any_paths_get_subjects_that_do_not_depend_on_their_order(paths):
    forward, backward = guess_subjects(paths, "root"), guess_subjects(paths[::-1], "root")
    assert all(forward.subjects)
    assert forward.subjects == backward.subjects[::-1]
    assert (forward.doubt is None) == (backward.doubt is None)
