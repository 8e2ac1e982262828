"""EDF+ and BDF+ annotations. They are spread over the data records, so the file is read a block at a time."""

import math
import re
from itertools import accumulate

import numpy as np

from common.agreement.annotations import MENTIONS_SEIZURE, Annotation, Place, Vocabulary, meaning_of, ticks
from common.errors import InputError, RecordingError
from common.signals.edf_header import MAX_RECORD_BYTES, header_bytes
from common.storage import files

SUFFIXES = (".edf", ".bdf")
BLOCK_BYTES = 2**24
# Onset, duration and texts. Each record opens with one that has no text and tells the record's time.
TIMED_TEXTS = re.compile(rb"([+-]\d+\.?\d*)(?:\x15(\d+\.?\d*))?\x14([^\0]*)")


def read_edf(entry: files.Entry, annotation: Annotation, vocabulary: Vocabulary) -> bool:
    """False for a file without an annotation signal, which says nothing of seizures."""
    try:
        header = files.read(entry.url, 0, header_bytes(files.read(entry.url, 0, 256) if entry.size else b""))
        count, record_seconds, claimed = int(header[252:256]), float(header[244:252]), int(header[236:244])
        sample_bytes = 3 if header[0] == 0xFF else 2
        widths = [int(header[256 + 216 * count + 8 * signal :][:8]) * sample_bytes for signal in range(count)]
        if min(widths) < 0 or not 0 < sum(widths) <= MAX_RECORD_BYTES or not math.isfinite(record_seconds):
            raise ValueError
    except (RecordingError, ValueError):
        raise InputError(f"{entry.url} has no readable EDF or BDF header. Export it again.") from None
    edges = [0, *accumulate(widths)]
    signals = [signal for signal in range(count) if header[257 + 16 * signal :].startswith(b"DF Annotations")]
    if not signals:
        return False
    records = (entry.size - len(header)) // edges[-1]
    if records < max(claimed, 1):
        raise InputError(f"{entry.url} is cut short, so annotations may be missing. Copy or export it again.")

    origin, latest = None, 0.0
    step = max(1, BLOCK_BYTES // edges[-1])
    for first in range(0, records, step):
        start, end = (len(header) + record * edges[-1] for record in (first, min(records, first + step)))
        block = np.frombuffer(files.read(entry.url, start, end), np.uint8).reshape(-1, edges[-1])
        kept = np.hstack([block[:, edges[signal] : edges[signal + 1]] for signal in signals]).tobytes()
        for onset, length, texts in TIMED_TEXTS.findall(kept):
            origin = float(onset) if origin is None else origin
            if texts.startswith(b"\x14"):
                latest = float(onset) - origin
            for text in filter(None, texts.split(b"\x14")):
                _add(annotation, float(onset) - origin, float(length or 0), text.decode(errors="replace"), vocabulary)
    if len(signals) < count:  # A file of annotations alone does not know how long the recording is.
        place = Place(entry.url, "its header")
        annotation.lasts(ticks(str(max(records * record_seconds, latest + record_seconds)), place), place)
    return True


def _add(annotation: Annotation, onset: float, length: float, text: str, vocabulary: Vocabulary) -> None:
    place = Place(annotation.place.url, f"the annotation at {onset:.10g} s")
    if not length and meaning_of(text, vocabulary.seizure, vocabulary.background) is None:
        if MENTIONS_SEIZURE.search(text):
            raise InputError(
                f"{place} mentions a seizure but has no duration. Give it one, or name it with --background-label."
            )
    elif vocabulary.is_seizure(text, place):
        annotation.add(ticks(str(onset), place), ticks(str(onset + length), place), True, place)
