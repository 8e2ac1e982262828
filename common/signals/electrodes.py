"""Which channel is which electrode. A channel is taken only when its whole label says so."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from common.errors import InputError

EARS = ("A1", "A2")
SCALP = (
    "C3",
    "C4",
    "CZ",
    "F3",
    "F4",
    "F7",
    "F8",
    "FP1",
    "FP2",
    "FZ",
    "O1",
    "O2",
    "P3",
    "P4",
    "PZ",
    "T3",
    "T4",
    "T5",
    "T6",
)
PAPER = EARS + SCALP
OTHER_NAMES = {"T7": "T3", "T8": "T4", "P7": "T5", "P8": "T6", "M1": "A1", "M2": "A2"}

SITE = r"(?:FP|AF|FT|FC|TP|CP|PO|[FTCPOINAM])(?:[1-9]|10|Z)"
LABEL = re.compile(
    rf"(?:EEG[ _:-]*)?(?P<site>{SITE})\.*(?:\s*[-:_/]\s*(?P<reference>\w[\w +/]*?)\.*|\s+(?P<word>\w+))?"
)
COMMON_REFERENCE = re.compile(r"|REF\d?|LE|AR|AVG?|AVE|AVR|CAR|CMS|G2|ORG|A1\W?A2|M1\W?M2")
EAR_REFERENCE = re.compile(r"[AM][12]")
SHARED_BY = 10  # No bipolar montage has this many channels that end on one electrode.
BANK_SIZE = 16  # Nor does the 10-10 system number this many sites after one letter, as BioSemi's banks do.


class Montage(NamedTuple):
    candidates: Mapping[str, Sequence[int]]  # The channels that hold each electrode, best first.
    lookalikes: Mapping[str, str]  # Why the channel that seems to be an electrode is not.
    reference: str


@lru_cache(maxsize=4096)
def match(labels: tuple[str, ...]) -> Montage:
    spelt = [label.strip().upper() for label in labels]
    letters = Counter(found[1] for label in set(spelt) if (found := re.fullmatch(r"([A-H])\d\d?", label)))
    parsed = [
        (position, found["site"], found["reference"] or found["word"] or "")
        for position, label in enumerate(spelt)
        if (found := LABEL.fullmatch(label))
    ]
    references = Counter(reference for _, _, reference in parsed)
    usual = references.most_common(1)[0][0] if parsed else ""
    candidates: dict[str, list[int]] = {}
    lookalikes = {}
    for position, site, reference in sorted(parsed, key=lambda each: (each[2] != usual, each[1] in OTHER_NAMES)):
        electrode = OTHER_NAMES.get(site, site)
        to_an_ear = EAR_REFERENCE.fullmatch(reference)
        shared = COMMON_REFERENCE.fullmatch(reference) or to_an_ear or references[reference] >= SHARED_BY
        if letters[site[0]] >= BANK_SIZE:
            lookalikes[electrode] = "channels are named by amplifier bank, not by electrode"
        elif shared and not (to_an_ear and electrode in EARS):
            candidates.setdefault(electrode, []).append(position)
        elif electrode not in EARS and re.fullmatch(SITE, reference):
            lookalikes[electrode] = "channels are bipolar"
    return Montage(candidates, {k: why for k, why in lookalikes.items() if k not in candidates}, usual or "unnamed")


def choose(setting: str | Sequence[str], recordings: Iterable[Sequence[str]]) -> list[str]:
    """The electrodes to use, given those that each recording has."""
    if not isinstance(setting, str):
        names = [OTHER_NAMES.get(name.upper(), name.upper()) for name in setting]
        if wrong := [name for name in names if not re.fullmatch(SITE, name) or names.count(name) > 1]:
            raise InputError(f"preprocess.electrodes: {wrong[0]} is repeated, or is not a 10-10 electrode's name.")
        return names
    has_ears = [set(EARS) <= set(found) for found in recordings if set(SCALP) <= set(found)]
    return list(SCALP if has_ears.count(False) > len(has_ears) / 10 else PAPER)


def why_lacking(wanted: Sequence[str], found: Sequence[str], faults: Mapping[str, str]) -> str | None:
    lacking = [name for name in wanted if name not in found]
    if not lacking:
        return None
    known = next((faults[name] for name in lacking if name in faults), None)
    return known or (f"lacks electrodes {' '.join(lacking)}" if len(lacking) <= 2 else "lacks three or more electrodes")
