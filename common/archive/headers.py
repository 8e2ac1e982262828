"""Many headers at once, as rows. It imports no pandas, so that worker processes start quickly."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from common.errors import RecordingError
from common.parallel import cores, in_processes, in_threads
from common.signals.readers import MISSING, opened
from common.storage import files, s3

HEADER_COLUMNS = {
    "duration_s": "float64",
    "rate_hz": "float64",
    "electrodes": "str",
    "electrode_faults": "str",
    "reference": "str",
    "header_age": "float64",
    "header_sex": "str",
    "patient_code": "str",
    "synthetic": "bool",
    "note": "str",
    "problem": "str",
}
CHUNK = 1000
MAX_PROCESSES = 8

Row = tuple[Any, ...]


def header_rows(entries: Sequence[files.Entry]) -> Iterator[Row]:
    """Parsing a header and making a request both hold the GIL, so a large archive takes processes."""
    chunks = [entries[start : start + CHUNK] for start in range(0, len(entries), CHUNK)]
    processes = min(
        cores(), MAX_PROCESSES, len(chunks) // (2 if any(files.is_remote(each[0].url) for each in chunks) else 10)
    )
    return chain.from_iterable(in_processes(_rows, chunks, processes, s3.same_routes()))


def _rows(entries: Sequence[files.Entry]) -> list[Row]:
    return list(in_threads(_row, entries, max(files.threads_for(entry.url) for entry in entries)))


def _row(entry: files.Entry) -> Row:
    try:
        if not entry.stamp:
            raise RecordingError(MISSING)
        with opened(entry.url, entry.size) as recording:
            header = recording.header
    except RecordingError as problem:
        return None, None, "", "{}", None, None, None, None, False, None, str(problem)
    return (
        header.duration_s,
        header.rate_hz,
        " ".join(header.electrodes),
        json.dumps(header.faults),
        header.reference,
        header.age,
        header.sex,
        hashlib.sha256(header.patient_code.encode()).hexdigest()[:16] if header.patient_code else None,
        header.synthetic,
        header.note,
        None,
    )
