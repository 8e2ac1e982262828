import tracemalloc

import numpy as np
import pybv
import pytest
from archive_builders import ABNORMAL, NORMAL, labels_of, put, result, run, temple_path
from support import autotuab, obeying_permissions, table

from common.storage import files, s3


def test_each_broken_file_gets_a_row_that_says_what_is_wrong(tmp_path):
    good = put(tmp_path / "archive", "p1.edf")
    put(good.parent, "p2.edf", text="")
    put(good.parent, "p3.edf", text="<html>")
    (good.parent / "p4.edf").write_bytes(good.read_bytes()[:900])
    (good.parent / "p5.edf").symlink_to("gone.edf")
    run("index", tmp_path)
    problems = ["", "file is empty", "not an EDF or BDF file", "file ends inside its header", "file is missing"]
    assert list(result(tmp_path, "recordings").problem.fillna("")) == problems


def test_an_archive_that_is_mostly_broken_stops(tmp_path):
    put(tmp_path / "archive", *(f"p{n}.edf" for n in range(12)), text="")
    assert "cannot use 12 of 12 files" in run("index", tmp_path, exit_code=2)


def test_an_absent_or_empty_archive_is_explained(tmp_path):
    assert "is empty or does not exist" in run("index", tmp_path, exit_code=2)
    put(tmp_path, "archive/notes.txt", text="")
    assert "holds no recordings" in run("index", tmp_path, exit_code=2)


def test_a_rerun_reads_only_new_and_changed_files(tmp_path):
    root = put(tmp_path / "archive", "p1.edf", "p2.edf", "p3.edf").parent
    first = run("index", tmp_path)
    assert run("index", tmp_path) == first.replace("3 headers read", "0 headers read") != first
    put(root, "p2.edf", "p4.edf", seconds=200)
    (root / "p3.edf").unlink()
    assert "2 headers read" in run("index", tmp_path)
    assert result(tmp_path, "recordings").duration_s.to_dict() == {"p1.edf": 130, "p2.edf": 200, "p4.edf": 200}


def test_a_changed_report_changes_the_label(tmp_path):
    put(tmp_path / "archive", "p1.edf")
    for text, label in ((NORMAL, "normal"), (ABNORMAL, "abnormal")):
        put(tmp_path / "archive", "p1.txt", text=text)
        run("label", tmp_path)
        assert labels_of(tmp_path) == {"p1.edf": label}


@pytest.mark.parametrize("archive", ["archive", "archive/p1.vhdr", "archive/m.csv"])
def test_a_recording_whose_companion_file_changed_is_read_again(tmp_path, archive):
    put(tmp_path / "archive", "m.csv", text="path,subject\np1.vhdr,1\n")
    options = {"sfreq": 100, "ch_names": ["C3"], "fname_base": "p1", "folder_out": tmp_path / "archive"}
    pybv.write_brainvision(data=np.ones((1, 1000)) / 1e6, **options)
    run("index", tmp_path, archives=[archive])
    (tmp_path / "archive/p1.eeg").write_bytes(bytes(8000))
    run("index", tmp_path, archives=[archive])
    assert result(tmp_path, "recordings").duration_s["p1.vhdr"] == 20


def test_a_folder_or_link_that_cannot_be_read_stops_nothing_and_a_patients_folder_is_counted(tmp_path):
    put(tmp_path / "archive", "p1/a.edf", "p2/a.edf")
    for name in ("lost+found", ".Trash-1000", "$RECYCLE.BIN/S-1-5-21"):
        (tmp_path / "archive" / name).mkdir(0o000, parents=True)
    (tmp_path / "archive/p1/Roe_Jane.txt").symlink_to("Roe_Jane.txt")
    (tmp_path / "archive/p2").chmod(0o000)
    with obeying_permissions():
        output = run("label", tmp_path)
    (tmp_path / "archive/p2").chmod(0o700)
    assert "1 left out: access to this folder is denied" in output
    assert "Roe" not in output
    assert list(result(tmp_path, "recordings").index) == ["p1/a.edf", "p2"]


