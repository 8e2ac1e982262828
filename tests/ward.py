"""A small hospital archive with reports, on which a whole run takes a second."""

import json

import pandas as pd
from support import autotuab, current, eeg, sets, write_edf

ELECTRODES = ["C3", "P4", "F4", "O1"]
REPORTS = {"normal": "IMPRESSION: Normal EEG.", "abnormal": "IMPRESSION: Abnormal EEG due to left temporal spikes."}
BRIEF = sets(
    f"preprocess.electrodes=[{', '.join(ELECTRODES)}]",
    "preprocess.skip_seconds=5",
    "train={architecture: shallow, epochs: 1, min_steps: 0, batch_size: 8, crop_seconds: 10}",
    "evaluate.resamples=100",
    "compute.precision=fp32",
)
TABLES = {"label": "catalog", "select": "cohort", "train": "used", "evaluate": "predictions"}


def record(path, values=None, *, seed=0, slow=0, rate=100, **options):
    values = eeg(seed, 40, rate, len(ELECTRODES), slow) if values is None else values
    return write_edf(path, values, labels=ELECTRODES, rate=rate, **options)


def add_patient(folder, number, **cells):
    """Odd ones are abnormal. It gives the manifest's row."""
    record(folder / f"{number}.edf", seed=number, slow=20 * (number % 2))
    (folder / f"{number}.txt").write_text(REPORTS[("normal", "abnormal")[number % 2]])
    return {"path": f"{number}.edf", "subject": f"p{number}", "report": f"{number}.txt"} | cells


def write_manifest(folder, rows):
    pd.DataFrame(rows).to_csv(folder / "manifest.csv", index=False)
    return folder / "manifest.csv"


def ward(folder, patients=16, first=0):
    return write_manifest(folder, [add_patient(folder, number) for number in range(first, first + patients)])


def run(manifest, workspace, *options, command="run", exit_code=0):
    return autotuab(command, "--archive", manifest, "--out", workspace, *BRIEF, *options, exit_code=exit_code)


def stored(workspace, stage, name=None):
    return pd.read_parquet(current(workspace, stage) / f"{name or TABLES[stage]}.parquet")


def outcome(workspace):
    """All that a user takes from a run."""
    return {
        **{name: stored(workspace, stage).to_csv() for stage, name in TABLES.items()},
        "catalog.csv": (current(workspace, "label") / "catalog.csv").read_text(),
        "model": (current(workspace, "train") / "model.safetensors").read_bytes(),
        "metrics": json.loads((current(workspace, "evaluate") / "metrics.json").read_text()),
        "report": (current(workspace, "evaluate") / "report.html").read_text(),
    }


def files_of(folder, pattern="*"):
    return {path: path.stat().st_mtime_ns for path in folder.rglob(pattern) if path.is_file()}
