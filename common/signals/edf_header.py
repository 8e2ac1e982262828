"""EDF and BDF headers. edfio reads the fields; this decides what they mean for an electrode."""

import math
import re
from collections.abc import Sequence

import edfio

from common.errors import RecordingError
from common.signals import electrodes
from common.signals.recording import MAX_DURATION_S, MAX_RATE_HZ, MIN_RATE_HZ, Header

MAX_SIGNALS = 1024
MAX_RECORD_BYTES = 2**28
MICROVOLTS_PER = {"nv": 1e-3, "uv": 1.0, "microv": 1.0, "mv": 1e3, "v": 1e6}
MICRO_SIGN = re.compile("^(?:\xc2?\xb5|\xce\xbc|\x83\xca|\xe6)")  # Latin-1 or UTF-8, UTF-8 mu, Shift JIS, cp437.
DEMO_MARK = b"autotuab-demo"

Signal = edfio.EdfSignal | edfio.BdfSignal


def header_bytes(opening: bytes) -> int:
    """The header's true size: its own size field is sometimes wrong."""
    if not opening:
        raise RecordingError("file is empty")
    if not opening.startswith((b"0", b"\xffBIOSEMI")):
        raise RecordingError("not an EDF or BDF file")
    if len(opening) < 256:
        raise RecordingError("file ends inside its header")
    signals = _number(opening[252:256], "number of signals")
    if not 1 <= signals <= MAX_SIGNALS:
        raise RecordingError(f"header claims no signals, or more than {MAX_SIGNALS:,}")
    return 256 * (int(signals) + 1)


def _number(field: bytes, name: str) -> float:
    try:
        if math.isfinite(value := float(field.replace(b",", b".").strip(b" \0"))):
            return value
    except ValueError:
        pass
    raise RecordingError(f"header's {name} is not a number")


class EdfHeader:
    def __init__(self, opening: bytes, file_size: int) -> None:
        self.size = header_bytes(opening)
        if len(opening) < self.size:
            raise RecordingError("file ends inside its header")
        count = self.size // 256 - 1
        raw = self._raw = bytearray(opening[: self.size].replace(b"\0", b" ").replace(b",", b"."))
        raw[184:192] = b"%-8d" % self.size
        self.is_bdf = raw[0] == 0xFF
        self.record_seconds = _number(opening[244:252], "record duration")

        lengths = range(256 + 216 * count, 256 + 224 * count, 8)
        widths = [int(_number(opening[at : at + 8], "samples per record")) * (2 + self.is_bdf) for at in lengths]
        self.record_bytes = sum(widths)
        if self.record_seconds <= 0 or min(widths) < 0 or not self.record_bytes:
            raise RecordingError("header describes no samples")
        if self.record_bytes > MAX_RECORD_BYTES:
            raise RecordingError(f"header claims data records of over {MAX_RECORD_BYTES // 2**20} MB")
        # The size decides: the count is -1 while a file is written, and stale when it was cut short.
        self.records = (file_size - self.size) // self.record_bytes
        if not self.records:
            raise RecordingError("file has a header but no data")
        if self.records * self.record_seconds > MAX_DURATION_S:
            raise RecordingError(f"header claims more than {MAX_DURATION_S // 86_400} days")
        self._count_agrees = raw[236:244].strip() in (b"-1", b"%d" % self.records)

        # Only a file marked discontinuous can have gaps; the first annotation signal tells each record's onset.
        keeper = raw.find(b"DF Annotations", 256, 256 + 16 * count)
        discontinuous = raw[195:197] == b"+D" and keeper > 0
        self.onset_at = sum(widths[: (keeper - 256) // 16]) if discontinuous else None

        signals = self.signals_of(b"")
        self._montage = electrodes.match(tuple(signal.label for signal in signals))
        self._faults = dict(self._montage.lookalikes)
        self.channels: dict[str, tuple[int, float, float]] = {}  # Position, then gain and offset to microvolts.
        self.rates: dict[str, float] = {}
        for electrode, positions in self._montage.candidates.items():
            self._take_first_sound(electrode, positions, signals)

    def signals_of(self, records: bytes) -> Sequence[Signal]:
        """Reads some records as a file of their own."""
        header = self._raw.copy()
        header[236:244] = b"%-8d" % (len(records) // self.record_bytes)
        read = edfio.read_bdf if self.is_bdf else edfio.read_edf
        try:
            return read(bytes(header) + records, header_encoding="latin-1").signals
        except ValueError:
            raise RecordingError("header's signal fields cannot be read") from None

    def _take_first_sound(self, electrode: str, positions: Sequence[int], signals: Sequence[Signal]) -> None:
        for position in positions:
            try:
                self.channels[electrode] = (position, *_calibration(signals[position]))
            except RecordingError as fault:
                self._faults[electrode] = str(fault)
            else:
                self.rates[electrode] = signals[position].sampling_frequency
                self._faults.pop(electrode, None)
                return

    def described(self) -> Header:
        patient = self._raw[8:88].decode("latin-1")
        code, sex, *_ = [*patient.split(), "", ""]
        age = re.search(r"Age:\s*(\d+(?:\.\d+)?)", patient)
        return Header(
            duration_s=self.records * self.record_seconds,
            rate_hz=max(self.rates.values(), default=None),
            electrodes=sorted(self.channels),
            reference=self._montage.reference,
            faults=self._faults,
            age=float(age[1]) if age and float(age[1]) < 130 else None,
            sex=sex if sex in ("F", "M") else None,
            patient_code=code if any(map(str.isdigit, code)) else "",
            synthetic=DEMO_MARK in self._raw[88:168],
            note=None if self._count_agrees else "record count disagrees with the file's size",
        )


def _calibration(signal: Signal) -> tuple[float, float]:
    try:
        (low, high), (digital_low, digital_high) = signal.physical_range, signal.digital_range
    except ValueError:
        raise RecordingError("an electrode's range is not a number") from None
    if low == high or digital_low == digital_high or math.isnan(high - low):
        raise RecordingError("an electrode's minimum equals its maximum, so it has no scale")
    if not MIN_RATE_HZ <= signal.sampling_frequency <= MAX_RATE_HZ:
        raise RecordingError(f"an electrode's rate is outside {MIN_RATE_HZ} to {MAX_RATE_HZ:,} Hz")
    unit = MICRO_SIGN.sub("u", signal.physical_dimension.strip()).lower().removesuffix("s").removesuffix("olt")
    # With no readable unit the range decides: no amplifier spans 600 mV, and EEG needs more than 600 nV.
    unreadable = re.fullmatch(r"|[^a-z]+v", unit)
    scale = MICROVOLTS_PER.get(unit, 1.0 if unreadable and abs(high - low) >= 600 else None)
    if scale is None:
        raise RecordingError("an electrode's unit is missing or is not a voltage")
    gain = (high - low) / (digital_high - digital_low)
    return gain * scale, (low - gain * digital_low) * scale
