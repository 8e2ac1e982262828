"""Times `autotuab agreement` on 10 synthetic raters of 10,000 recordings of 24 hours."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

RATERS, RECORDINGS, DAY_S = 10, 10_000, 86_400
SEIZURES_A_DAY, FALSE_ALARMS_A_DAY = 5, 1


def synthetic_raters(recordings: int) -> list[pd.DataFrame]:
    """Each misses a tenth of the same seizures, shifts the edges of the rest and adds false alarms."""
    rng = np.random.default_rng(0)

    def events(a_day: int) -> tuple[Any, Any, Any]:
        recording = np.repeat(np.arange(recordings), rng.poisson(a_day, recordings))
        length = rng.lognormal(4, 0.9, len(recording)).clip(5, 1800)
        return recording, rng.uniform(100, DAY_S - 4000, len(recording)), length

    seizures, raters = events(SEIZURES_A_DAY), []
    for _ in range(RATERS):
        found = rng.random(len(seizures[0])) > 0.1
        both = zip(seizures, events(FALSE_ALARMS_A_DAY), strict=True)
        recording, start, length = (np.r_[true[found], false] for true, false in both)
        start += rng.normal(0, 4, len(start))
        stop = start + length * rng.uniform(0.8, 1.2, len(start))
        table = pd.DataFrame({"recording": recording, "start_s": start, "stop_s": stop}).round(4)
        raters.append(table.sort_values(["recording", "start_s"]).assign(recording=lambda t: t.recording.map(name)))
    return raters


def name(recording: int) -> str:
    return f"day{recording:05}"


def write_csv_bi(folder: Path, table: pd.DataFrame, names: list[str]) -> None:
    header = (
        f"# version = csv_v1.0.0\n# duration = {DAY_S}.0000 secs\n#\nchannel,start_time,stop_time,label,confidence\n"
    )
    texts = dict.fromkeys(names, header)
    for recording, start, stop in table.itertuples(index=False):
        texts[recording] += f"TERM,{start:.4f},{stop:.4f},seiz,1.0000\n"
    folder.mkdir(exist_ok=True)
    for recording, text in texts.items():
        (folder / f"{recording}.csv_bi").write_text(text)


def timed(arguments: list[str], out: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "jobs.agreement", *arguments, "--out", str(out)]
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return {
        "seconds": round(time.monotonic() - started, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mb": round(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)),
        "page_mb": round((out / "report.html").stat().st_size / 2**20, 2),
    }


def measure(folder: Path, recordings: int = RECORDINGS) -> dict[str, Any]:
    folder.mkdir(parents=True, exist_ok=True)
    names, raters = list(map(name, range(recordings))), synthetic_raters(recordings)
    pd.DataFrame({"recording": names, "duration_s": DAY_S}).to_csv(folder / "durations.csv", index=False)
    for number, table in enumerate(raters):
        table.to_csv(folder / f"R{number}.csv", index=False)
        write_csv_bi(folder / f"R{number}", table, names)
    tables = [f"--rater=R{number}={folder}/R{number}.csv" for number in range(RATERS)]
    return {
        "raters": RATERS,
        "recordings": recordings,
        "events": sum(map(len, raters)),
        "tables": timed([*tables, f"--durations={folder}/durations.csv"], folder / "from-tables"),
        "csv_bi": timed([table.removesuffix(".csv") for table in tables], folder / "from-csv_bi"),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(Path(sys.argv[1] if len(sys.argv) > 1 else scratch)), indent=2))
