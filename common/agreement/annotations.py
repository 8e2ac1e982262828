"""What a rater says of one recording, and the checks that every format's rows pass."""

import fnmatch
import math
import re
import unicodedata
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from common.agreement.intervals import TICKS
from common.errors import InputError

MAX_DAYS = 366
ROUNDING = TICKS // 100  # events.tsv is written to two decimals.
SEIZURE = "seiz|seizure|ictal|fnsz|gnsz|spsz|cpsz|absz|tnsz|cnsz|tcsz|atsz|mysz|sz(?:[_-].+)?"
# Temple's other labels are artefacts and discharges. Its `nesz`, a non-epileptic seizure, is for the user to place.
BACKGROUND = (
    r"bckg|background|non-?ictal|interictal|\(?null\)?|"
    "spsw|gped|pled|eyem|eyeb|artf|intr|slow|chew|shiv|musc|elpp|elst|elec|calb|hphs|trip"
)
MENTIONS_SEIZURE = re.compile(r"seiz|\bsz|\bictal", re.IGNORECASE)
ENDING = re.compile(r"(?:_eeg|_events|\.(?:csv_bi|csv|tse_bi|tse|lbl_bi|lbl|tsv|edf|bdf)){1,3}$", re.IGNORECASE)
# As in 20,5 and 1,234.5, but not 1,234, which could be a thousand or one.
PLAIN_COMMAS = re.compile(r"(?![1-9]\d{0,2},\d{3}$)\d+,\d+|\d{1,3}(?:,\d{3})+\.\d+")


class Place(NamedTuple):
    url: str
    line: int | str  # An EDF file has no lines.

    def __str__(self) -> str:
        return f"{self.url}, {f'line {self.line}' if isinstance(self.line, int) else self.line}"


@dataclass(frozen=True)
class Vocabulary:
    """The user's labels, which may hold `*`, beside the known ones."""

    seizure: tuple[str, ...] = ()
    background: tuple[str, ...] = ()

    def is_seizure(self, label: str, place: Place) -> bool:
        meaning = meaning_of(label, self.seizure, self.background)
        if meaning is None:
            # A long one may be a note about the patient.
            word = repr(label) if len(label) <= 20 and isinstance(place.line, int) else "the text"
            raise InputError(
                f"{place}: {word} is not a known label. Say what it is with --seizure-label or --background-label."
            )
        return meaning


@cache
def meaning_of(label: str, seizure: Sequence[str], background: Sequence[str]) -> bool | None:
    label = label.strip().casefold()
    # The user's exact words come first and their patterns last, so that `*` means "all the rest".
    for words, meaning in ((seizure, True), (background, False)):
        if label in map(str.casefold, words):
            return meaning
    for known, meaning in ((SEIZURE, True), (BACKGROUND, False)):
        if re.fullmatch(known, label):
            return meaning
    if MENTIONS_SEIZURE.search(label):  # A catch-all must not hide "Seizure 2".
        background = list(filter(MENTIONS_SEIZURE.search, background))
    for patterns, meaning in ((seizure, True), (background, False)):
        if any(fnmatch.fnmatchcase(label, pattern.casefold()) for pattern in patterns):
            return meaning
    return None


def recording_name(text: str) -> str:
    """The same for a recording's EDF file and each kind of annotation of it."""
    return ENDING.sub("", unicodedata.normalize("NFC", text), count=1)


def ticks(cell: str, place: Place) -> int:
    if "," in cell and PLAIN_COMMAS.fullmatch(cell):
        cell = cell.replace(",", "" if "." in cell else ".")
    try:
        value = float(cell)
    except ValueError:
        value = math.nan
    if not 0 <= value <= MAX_DAYS * 86_400:
        word = repr(cell) if len(cell) <= 20 else "a cell"
        remedy = f"Write seconds as in 1234.5, with no unit or thousands mark, from 0 up to {MAX_DAYS} days."
        raise InputError(f"{place}: {word} is not a time. {remedy}")
    return round(value * TICKS)


def seconds(time: int) -> str:
    return f"{time / TICKS:.4f}".rstrip("0").rstrip(".")


@dataclass(slots=True)
class Annotation:
    recording: str
    place: Place
    seizures: "array[int]" = field(default_factory=lambda: array("q"))  # Start, stop, start, stop and so on.
    duration: tuple[int, Place] | None = None
    last_stop: tuple[int, Place] | None = None

    def at(self, line: int | str) -> Place:
        return Place(self.place.url, line)

    def add(self, start: int, stop: int, is_seizure: bool, place: Place) -> None:
        if stop < start or (is_seizure and stop == start):
            fault = "stops before it starts" if stop < start else "has no length"
            raise InputError(f"{place}: the event {fault} ({seconds(start)} to {seconds(stop)} s). Mend its times.")
        if is_seizure:
            self.seizures.extend((start, stop))
        if self.last_stop is None or stop > self.last_stop[0]:
            self.last_stop = stop, place

    def lasts(self, duration: int, place: Place) -> None:
        if not duration:
            raise InputError(f"{place}: the recording's duration is 0. Give its length in seconds.")
        self.duration = self.duration or (duration, place)
        known, source = self.duration
        if abs(duration - known) > ROUNDING:
            raise InputError(
                f"{place}: the recording lasts {seconds(duration)} s, but {seconds(known)} s in {source}. "
                "Mend the one that is wrong."
            )
