"""A verdict stays with the recording that was reviewed."""

import pandas as pd
import pytest
from support import eeg
from ward import REPORTS, record, run, stored, write_manifest


def export(folder, year):
    rows = []
    for patient in range(1041, 1045):
        record(folder / f"{year}/{patient}/eeg.edf", seed=year * patient)
        rows.append({"path": f"{patient}/eeg.edf", "subject": patient, "report_text": REPORTS["normal"]})
    return write_manifest(folder / str(year), rows)


@pytest.fixture
def sheet(tmp_path):
    """It calls 1041's recording of 2024 abnormal."""
    run(export(tmp_path, 2024), tmp_path / "w", "--sheet", path := tmp_path / "review.csv", command="review")
    rows = pd.read_csv(path, dtype=str)
    rows.assign(verdict=rows.subject.map({"1041": "abnormal"})).sort_values("subject").to_csv(path, index=False)
    return path


def reviewed(sheet, manifest, *more, exit_code=0):
    options = [word for each in more for word in ("--archive", each)]
    output = run(manifest, sheet.parent / "w", *options, "--corrections", sheet, command="label", exit_code=exit_code)
    paths = stored(sheet.parent / "w", "label", "labels").query("source == 'review'").path
    return output if exit_code else list(paths.str.removeprefix(f"{sheet.parent}/"))


def test_it_stays_when_an_export_with_the_same_names_is_added_or_takes_its_place(sheet, tmp_path):
    assert reviewed(sheet, tmp_path / "2024/manifest.csv", export(tmp_path, 2023)) == ["2024/1041/eeg.edf"]
    assert "line 2: the recording that was reviewed is no longer" in reviewed(
        sheet, export(tmp_path, 2023), exit_code=2
    )


def test_it_follows_a_recording_that_is_renamed_and_anonymised_and_gets_another_id(sheet, tmp_path):
    data = (tmp_path / "2024/1041/eeg.edf").read_bytes()
    (tmp_path / "renamed.edf").write_bytes(data[:8] + b"anonymous".ljust(80) + data[88:])
    assert reviewed(sheet, write_manifest(tmp_path, [{"path": "renamed.edf", "subject": "A7"}])) == ["renamed.edf"]


def test_a_row_with_names_alone_is_refused_once_they_fit_two_sessions(sheet, tmp_path):
    pd.read_csv(sheet).drop(columns="recordings").to_csv(sheet, index=False)
    assert reviewed(sheet, tmp_path / "2024/manifest.csv") == ["2024/1041/eeg.edf"]
    assert "its name fits two" in reviewed(sheet, tmp_path / "2024/manifest.csv", export(tmp_path, 2023), exit_code=2)


def test_a_row_that_was_copied_for_another_patient_is_refused_until_its_cell_is_emptied(sheet, tmp_path):
    rows = pd.read_csv(sheet, dtype=str)
    copied = rows[:1].assign(subject="1042", session="1042/eeg.edf")
    pd.concat([rows[:1], copied]).to_csv(sheet, index=False)
    assert "line 3: the recording that was reviewed is another" in reviewed(
        sheet, tmp_path / "2024/manifest.csv", exit_code=2
    )
    pd.concat([rows[:1], copied.assign(recordings="")]).to_csv(sheet, index=False)
    assert reviewed(sheet, tmp_path / "2024/manifest.csv") == ["2024/1041/eeg.edf", "2024/1042/eeg.edf"]


@pytest.mark.parametrize("opening", [0, eeg(0, 15, channels=4)], ids=["flat", "a test signal"])
def test_recordings_that_open_alike_are_told_apart(tmp_path, opening):
    for year in (2023, 2024):
        manifest, values = export(tmp_path, year), eeg(year, 40, channels=4)
        values[:, :1500] = opening
        record(tmp_path / f"{year}/1041/eeg.edf", values)
    run(manifest, tmp_path / "w", "--sheet", sheet := tmp_path / "review.csv", command="review")
    pd.read_csv(sheet).query("subject == 1041").assign(verdict="abnormal").to_csv(sheet, index=False)
    assert "no longer in the archive" in reviewed(sheet, tmp_path / "2023/manifest.csv", exit_code=2)
