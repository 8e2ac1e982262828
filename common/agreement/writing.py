"""A consensus as files that Temple's and SzCORE's tools read."""

import re
from collections.abc import Iterator

import numpy as np

from common.agreement.intervals import TICKS
from common.agreement.panel import Rater
from common.errors import InputError
from common.storage import files

EVENTS_HEADER = "onset\tduration\teventType\tconfidence\tchannels\tdateTime\trecordingDuration"


def annotation_files(out: str, folder: str, rater: Rater) -> dict[str, bytes]:
    """By name below `out`."""
    texts = {f"{folder}/{name}": "".join(f"{line}\n" for line in lines).encode() for name, lines in _files(rater)}
    # Left there, it would be read as part of this consensus; and it may be the user's own, so it is not removed.
    for entry in files.walk(f"{out}/{folder}"):
        if entry.url.removeprefix(f"{out}/") not in texts and not files.name(entry.url).startswith("."):
            raise InputError(f"{entry.url} is not part of this consensus. Remove its folder, or choose another --out.")
    return texts


def _files(rater: Rater) -> Iterator[tuple[str, list[str]]]:
    for recording in np.flatnonzero(rater.seen).tolist():
        # A name from a table may hold anything, and has to stay one file in this folder.
        name = re.sub(r"^\.|[/\\\0-\x1f]", lambda sign: f"%{ord(sign[0]):02X}", rater.recordings.names[recording])
        duration = rater.recordings.durations[recording] / TICKS
        seizures = (rater.seizures_in(recording) / TICKS).tolist()
        rows = [(start, stop, True) for start, stop in seizures] or [(0, duration, False)]
        comments = ["# version = csv_v1.0.0", f"# bname = {name}", f"# duration = {duration:.4f} secs"]
        comments += ["# montage_file = nedc_eas_default_montage.txt", "#"]
        terms = [f"TERM,{start:.4f},{stop:.4f},{'seiz' if ictal else 'bckg'},1.0000" for start, stop, ictal in rows]
        yield f"{name}.csv_bi", [*comments, "channel,start_time,stop_time,label,confidence", *terms]
        events = [
            f"{start:.4f}\t{stop - start:.4f}\t{'sz' if ictal else 'bckg'}\tn/a\tn/a\tn/a\t{duration:.4f}"
            for start, stop, ictal in rows
        ]
        yield f"{name}_events.tsv", [EVENTS_HEADER, *events]
