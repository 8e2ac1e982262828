"""A consensus as files that Temple's and SzCORE's tools read."""

import re

import numpy as np

from common.agreement.intervals import TICKS
from common.agreement.panel import Rater
from common.errors import InputError
from common.storage import files

EVENTS_HEADER = "onset\tduration\teventType\tconfidence\tchannels\tdateTime\trecordingDuration\n"
CSV_BI_HEADER = """# version = csv_v1.0.0
# bname = {name}
# duration = {duration:.4f} secs
# montage_file = nedc_eas_default_montage.txt
#
channel,start_time,stop_time,label,confidence
"""


def consensus_files(out: str, folder: str, rater: Rater) -> dict[str, bytes]:
    """By name below `out`."""
    outputs = {}
    for recording in np.flatnonzero(rater.seen).tolist():
        # A name from a table may hold anything, and has to stay one file in this folder.
        name = re.sub(r"^\.|[/\\\0-\x1f]", lambda sign: f"%{ord(sign[0]):02X}", rater.recordings.names[recording])
        duration = rater.recordings.durations[recording] / TICKS
        seizures = (rater.seizures_in(recording) / TICKS).tolist()
        temple_label, bids_label = ("seiz", "sz") if seizures else ("bckg", "bckg")
        temple, bids = CSV_BI_HEADER.format(name=name, duration=duration), EVENTS_HEADER
        for start, stop in seizures or [(0, duration)]:
            temple += f"TERM,{start:.4f},{stop:.4f},{temple_label},1.0000\n"
            bids += f"{start:.4f}\t{stop - start:.4f}\t{bids_label}\tn/a\tn/a\tn/a\t{duration:.4f}\n"
        outputs[f"{folder}/{name}.csv_bi"] = temple.encode()
        outputs[f"{folder}/{name}_events.tsv"] = bids.encode()
    # Left there, it would be read as part of this consensus; and it may be the user's own, so it is not removed.
    for entry in files.walk(f"{out}/{folder}"):
        if entry.url.removeprefix(f"{out}/") not in outputs and not files.name(entry.url).startswith("."):
            raise InputError(f"{entry.url} is not part of this consensus. Remove its folder, or choose another --out.")
    return outputs
