"""EEGLAB, FIF and Nihon Kohden, whose headers mne reads from the files themselves."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from common.errors import RecordingError
from common.signals import damage
from common.signals.mne_recording import Source, read_raw
from common.signals.scratch import NO_COMPANION, Scratch, text_of
from common.storage import files

MAX_SET_BYTES = 2**31  # MATLAB's own limit, short of its 7.3 format.
MAX_FIF_PARTS = 16  # Of 2 GB each.
BIDS_SPLIT = re.compile(r"(?<=_split-)\d+(?=_[^/]*$)")
NIHON_KOHDEN_MARKS = (b"EEG-", b"QI-", b"DAE-")
NIHON_KOHDEN_LINE = re.compile(r"^(?:\[.*|\d{1,4}=[^=\n]*)$", re.MULTILINE)


def eeglab(scratch: Scratch) -> Source:
    if scratch.entry.size > MAX_SET_BYTES:
        raise RecordingError(f"a .set file of over {MAX_SET_BYTES // 2**30} GB: save its samples as a .fdt file")
    if data := scratch.find(".fdt"):
        scratch.place(data, "recording.fdt")
    damage.check_matlab(path := scratch.place(scratch.entry, "recording.set", whole=True))
    raw = read_raw("eeglab", path)
    labels = [re.sub(r"-\d$", "", label) for label in raw.ch_names]  # mne numbers repeated labels.
    samples = Path(raw.filenames[0])
    if samples == path:
        return Source(raw, labels=labels)
    if not data or samples != scratch.folder / "recording.fdt":
        raise RecordingError(NO_COMPANION)
    frame = 4 * len(labels)
    return Source(raw, scratch.frames(data, frame), labels, length=data.size // frame)


def later_fif_parts(url: str) -> list[str]:
    if (part := BIDS_SPLIT.search(url)) and int(part[0]) == 1:
        return [BIDS_SPLIT.sub(f"{number:0{len(part[0])}}", url) for number in range(2, MAX_FIF_PARTS + 1)]
    return [f"{url[:-4]}-{number}{url[-4:]}" for number in range(1, MAX_FIF_PARTS)]


def fif(scratch: Scratch) -> Source:
    """Its tags are chained through the whole file, so all of it is fetched. Parts name each other, so names stay."""
    later = takewhile(bool, map(files.stat, later_fif_parts(scratch.entry.url)))
    paths = [scratch.place(part, files.name(part.url), whole=True) for part in (scratch.entry, *later) if part]
    for path in paths:
        damage.check_fif(path)
    raw = read_raw("fif", paths[0], allow_maxshield="yes")  # The shield distorts only MEG.
    subject = raw.info["subject_info"] or {}
    return Source(raw, patient=subject.get("his_id", ""), sex={1: "M", 2: "F"}.get(subject.get("sex", 0), ""))


def nihon_kohden(scratch: Scratch) -> Source:
    """The .pnt and .log files are kept from mne, which stops on a bad date or event in them."""
    data = scratch.entry
    path = scratch.place(data, "recording.EEG")
    opening = scratch.peek(data, 0, 0x1800)
    if not opening.startswith(NIHON_KOHDEN_MARKS):
        raise RecordingError("not a Nihon Kohden file, and no BrainVision .vhdr of the same name lies beside it")
    blocks = list(_blocks(scratch, _unsigned(opening, 0x92, 4)))

    def fetch(first: int, last: int) -> None:
        block = next(block for block in reversed(blocks) if block.first <= first)
        scratch.fill(data, *(block.at + (sample - block.first) * block.frame_bytes for sample in (first, last)))

    if names := scratch.find(".21e"):
        scratch.write("recording.21E", NIHON_KOHDEN_LINE.findall(text_of(names)))
    patient = scratch.find(".pnt")
    code = files.read(patient.url, 0x604, 0x60E).decode("latin-1") if patient and patient.size >= 0x60E else ""
    note = None if names else "has no .21e file, so the maker's usual channel names are assumed"
    raw = read_raw("nihon", path)
    held = blocks[-1].first + (data.size - blocks[-1].at) // blocks[-1].frame_bytes
    return Source(raw, fetch, length=held, gaps=[each.first for each in blocks], patient=code.strip("\0 "), note=note)


class Block(NamedTuple):
    """One unbroken run of a Nihon Kohden file."""

    first: int  # In samples.
    at: int  # Where its samples start, in bytes.
    frame_bytes: int


def _blocks(scratch: Scratch, control_at: int) -> Iterator[Block]:
    """Fetches each block's header on the way, for mne to read."""
    control, first = scratch.peek(scratch.entry, control_at, 18 + 255 * 20), 0
    for block in range(_unsigned(control, 17, 1)):
        at = _unsigned(control, 18 + 20 * block, 4)
        header = scratch.peek(scratch.entry, at, 0x27 + 255 * 10)
        rate, tenths, channels = (_unsigned(header, *field) for field in ((0x1A, 2), (0x1C, 4), (0x26, 1)))
        yield Block(first, at + 0x27 + 10 * channels, 2 * (channels + 1))
        first += tenths * (rate & 0x3FFF) // 10


def _unsigned(data: bytes, at: int, width: int) -> int:
    return int.from_bytes(data[at : at + width], "little")
