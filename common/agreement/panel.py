"""The raters and their recordings, paired by name and laid on one axis."""

import re
from array import array
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from common.agreement import intervals
from common.agreement.annotations import ROUNDING, Annotation, seconds
from common.agreement.intervals import STRIDE, TICKS, Mask, Whole
from common.agreement.reading import Durations
from common.errors import InputError

MAX_CORPORA = 50


@dataclass(frozen=True, eq=False)
class Recordings:
    names: list[str]
    durations: Whole
    corpora: list[str]  # Empty names where recordings are not grouped.
    epoch: int

    def __len__(self) -> int:
        return len(self.names)

    def hours(self, members: Mask) -> float:
        return float(self.durations[members].sum() / TICKS / 3600)

    @property
    def epoch_s(self) -> float:
        return self.epoch / TICKS

    @cached_property
    def epochs(self) -> Whole:
        return intervals.epochs_until(self.durations, self.epoch)

    @cached_property
    def groups(self) -> dict[str, Mask]:
        """All recordings under the empty name, then each corpus."""
        corpora = np.array(self.corpora)
        return {"": np.ones(len(self), bool)} | {name: corpora == name for name in sorted(set(self.corpora) - {""})}


@dataclass(frozen=True, eq=False)
class Rater:
    name: str
    recordings: Recordings
    seen: Mask
    seizures: Whole

    @cached_property
    def background(self) -> Whole:
        return intervals.complement(self.seizures, self.recordings.durations)

    @cached_property
    def seizure_epochs(self) -> Whole:
        return intervals.in_epochs(self.seizures, self.recordings.epoch)

    def seizures_in(self, recording: int) -> Whole:
        """With times from the recording's own start."""
        first, last = self.seizures.ravel().searchsorted([recording * STRIDE, (recording + 1) * STRIDE]) // 2
        return self.seizures[first:last] % STRIDE


def assemble(annotations: Mapping[str, Mapping[str, Annotation]], listed: Durations, epoch: int) -> list[Rater]:
    names = {key: each.recording for own in reversed(list(annotations.values())) for key, each in own.items()}
    if len(names) == sum(map(len, annotations.values())):
        examples = ", ".join(f"{rater} has {own[min(own)].recording!r}" for rater, own in annotations.items())
        raise InputError(f"No two raters share a recording ({examples}). Recordings are paired by name: rename them.")
    # In natural order: eeg2 comes before eeg10.
    keys = sorted(names, key=lambda key: (re.sub(r"\d+", lambda digits: digits[0].zfill(12), key), key))
    sources = [listed.recordings, *annotations.values()]
    durations = np.array([_duration([source[key] for source in sources if key in source]) for key in keys])
    corpora = [listed.corpora.get(key, "no corpus" if listed.corpora else "") for key in keys]
    if len(set(corpora)) > MAX_CORPORA:
        raise InputError(f"{listed.url} names more than {MAX_CORPORA} corpora. Merge some, or remove the column.")
    recordings = Recordings([names[key] for key in keys], durations, corpora, epoch)

    raters = []
    for rater, own in annotations.items():
        times = [own[key].seizures if key in own else array("q") for key in keys]
        recording = np.repeat(np.arange(len(keys)), list(map(len, times)))
        edges = np.minimum(np.concatenate(times), durations[recording]) + recording * STRIDE
        seen = np.array([key in own for key in keys])
        raters.append(Rater(rater, recordings, seen, intervals.union(edges.reshape(-1, 2))))
    return raters


def _duration(annotations: list[Annotation]) -> int:
    stated = [each.duration for each in annotations if each.duration]
    merged = Annotation(annotations[-1].recording, annotations[-1].place)
    if not stated:
        raise InputError(
            f"{merged.place}: nothing says how long the recording {merged.recording!r} is. "
            "Give its duration_s in --durations."
        )
    for duration, source in stated:
        merged.lasts(duration, source)  # Stops where they differ.
    duration, source = max(stated, key=lambda each: each[0])
    for stop, place in (each.last_stop for each in annotations if each.last_stop):
        if stop > duration + ROUNDING:
            raise InputError(
                f"{place}: the event stops at {seconds(stop)} s, but the recording lasts {seconds(duration)} s "
                f"({source}). Mend the one that is wrong."
            )
    return duration
