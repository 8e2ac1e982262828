import pandas as pd
import pytest
from openpyxl import load_workbook
from support import QUICK, autotuab, newest, small_archive, table


def with_reports(folder, conclusions, **options):
    rows = pd.read_csv(small_archive(folder, subjects=len(conclusions), **options))
    rows.assign(report_text=[f"EEG report. IMPRESSION: {each}" for each in conclusions]).drop(columns="label").to_csv(
        folder / "manifest.csv", index=False
    )
    return "--archive", folder / "manifest.csv", "--out", folder.parent / "w"


@pytest.fixture
def options(tmp_path):
    return with_reports(
        tmp_path / "a", ["=1+1 see \x07above.", "Borderline EEG.", *["Normal EEG.", "Abnormal EEG."] * 5]
    )


def test_corrections_win_are_recorded_and_tell_the_accuracy(options, tmp_path):
    autotuab("review", *options, "--audit", 8, "--sheet", sheet := tmp_path / "sheet.xlsx")
    rows = pd.read_excel(sheet).set_index("subject")
    assert rows.why[["p0", "p1"]].tolist() == ["unknown: no clear verdict", "unknown: verdict is hedged"]
    assert rows.phrase[rows.why == "audit"].str.contains("normal eeg").tolist() == [True] * 8

    book = load_workbook(sheet)
    assert [cell.data_type for cell in book.active["D"] if cell.value.startswith("=1+1")] == ["s"]
    for number, (label, verdict) in enumerate(book.active["F2:G11"]):
        verdict.value = (
            {"unknown": "Abnormal ", "normal": "abnormal", "abnormal": "normal"}[label.value]
            if number < 4
            else label.value
        )
    book.save(sheet)
    output = autotuab("select", *options, "--corrections", sheet)
    assert "8 audited: 75.0% (95% interval 40.9% to 92.9%)" in output
    for name in ("catalog", "cohort"):
        assert table(tmp_path / "w", name).set_index("subject").loc["p0", ["label", "source"]].tolist() == [
            "abnormal",
            "review",
        ]
    assert "may hold someone's verdicts" in autotuab("review", *options, "--sheet", sheet, exit_code=2)


def test_report_text_is_written_only_on_request(options, tmp_path):
    autotuab("run", *options, *QUICK)
    for path in (tmp_path / "w").rglob("*.*"):
        assert "Borderline" not in (
            pd.read_parquet(path).to_csv() if path.suffix == ".parquet" else path.read_text("latin-1")
        )
    autotuab("review", *options)
    assert "Borderline EEG." in pd.read_excel(newest(tmp_path / "w", "review.xlsx")).conclusion.tolist()


def test_the_signal_model_points_at_a_wrong_report_out_of_fold(tmp_path):
    conclusions = ["Abnormal EEG.", "Abnormal EEG.", *["Normal EEG.", "Abnormal EEG."] * 15]
    options = *with_reports(tmp_path / "a", conclusions, seconds=70), *QUICK, "--set", "train.min_steps=60"
    autotuab("review", *options, "--signal-folds", 3, "--audit", 0, "--sheet", tmp_path / "sheet.csv")
    assert pd.read_csv(tmp_path / "sheet.csv")[["subject", "why"]].values.tolist() == [
        ["p0", "signal model disagrees with the report"]
    ]
    assert "neither a model" in autotuab("export", "--model", tmp_path / "w", "--out", tmp_path, exit_code=2)


def test_a_second_sheet_keeps_the_audit_random_and_the_first_sheets_verdicts(options, tmp_path):
    first, second = tmp_path / "1.csv", tmp_path / "2.csv"
    autotuab("review", *options, "--audit", 3, "--sheet", first)
    rows = pd.read_csv(first)
    rows.assign(verdict=["abnormal", "n/a", *rows.label[2:]]).to_csv(first, index=False)
    config = "--set", f"label.corrections={first}"
    autotuab("review", *options, *config, "--audit", 5, "--sheet", second)
    again = pd.read_csv(second).query("why == 'audit'")
    assert set(again.dropna(subset="verdict").subject) == set(rows.subject[2:])
    again.assign(verdict=again.label).to_csv(second, index=False)
    assert "5 audited" in autotuab("label", *options, *config, "--corrections", second)
    assert table(tmp_path / "w", "catalog").set_index("subject").source[["p0", "p1"]].tolist() == ["review", "none"]
