"""What we are measured against. Each peer is tried in several settings, and its best counts."""

import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from unittest.mock import MagicMock

import numpy as np

from common.signals.electrodes import PAPER

LABELS = [f"EEG {name}-REF" for name in PAPER]


def braindecode_models():
    # braindecode imports torchaudio, whose wheel does not load beside CPU torch, and which these networks do not use.
    sys.modules.update({f"torchaudio{part}": MagicMock() for part in ("", ".functional", ".transforms")})
    with warnings.catch_warnings(action="ignore"):
        from braindecode import models
    return models


def _deep4(device, *, dense, stride_before_pool, channels_last):
    import torch

    network = braindecode_models().Deep4Net(21, 2, 6000, final_conv_length=1, stride_before_pool=stride_before_pool)
    if dense:
        network.to_dense_prediction_model()
    return network.to(device, memory_format=torch.channels_last if channels_last else torch.contiguous_format)


def _seconds(work, device, repeats):
    import torch

    def timed(count):
        started = time.perf_counter()
        for _ in range(count):
            work()
        if device == "cuda":
            torch.cuda.synchronize()
        return (time.perf_counter() - started) / count

    timed(1)
    return timed(repeats)


def braindecode_training(*, dense, device="cpu"):
    """Minutes of EEG a second at batch 64, and the settings that gave them. Its batch is ready-made."""
    import torch

    def speed(settings, batch, repeats):
        bf16, channels_last, stride_before_pool = settings
        network = _deep4(device, dense=dense, stride_before_pool=stride_before_pool, channels_last=channels_last)
        optimiser = torch.optim.Adam(network.parameters(), fused=True)
        crops, labels = torch.randn(batch, 21, 6000, device=device), torch.randint(2, (batch,), device=device)

        def step():
            with torch.autocast(device, torch.bfloat16, enabled=bf16):
                scores = network(crops)
            optimiser.zero_grad()
            torch.nn.functional.nll_loss(scores.float().log_softmax(1).mean(2), labels).backward()
            optimiser.step()

        return batch / _seconds(step, device, repeats * (1 if device == "cpu" else 20))

    # The paper's network strides before it pools; the library's fastest may not.
    options = product((True, False), (True, False), (True,) if dense else (True, False))
    best = max(options, key=lambda settings: speed(settings, 8 if dense and device == "cpu" else 64, 1))
    return speed(best, 64, 2 if dense else 6), dict(
        zip(("bf16", "channels_last", "stride_before_pool"), best, strict=True)
    )


def braindecode_scoring():
    """Minutes of EEG a second, in pieces of whichever length suits it best."""
    import torch

    def speed(bf16, channels_last, minutes):
        network = _deep4("cpu", dense=True, stride_before_pool=True, channels_last=channels_last).eval()
        signal = torch.randn(1, 21, 6000 * minutes)
        with torch.inference_mode(), torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            return minutes / _seconds(lambda: network(signal), "cpu", 20 // minutes)

    return max(speed(*settings) for settings in product((True, False), (True, False), (1, 5, 20)))


def paper_way(path, minutes):
    import mne
    import resampy

    raw = mne.io.read_raw_edf(path, preload=True, verbose="error")
    rate = raw.info["sfreq"]
    microvolts = 1e6 * raw.get_data(LABELS, int(60 * rate), int(60 * rate * (1 + minutes))).astype(np.float32)
    return (resampy.resample(microvolts.clip(-800, 800), rate, 100, axis=1, filter="kaiser_fast") / 10).shape


def mne_at_its_best(path, minutes):
    import mne

    raw = mne.io.read_raw_edf(path, include=LABELS, verbose="error")
    rate = raw.info["sfreq"]
    microvolts = 1e6 * raw.get_data(start=int(60 * rate), stop=int(60 * rate * (1 + minutes)))
    return (mne.filter.resample(microvolts.clip(-800, 800), 100, rate, method="polyphase", verbose="error") / 10).shape


def preprocessing(way, paths, minutes, cores):
    """Files a second with a warmed-up process on each core. Unlike ours, it writes nothing."""
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        list(pool.map(way, paths[: 2 * cores], [minutes] * 2 * cores))
        started = time.perf_counter()
        list(pool.map(way, paths, [minutes] * len(paths)))
        return len(paths) / (time.perf_counter() - started)


def in_own_process(function, **options):
    """So that neither side runs on the other's allocator settings or caches."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, **options).result()
