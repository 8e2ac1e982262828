"""All that one reading of a file yields. Whatever is wrong with the file comes back as its `problem`."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field

import numpy as np

from common.errors import RecordingError
from common.parallel import cores
from common.settings.schema import Preprocess
from common.signals.landmarks import Landmarks, exact_landmarks, landmark_electrodes, landmarks_of
from common.signals.preprocessing import Signal, preprocess, read_samples, why_too_short
from common.signals.readers import CHANGED, digest_of, opened
from common.signals.recording import Recording, Samples
from common.storage import files
from common.storage.checksums import checksum

REQUESTS_A_WORKER = 6


@dataclass(frozen=True)
class Request:
    path: str
    size: int
    minutes: float
    digest: str | None = None  # As the index found it.
    is_used: bool = True  # Otherwise only its landmarks are wanted.


@dataclass
class Extract:
    signal: Signal | None = None
    landmarks: Landmarks = field(default_factory=lambda: np.empty(0, np.int64))
    content: str | None = None  # The checksum of all that the signal is made from.
    problem: str | None = None


def extract(request: Request, recipe: Preprocess, known: Container[str] = ()) -> Extract:
    """A recording whose `content` is `known` is read, and not preprocessed."""
    found = Extract()
    try:
        with opened(request.path, request.size) as recording:
            if request.digest and request.digest != digest_of(recording, request.path):
                raise RecordingError(CHANGED)
            if not request.is_used:
                return Extract(landmarks=_landmarks_alone(recording, recipe, request.minutes))
            samples = read_samples(recording, recipe, request.minutes)
        found.content = _content(samples, request.minutes)
        if found.content not in known:
            found.landmarks = landmarks_of(samples.microvolts, recipe.electrodes, samples.rate_hz)
            found.signal = preprocess(samples, recipe, request.minutes)
            if len(found.landmarks) < 2:
                found.landmarks = exact_landmarks(found.signal.values)
    except RecordingError as problem:
        found.problem = str(problem)
    return found


def reading_threads(paths: Iterable[str]) -> int:
    return cores() * (REQUESTS_A_WORKER if any(map(files.is_remote, paths)) else 1)


def _content(samples: Samples, minutes: float) -> str:
    return checksum(*samples.microvolts, repr((samples.rate_hz, samples.gaps_s, minutes)).encode())


def _landmarks_alone(recording: Recording, recipe: Preprocess, minutes: float) -> Landmarks:
    """A copy may have been cut too short to use, or have lost other electrodes, and still tell whose it is."""
    header, electrodes = recording.header, landmark_electrodes(recipe.electrodes)
    if not set(electrodes) <= set(header.electrodes):
        return np.empty(0, np.int64)
    start = 0 if why_too_short(header.duration_s, recipe) else recipe.skip_seconds
    samples = recording.read(electrodes, start, min(header.duration_s, recipe.skip_seconds + 60 * minutes))
    return landmarks_of(samples.microvolts, electrodes, samples.rate_hz)
