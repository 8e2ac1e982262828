"""A stage's output may change only with its version, or an earlier stage's. `make pins` pins those of a new version."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import autotuab, current, sets, shard_values

from common.settings.schema import Settings
from common.stages import STAGES
from common.storage.checksums import checksum

PINS = Path(__file__).with_name("pins.json")
REPORTS = Path(__file__).parents[1] / "reports/invented_reports.txt"
SETTINGS = sets(
    "label.min_examples=999",
    "preprocess={minutes: 0.3, test_minutes: 0.3}",
    "train={epochs: 1, min_steps: 0, batch_size: 16, crop_seconds: 10, learning_rate: 0.0001}",
    "evaluate.resamples=100",
    "compute={precision: fp32, device: cpu}",
)


def outputs_of_each_stage(folder):
    """Text by its checksum, and numbers as they are: another CPU rounds them otherwise."""
    autotuab("demo-archive", folder / "a", "--subjects", 24)
    reports = [line.partition("|")[2].replace("¶", "\n") for line in REPORTS.read_text().splitlines() if "|" in line]
    first = next(path for path in sorted(folder.rglob("*.edf")) if "tuab" in path.parts)
    for number in range(len(reports)):
        (folder / f"{number}.edf").write_bytes(first.read_bytes()[:30_000])
    rows = [(f"{number}.edf", f"r{number}", text) for number, text in enumerate(reports)]
    pd.DataFrame(rows, columns=["path", "subject", "report_text"]).to_csv(folder / "m.csv", index=False)
    autotuab("run", "--archive", folder / "a", "--archive", folder / "m.csv", "--out", folder / "w", *SETTINGS)

    def table(stage, name):
        return pd.read_parquet(current(folder / "w", stage) / f"{name}.parquet")

    def text(frame):
        # The digests cover samples, whose last bit may depend on the CPU that made the demo.
        return checksum(frame.drop(columns="digest", errors="ignore").to_csv().replace(str(folder), "").encode())

    tensors = [values.astype(float) for _, values in sorted(shard_values(folder / "w").items())]
    metrics = json.loads((current(folder / "w", "evaluate") / "metrics.json").read_text())
    return {
        "index": [text(table("index", "recordings"))],
        "label": [text(table("label", "catalog")), text(table("label", "labels"))],
        "select": [text(table("select", "cohort"))],
        "preprocess": [
            text(table("preprocess", "signals")[["path", "person", "split", "reason", "samples", "start_s"]]),
            *np.mean([[each.std(), np.abs(np.diff(each, axis=0)).mean(), each[500, 3]] for each in tensors], axis=0),
            float(table("preprocess", "landmarks").landmarks.dropna().map(len).mean()),
        ],
        "train": [text(table("train", "used")), *table("train", "validation").log_odds],
        "evaluate": [" ".join(metrics), *table("evaluate", "predictions").p_abnormal.dropna()],
    }


def present_pins(folder):
    """A default is in no fingerprint, so it too may change only with a version."""
    outputs, pins = outputs_of_each_stage(folder), {}
    for at, stage in enumerate(STAGES):
        name = f"{stage.name} {'.'.join(str(each.version) for each in STAGES[: at + 1])}"
        defaults = pd.json_normalize(Settings().named(stage.settings)).iloc[0]
        pins[name] = {"outputs": outputs[stage.name], "defaults": {key: str(each) for key, each in defaults.items()}}
    return pins


def test_no_output_and_no_default_has_changed_without_a_new_version(tmp_path):
    pinned = json.loads(PINS.read_text())
    for name, now in present_pins(tmp_path).items():
        assert name in pinned, "run `make pins`"
        remedy = f"raise the version of {name.split()[0]}, and run `make pins`"
        for ours, expected in zip(now["outputs"], pinned[name]["outputs"], strict=True):
            assert ours == (expected if isinstance(expected, str) else pytest.approx(expected, abs=3e-3)), remedy
        assert now["defaults"].items() >= pinned[name]["defaults"].items(), remedy


if __name__ == "__main__":
    old = json.loads(PINS.read_text()) if PINS.exists() else {}
    with tempfile.TemporaryDirectory() as scratch:
        new = present_pins(Path(scratch))
    for name in old.keys() & new.keys():  # What a version gave stays pinned.
        new[name] = {"outputs": old[name]["outputs"], "defaults": new[name]["defaults"] | old[name]["defaults"]}
    PINS.write_text(json.dumps(new, indent=1) + "\n")
