"""EDF+ and BDF+ annotations. They are spread over the data records, so the file is read a block at a time."""

import re

import numpy as np

from common.agreement.annotations import MENTIONS_SEIZURE, Annotation, Vocabulary, meaning_of, ticks
from common.errors import InputError, RecordingError
from common.signals.edf import read_blocks, read_opening
from common.signals.edf_header import EdfLayout
from common.storage import files

SUFFIXES = (".edf", ".bdf")
# Onset, duration and texts. Each record opens with one that has no text and tells the record's time.
TIMED_TEXTS = re.compile(rb"([+-]\d+\.?\d*)(?:\x15(\d+\.?\d*))?\x14([^\0]*)")


def read_edf(entry: files.Entry, annotation: Annotation, vocabulary: Vocabulary) -> bool:
    """False for a file without an annotation signal, which says nothing of seizures."""
    try:
        layout = EdfLayout(read_opening(entry.url, entry.size), entry.size)
    except RecordingError as cause:
        raise InputError(f"{entry.url} has no readable EDF or BDF header: {cause}. Export it again.") from None
    if not layout.annotation_spans:
        return False
    if layout.records < max(layout.claimed_records, 1):
        raise InputError(f"{entry.url} is cut short, so annotations may be missing. Copy or export it again.")

    origin, latest = None, 0.0
    for block in read_blocks(entry.url, layout, 0, layout.records):
        kept = np.hstack([block[:, span] for span in layout.annotation_spans]).tobytes()
        for onset, length, texts in TIMED_TEXTS.findall(kept):
            origin = float(onset) if origin is None else origin
            if texts.startswith(b"\x14"):
                latest = float(onset) - origin
            for text in filter(None, texts.split(b"\x14")):
                _add(annotation, float(onset) - origin, float(length or 0), text.decode(errors="replace"), vocabulary)
    # A file of annotations alone does not know how long the recording is.
    if len(layout.annotation_spans) < len(layout.labels):
        end = max(layout.records * layout.record_seconds, latest + layout.record_seconds)
        place = annotation.at("its header")
        annotation.lasts(ticks(str(end), place), place)
    return True


def _add(annotation: Annotation, onset: float, length: float, text: str, vocabulary: Vocabulary) -> None:
    place = annotation.at(f"the annotation at {onset:.10g} s")
    if not length and meaning_of(text, vocabulary.seizure, vocabulary.background) is None:
        if MENTIONS_SEIZURE.search(text):
            raise InputError(
                f"{place} mentions a seizure but has no duration. Give it one, or name it with --background-label."
            )
    elif vocabulary.is_seizure(text, place):
        annotation.add(ticks(str(onset), place), ticks(str(onset + length), place), True, place)