def test_overlapping_roots_count_each_file_once(tmp_path):
    root = put(tmp_path / "archive", "p1/a.edf", "p1/b.edf", "p2/a.edf", temple_path("tueg-1.1", 3)).parents[1]
    put(root, "p1/a.txt", text=NORMAL)
    run("index", tmp_path)
    columns = ["subject", "session", "person", "layout"]
    alone = result(tmp_path, "recordings")[columns]
    assert "4 files" in run("label", tmp_path, archives=[root, root / "p1", root / "tueg-1.1", root / "p2/a.edf"])
    assert result(tmp_path, "recordings")[columns].equals(alone)
    assert labels_of(tmp_path)["p1/a.edf"] == "normal"


def test_a_file_costs_a_few_kilobytes_of_memory(tmp_path):
    put(tmp_path / "archive", temple_path("tueg-2.0.1", 0))
    run("index", tmp_path)  # Whatever is imported late is not a cost of the files.
    put(tmp_path / "archive", *(temple_path("tueg-2.0.1", n // 4, token=n % 4) for n in range(400)))
    tracemalloc.start()
    try:
        assert "400 files" in run("index", tmp_path)
        assert tracemalloc.get_traced_memory()[1] < 400 * 5000
    finally:
        tracemalloc.stop()


def test_an_access_points_slash_belongs_to_the_bucket():
    from s3fs import S3FileSystem

    point = "arn:aws:s3:us-east-1:123456789012:accesspoint/eeg-point"
    root = files.normalise(f"s3://{point}/EEG/")
    path = files.normalise("sub-1/a.edf", root)
    assert (path, s3.bucket(path)) == (f"s3://{point}/EEG/sub-1/a.edf", point)
    assert S3FileSystem(anon=True).split_path(path)[:2] == (point, "EEG/sub-1/a.edf")


def test_an_archive_on_another_store_and_profile_gives_the_folders_catalog(tmp_path, minio, second_minio, monkeypatch):
    paths = [temple_path("tueg-1.1", 3), temple_path("tuab-3", 3), "ward/p1 ü+.edf", "ward/p2.edf"]
    put(tmp_path / "archive", *paths)
    put(tmp_path / "archive", "ward/p1 ü+.txt", text=ABNORMAL)
    put(tmp_path / "archive", "m.csv", text="path,subject,label\nward\\p2.edf,p2,0\n")
    put(tmp_path, "keys", text="[hospital]\naws_access_key_id=dummy-key\naws_secret_access_key=dummy-secret\n")
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "keys"))
    archive, out = second_minio.new_bucket(), minio.new_bucket()
    second_minio.files.put(f"{tmp_path}/archive/", f"{archive}/eeg/", recursive=True)
    command = ["label", "--archive", f"{archive}/eeg", "--archive", f"{archive}/eeg/m.csv", "--out", out]
    assert "does not exist" in autotuab(*command, exit_code=2)
    command += ["--set", f"s3.archive.endpoint_url={second_minio.endpoint}"]
    assert "no credentials" in autotuab(*command, "--set", "s3.archive.profile=other", exit_code=2)
    command += ["--set", "s3.archive.profile=hospital"]
    assert "4 headers read" in autotuab(*command)
    assert "0 headers read" in autotuab(*command)

    minio.files.get(f"{out}/", f"{tmp_path}/fetched/", recursive=True)
    run("label", tmp_path, archives=["archive", "archive/m.csv"])
    catalog = table(tmp_path / "fetched", "catalog")
    assert catalog.equals(table(tmp_path / "out", "catalog"))
    assert sorted(catalog.label) == ["abnormal", "normal", "normal"]
    assert "p1" in catalog.set_index("label").subject["abnormal"]
