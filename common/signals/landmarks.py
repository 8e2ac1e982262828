"""Hashes of a recording's moments that its copies share, however they were trimmed, scaled or resampled.

As in audio fingerprinting, the signal picks its own moments, its peaks, so no alignment is needed. Each bit tells how
the spectrum changes across the moment, which no gain, filter or common reference alters.
"""

from collections.abc import Sequence

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

RATE_HZ = 64
WINDOW = 2 * RATE_HZ  # On each side of a peak.
BINS = slice(2, 47)  # 1 to 23 Hz, which any recording holds. Neighbours are compared, so a hash has 44 bits.
PREFERRED = ("C3", "P4", "F4", "O1")
HUMP = np.diff(np.hanning(RATE_HZ // 2))  # Passes about 2 Hz, whose peaks stay put when the samples shift.
WANTED = 300
SHORTEST_BLOCK, LONGEST_BLOCK = RATE_HZ // 4, RATE_HZ
FLOOR = 1e-3  # Of a spectrum's peak. Below it lies only rounding.
LEAST_CHANGE = 0.2  # In log amplitude. EEG has about 0.6, and a flat or calibration signal none.

Landmarks = NDArray[np.int64]


def landmarks_of(microvolts: NDArray[np.float32], electrodes: Sequence[str], rate_hz: float) -> Landmarks:
    """The distinct hashes of electrodes × time: about one a second, and one in four seconds of a long stretch."""
    trace = soxr.resample(_derivation(microvolts, electrodes), rate_hz, RATE_HZ)
    if len(trace) < 2 * WINDOW:
        return np.empty(0, np.int64)
    peaks, windows = _peaks(trace), sliding_window_view(trace, WINDOW)
    change = _log_spectra(windows[peaks]) - _log_spectra(windows[peaks - WINDOW])
    bits = np.diff(change[change.std(axis=1) > LEAST_CHANGE]) > 0
    hashes, times = np.unique(bits @ (1 << np.arange(bits.shape[1])), return_counts=True)
    return np.asarray(hashes[times == 1])  # What repeats is a machine's, which other patients' recordings hold too.


def landmark_electrodes(electrodes: Sequence[str]) -> list[str]:
    """The few that landmarks are made from."""
    return sorted(electrodes, key=lambda name: (name not in PREFERRED, name))[: len(PREFERRED)]


def _derivation(microvolts: NDArray[np.float32], electrodes: Sequence[str]) -> NDArray[np.float32]:
    """The sum of two bipolar channels, in which the reference cancels."""
    rows = [microvolts[electrodes.index(name)] for name in landmark_electrodes(electrodes)]
    trace = rows[0] - rows[1] if len(rows) > 1 else rows[0].copy()
    if len(rows) == len(PREFERRED):
        trace += rows[2]
        trace -= rows[3]
    trace -= trace[0]  # Or the resampler would ring on the offset.
    return np.asarray(trace)


def _peaks(trace: NDArray[np.float32]) -> NDArray[np.intp]:
    """The largest swing in each second or so. Those of a wider neighbourhood are among those of a narrower one."""
    block = int(np.clip(len(trace) // (4 * WANTED), SHORTEST_BLOCK, LONGEST_BLOCK))
    swing = np.abs(np.convolve(trace, HUMP.astype(np.float32), "same"))
    blocks = swing[: len(swing) // block * block].reshape(-1, block)
    found = blocks.argmax(axis=1) + block * np.arange(len(blocks))
    found = found[(found >= WINDOW) & (found <= len(trace) - WINDOW)]
    around = sliding_window_view(swing, 4 * block)[found - 2 * block]
    return np.asarray(found[swing[found] == around.max(axis=1)])


def _log_spectra(windows: NDArray[np.float32]) -> NDArray[np.float32]:
    amplitudes = np.abs(np.fft.rfft(windows * np.hanning(WINDOW + 1)[:-1].astype(np.float32)))[:, BINS]
    return np.asarray(np.log(amplitudes + FLOOR * amplitudes.max(axis=1, keepdims=True) + 1e-20))
