import pytest
from archive_builders import labels_of, put, result, run

A, B = (f"sub-01/ses-{n}/eeg/sub-01_ses-{n}_task-rest_eeg.edf" for n in (1, 2))
C = "sub-02/eeg/sub-02_task-rest_eeg.edf"


@pytest.fixture
def root(tmp_path):
    put(tmp_path / "archive", A, B, C)
    return tmp_path / "archive"


def test_participants_give_labels_splits_and_ages_whatever_their_order(tmp_path, root):
    rows = "sub-02\tnormal\teval\t89+\tF\n1\tAbnormal\tn/a\t7,5\tmale\n"
    put(root, "participants.tsv", text=f"participant_id\tgroup\tsplit\tage\tsex\n{rows}")
    put(root, f"derivatives/clean/{A}", "sourcedata/original.edf")
    assert "3 files, 3 sessions, 2 subjects (3 bids)" in run("index", tmp_path)
    found = result(tmp_path, "recordings")[["curated_label", "curated_split", "age", "sex"]].fillna("")
    assert found.values.tolist() == [["abnormal", "", 7.5, "M"]] * 2 + [["normal", "test", 89, "F"]]


def test_the_nearest_table_wins(tmp_path, root):
    put(root, "participants.tsv", text="participant_id\tlabel\nsub-01\t0\nsub-02\t0\n")
    put(root, "sub-01/sub-01_sessions.tsv", text="session_id\tlabel\nses-1\tn/a\nses-2\t1\n")
    put(root, "sub-02/sub-02_scans.tsv", text=f"filename\tnormality\n{C.removeprefix('sub-02/')}\tabnormal\n")
    put(root, "sub-01/ses-1/sub-01_ses-1_scans.tsv", text="")
    run("label", tmp_path)
    assert labels_of(tmp_path) == {A: "normal", B: "abnormal", C: "abnormal"}


def test_another_examinations_result_is_a_label_only_on_request(tmp_path, root):
    put(root, "participants.tsv", text="participant_id\tmri\nsub-01\tabnormal\nsub-02\tnormal\n")
    run("label", tmp_path)
    assert set(labels_of(tmp_path).values()) == {"unknown"}
    run("label", tmp_path, "input.columns.label=mri")
    assert labels_of(tmp_path) == {A: "abnormal", B: "abnormal", C: "normal"}


def test_two_lines_that_differ_on_one_participant_are_refused(tmp_path, root):
    put(root, "participants.tsv", text="participant_id\tlabel\nsub-01\t0\nsub-01\t1\n")
    assert "line 3: an earlier line says otherwise" in run("index", tmp_path, exit_code=2)


def test_a_label_table_finds_a_session_that_is_numbered_like_its_subject(tmp_path, root):
    put(tmp_path, "t.csv", text="subject,session,label\n1,1,abnormal\n")
    run("label", tmp_path, "t.csv")
    assert labels_of(tmp_path) == {A: "abnormal", B: "unknown", C: "unknown"}
