"""Recordings shaped like TUEG's, for timing."""

import edfio
import numpy as np
import pandas as pd
from peers import LABELS


def tueg_like(minutes=22, rate=250, seed=0):
    """36 signals, of which 3 run at 1 Hz."""
    rng = np.random.default_rng(seed)

    def signal(label, rate):
        noise = 30 * rng.standard_normal(60 * minutes * rate)
        return edfio.EdfSignal(noise, rate, label=label, physical_dimension="uV", physical_range=(-3000, 3000))

    fast = [signal(label, rate) for label in [*LABELS, *(f"EEG {number}-REF" for number in range(21, 33))]]
    return edfio.Edf([*fast, *(signal(label, 1) for label in ("IBI", "BURSTS", "SUPPR"))]).to_bytes()


def write_manifest(folder, count, distinct):
    """Beyond `distinct` files the rest are links, so that the archive stays in the page cache for every contender."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        if not (path := folder / f"{number}.edf").exists():
            if number < distinct:
                path.write_bytes(tueg_like(seed=number, rate=(250, 250, 250, 256)[number % 4]))
            else:
                path.hardlink_to(folder / f"{number % distinct}.edf")
    rows = [(f"{n}.edf", n, ("normal", "abnormal")[n % 2], "test" if n < 2 else "") for n in range(count)]
    manifest = folder / f"manifest-{count}.csv"
    pd.DataFrame(rows, columns=["path", "subject", "label", "split"]).to_csv(manifest, index=False)
    return manifest
