"""Wrote format-1.tar.xz. To write it again, put commit 0bf6a92 first on PYTHONPATH and run this file."""

import os
import shutil
import signal
import subprocess
import sys
import tarfile
import time
from pathlib import Path

import edfio
import numpy as np
import pandas as pd

ROOT = Path("/tmp/autotuab-format-1")  # A shard's key holds its recording's whole path.
MODIFIED = 1_700_000_000
ELECTRODES = ["C3", "C4", "O1", "O2"]
FINDINGS = {"normal": "a symmetric alpha rhythm", "abnormal": "left temporal spikes and focal slowing"}
CONFIG = f"""\
archive: {ROOT}/archive/manifest.csv
out: {ROOT}/workspace
label: {{min_examples: 5, min_word_subjects: 3}}
preprocess: {{electrodes: [{", ".join(ELECTRODES)}], skip_seconds: 5}}
train: {{epochs: 2, min_steps: 20, batch_size: 8, crop_seconds: 10}}
evaluate: {{resamples: 100}}
compute: {{precision: fp32}}
"""
SHEET = ["--corrections", ROOT / "review.csv"]
UNFINISHED = ["--set", "train.architecture=shallow", "--set", "train.epochs=10", "--set", "train.min_steps=200"]


def write_archive(folder):
    folder.mkdir(parents=True)
    rows = []
    for number in range(20):
        label = ("normal", "abnormal")[number % 2]
        rng = np.random.default_rng(number)
        values = 15 * rng.standard_normal((4, 3000)) + 6 * (number % 2) * np.sin(np.arange(3000) / 8)
        signals = [
            edfio.EdfSignal(row, 100, label=name, physical_dimension="uV", physical_range=(-3000, 3000))
            for row, name in zip(values, ELECTRODES, strict=True)
        ]
        edfio.Edf(signals).write(folder / f"{number}.edf")
        (folder / f"{number}.txt").write_text(f"The EEG shows {FINDINGS[label]}.\nIMPRESSION: {label} EEG.\n")
        rows.append((f"{number}.edf", f"p{number}", f"{number}.txt"))
    pd.DataFrame(rows, columns=["path", "subject", "report"]).to_csv(folder / "manifest.csv", index=False)
    for path in folder.iterdir():
        os.utime(path, (MODIFIED, MODIFIED))


def start(*words):
    return subprocess.Popen([sys.executable, "-m", "jobs.main", *words, "--config", ROOT / "site.yaml"], cwd=ROOT)


def call(*words):
    assert start(*words).wait() == 0


def main():
    write_archive(ROOT / "archive")
    (ROOT / "site.yaml").write_text(CONFIG)
    call("review", "--sheet", ROOT / "review.csv")
    sheet = pd.read_csv(ROOT / "review.csv", dtype=str)
    sheet.loc[sheet.subject == "p4", "verdict"] = "abnormal"
    sheet.to_csv(ROOT / "review.csv", index=False)
    call("run", *SHEET)
    call("predict", "--model", ROOT / "workspace", ROOT / "archive/manifest.csv", "--out", ROOT / "scores")

    shutil.copytree(ROOT / "workspace", ROOT / "undisturbed")
    call("train", *SHEET, *UNFINISHED, "--out", ROOT / "undisturbed")
    curves = max((ROOT / "undisturbed").rglob("curves.jsonl"), key=os.path.getmtime)
    shutil.copy(curves, ROOT / "undisturbed.jsonl")
    shutil.rmtree(ROOT / "undisturbed")

    training = start("train", *SHEET, *UNFINISHED, "--set", "compute.checkpoint_seconds=0.3")
    while not list(ROOT.rglob("checkpoint.safetensors")):
        time.sleep(0.01)
    training.send_signal(signal.SIGTERM)
    assert training.wait() == 75
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz"), "w:xz") as packed:
        packed.add(ROOT, ".")
    shutil.rmtree(ROOT)


if __name__ == "__main__":
    main()
