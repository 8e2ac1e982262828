"""EDF and BDF samples. Data records have a fixed size, so any stretch of time is one byte range."""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import soxr
from numpy.typing import NDArray

from common.errors import RecordingError
from common.signals.edf_header import EdfHeader, header_bytes
from common.signals.recording import Header, Samples
from common.storage import files

OPENING_BYTES = 256 * 44  # All of a usual header in one request.
BLOCK_BYTES = 2**23
GAP_SECONDS = 0.002  # Onsets are rounded when they are written.
ONSET = re.compile(rb"[+-]\d+(?:\.\d*)?")


class Edf:
    def __init__(self, url: str, size: int) -> None:
        self._url = url
        opening = files.read(url, 0, OPENING_BYTES) if size else b""
        if len(opening) < header_bytes(opening) <= size:
            opening += files.read(url, len(opening), header_bytes(opening))
        self._layout = EdfHeader(opening, size)

    @cached_property
    def header(self) -> Header:
        return self._layout.described()

    def read(self, electrodes: Sequence[str], start_s: float, stop_s: float) -> Samples:
        layout = self._layout
        first = math.floor(start_s / layout.record_seconds + 1e-9)
        last = min(layout.records, math.ceil(stop_s / layout.record_seconds - 1e-9))
        lengths = [round(layout.rates[name] * layout.record_seconds) for name in electrodes]
        microvolts = np.empty((len(electrodes), (last - first) * max(lengths)), np.float32)

        onsets: list[float] = []
        step = max(1, BLOCK_BYTES // layout.record_bytes)
        for record in range(first, last, step):
            block = self._records(record, min(last, record + step))
            onsets += self._onsets(block)
            signals = layout.signals_of(block)
            for row, name, length in zip(microvolts, electrodes, lengths, strict=True):
                position, gain, offset = layout.channels[name]
                digital = signals[position].digital
                part = row[(record - first) * length :][: len(digital)]
                np.multiply(digital, np.float32(gain), out=part, dtype=np.float32)
                part += offset

        for row, length in zip(microvolts, lengths, strict=True):
            if length < max(lengths):
                _stretch(row, (last - first) * length)
        gaps = [
            record * layout.record_seconds
            for record, (before, after) in enumerate(pairwise(onsets), first + 1)
            if abs(after - before - layout.record_seconds) > GAP_SECONDS
        ]
        whole = Samples(microvolts, max(lengths) / layout.record_seconds, first * layout.record_seconds, gaps)
        return whole.between(start_s, stop_s)

    def _records(self, first: int, last: int) -> bytes:
        start, end = (self._layout.size + record * self._layout.record_bytes for record in (first, last))
        block = files.read(self._url, start, end)
        if len(block) < end - start:
            raise OSError("the file is shorter than it was")
        return block

    def _onsets(self, block: bytes) -> list[float]:
        if (first := self._layout.onset_at) is None:
            return []
        found = [ONSET.match(block, at) for at in range(first, len(block), self._layout.record_bytes)]
        if not all(found):
            raise RecordingError("marked discontinuous, but its records do not tell their times")
        return [float(onset[0]) for onset in found if onset]


def _stretch(row: NDArray[np.float32], filled: int) -> None:
    """Brings a slower electrode to the others' rate, all at once so that no block has an edge."""
    level = row[:filled].mean()
    row[:] = soxr.resample(row[:filled] - level, filled, len(row))[: len(row)] + level
