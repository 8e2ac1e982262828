"""From a recording to the tensor that a network sees."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import soxr
from numpy.typing import NDArray

from common.errors import RecordingError
from common.settings.schema import Preprocess
from common.signals import quality
from common.signals.electrodes import why_lacking
from common.signals.recording import Recording, Samples

MIN_SECONDS = 10
SEARCHED_SECONDS = 20 * 60
MICROVOLTS_PER_UNIT = 10
CACHED_ROWS = 3000


@dataclass(frozen=True)
class Signal:
    values: NDArray[np.float16]  # Time × electrodes, which is the order that the networks read fastest.
    start_s: float
    note: str | None


def why_too_short(duration_s: float, recipe: Preprocess) -> str | None:
    needed = recipe.skip_seconds + MIN_SECONDS
    return f"shorter than {needed:g} s" if duration_s < needed else None


def read_samples(recording: Recording, recipe: Preprocess, minutes: float) -> Samples:
    """All that `preprocess` may choose its stretch from. `recipe.electrodes` must be a list by now."""
    header, electrodes = recording.header, list(recipe.electrodes)
    problem = why_lacking(electrodes, header.electrodes, header.faults) or why_too_short(header.duration_s, recipe)
    if problem:
        raise RecordingError(problem)

    def read(seconds: float) -> Samples:
        return recording.read(electrodes, recipe.skip_seconds, min(header.duration_s, recipe.skip_seconds + seconds))

    seconds = 60 * minutes
    searched = max(seconds, SEARCHED_SECONDS)
    samples = read(searched if recipe.section == "cleanest" else seconds)
    if samples.gaps_s and recipe.section == "fixed" and searched > seconds:
        return read(searched)
    return samples


def preprocess(samples: Samples, recipe: Preprocess, minutes: float) -> Signal:
    """It overwrites the samples."""
    note = "has a gap, so an unbroken stretch is used" if samples.gaps_s else None
    if samples.gaps_s or recipe.section == "cleanest":
        samples = _best_stretch(samples, 60 * minutes, recipe)
    if recipe.check_quality:
        quality.check(samples, recipe.electrodes)
    return Signal(_transformed(samples, recipe.electrodes, recipe), samples.start_s, note)


def _best_stretch(samples: Samples, seconds: float, recipe: Preprocess) -> Samples:
    stretches = list(pairwise([samples.start_s, *samples.gaps_s, samples.stop_s]))
    seconds = min(seconds, max(stop - start for start, stop in stretches))
    if seconds < MIN_SECONDS:
        raise RecordingError(f"gaps leave no unbroken stretch of {MIN_SECONDS} s")
    long_enough = [(start, stop) for start, stop in stretches if stop - start >= seconds]
    start = long_enough[0][0]
    if recipe.section == "cleanest":
        _, start = min(quality.cleanest_start(samples.between(*stretch), seconds) for stretch in long_enough)
    return samples.between(start, start + seconds)


def _transformed(samples: Samples, electrodes: Sequence[str], recipe: Preprocess) -> NDArray[np.float16]:
    microvolts = samples.microvolts
    if recipe.remove_offset:
        microvolts -= microvolts.mean(axis=1, keepdims=True)
    if recipe.reference == "average":
        microvolts -= microvolts[quality.scalp_rows(electrodes)].mean(axis=0)
    if recipe.notch_hz and recipe.notch_hz < samples.rate_hz / 2:
        from scipy.signal import filtfilt, iirnotch

        microvolts[:] = filtfilt(*iirnotch(recipe.notch_hz, Q=30, fs=samples.rate_hz), microvolts)
    np.clip(microvolts, -recipe.clip_uv, recipe.clip_uv, out=microvolts)
    return to_float16(soxr.resample(microvolts.T, samples.rate_hz, recipe.rate_hz), 1 / MICROVOLTS_PER_UNIT)


def to_float16(values: NDArray[np.float32], scale: float) -> NDArray[np.float16]:
    """For finite results. numpy converts one number at a time, which takes a seventh of all preprocessing."""
    halves = np.empty(values.shape, np.uint16)
    for start in range(0, len(values), CACHED_ROWS):
        # The factor moves the exponent to float16's bias. What is left is to round off 13 bits and move the sign.
        bits = (values[start : start + CACHED_ROWS] * np.float32(scale * 2.0**-112)).view(np.uint32)
        sign = bits >> 16
        sign &= 0x8000
        bits += 0x1000
        bits >>= 13
        bits &= 0x7FFF
        bits |= sign
        halves[start : start + CACHED_ROWS] = bits
    return halves.view(np.float16)
