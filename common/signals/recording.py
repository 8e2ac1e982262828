"""What every reader gives, whatever the format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

MIN_RATE_HZ, MAX_RATE_HZ = 50, 50_000
MAX_DURATION_S = 60 * 86_400


@dataclass(frozen=True)
class Header:
    duration_s: float
    rate_hz: float | None
    electrodes: Sequence[str]
    reference: str
    faults: Mapping[str, str] = field(default_factory=dict)  # Why an electrode that seems present is not usable.
    age: float | None = None
    sex: str | None = None
    patient_code: str = ""  # Patient data: only its hash is kept.
    synthetic: bool = False
    note: str | None = None


@dataclass(frozen=True)
class Samples:
    microvolts: NDArray[np.float32]  # Electrodes × time.
    rate_hz: float
    start_s: float
    gaps_s: Sequence[float] = ()  # Where the recording was paused, in recorded time like `start_s`.

    @property
    def stop_s(self) -> float:
        return self.start_s + int(self.microvolts.shape[1]) / self.rate_hz

    def between(self, start_s: float, stop_s: float) -> "Samples":
        first, last = (round((seconds - self.start_s) * self.rate_hz) for seconds in (start_s, stop_s))
        gaps = [gap for gap in self.gaps_s if start_s < gap < stop_s]
        return replace(self, microvolts=self.microvolts[:, first:last], start_s=start_s, gaps_s=gaps)


class Recording(Protocol):
    """Readers raise RecordingError, with the true cause, for a file that they cannot read."""

    @property
    def header(self) -> Header: ...

    def read(self, electrodes: Sequence[str], start_s: float, stop_s: float) -> Samples: ...
