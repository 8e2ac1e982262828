"""Writes annotations in each format, and runs the command on them."""

import json

import edfio
import numpy as np
import pandas as pd
from support import autotuab

COUNTS = ["tp", "fn", "fp", "tn"]


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def csv_bi(seizures, duration=100, label="seiz"):
    rows = "".join(f"TERM,{start:.4f},{stop:.4f},{label},1.0000\n" for start, stop in seizures)
    header = "channel,start_time,stop_time,label,confidence"
    return f"# version = csv_v1.0.0\n# duration = {duration:.4f} secs\n#\n{header}\n{rows}"


def edf_plus(path, annotations, duration=100, kind=edfio.Edf, signal=edfio.EdfSignal, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    signals = [signal(np.arange(duration * 10.0), 10, label="EEG C3")] if duration else []
    notes = None if annotations is None else [edfio.EdfAnnotation(*each) for each in annotations]
    kind(signals, annotations=notes, **options).write(path)
    return path


def folders(root, duration=100, **raters):
    """Each rater is `{recording: seizures}`. Gives the --rater options."""
    for rater, recordings in raters.items():
        for recording, seizures in recordings.items():
            put(root / rater / f"{recording}.csv_bi", csv_bi(seizures, duration))
    return [f"--rater={rater}={root / rater}" for rater in raters]


class Results:
    def __init__(self, root, *options):
        self.out = root / "out"
        self.printed = autotuab("agreement", *options, "--out", self.out)
        self.summary = json.loads((self.out / "summary.json").read_text())
        self.pairs = self.table("pairs", "method", "reference", "hypothesis")
        self.page = (self.out / "report.html").read_text()

    def table(self, name, *index):
        table = pd.read_csv(self.out / f"{name}.csv")
        return table.set_index(list(index)).sort_index() if index else table

    def counts(self, *pair):
        return self.pairs.loc[pair, COUNTS].tolist()


def refusal(root, *options):
    message = autotuab("agreement", *options, "--out", root / "out", exit_code=2)
    assert not (root / "out" / "pairs.csv").exists()
    return message
