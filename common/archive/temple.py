"""The layouts of TUEG and TUAB."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from common.archive.place import SPLIT_WORDS, Place
from common.splits.ids import TEMPLE, TEMPLE_ID, temple_number
from common.storage import files

DATE = r"(?:_(\d{4}(?:_\d\d_\d\d)?))?"
FILE = re.compile(rf"/({TEMPLE_ID})_s(\d{{3}})_t(\d{{3}})\.edf$", re.I)
NAME = re.compile(rf"({TEMPLE_ID})_s(\d{{3}})(?:_t(\d{{3}}))?(?:\.\w+)?", re.I)
FOLDER = re.compile(rf"/({TEMPLE_ID})/s(\d{{3}}){DATE}(?=(?:/\d\d_tcp_\w+)?(?:/[^/]*)?$)", re.I)
MONTAGE = re.compile(r"/(\d\d_tcp_\w+)", re.I)
CURATED = re.compile(
    rf"/(train|eval)/(normal|abnormal)/(?:\d\d_tcp_\w+/)?(?:(?:\d{{3}}/)?{TEMPLE_ID}/s\d{{3}}\w*/)?[^/]+$", re.I
)


class Name(NamedTuple):
    subject: str
    session: int
    date: str  # Whole, the year alone, or empty, by release.
    token: int | None
    montage: str
    folder: str  # The session's. Where sessions share a folder, the start of its files' paths.

    @property
    def key(self) -> tuple[int, int]:
        return temple_number(self.subject), self.session

    def may_be_on_the_day_of(self, other: "Name") -> bool:
        return self.date.startswith(other.date) or other.date.startswith(self.date)


def parse(path: str) -> Name | None:
    """Of a recording, a report or a session's folder."""
    path = path if path.startswith(("/", "s3://")) else f"/{path}"
    file, folder, montage = NAME.fullmatch(files.name(path)), FOLDER.search(path), MONTAGE.search(path)
    if file and folder and file[1] != folder[1] and temple_number(file[1]) != temple_number(folder[1]):
        folder = None  # `sessions/s001` only looks like a subject's folder.
    if not (named := folder or file):
        return None
    return Name(
        subject=named[1],
        session=int(named[2]),
        date=(folder and folder[3]) or "",
        token=int(file[3]) if file and file[3] else None,
        montage=montage[1].lower() if montage else "",
        folder=path[: folder.end()] if folder else f"{files.parent(path)}/{named[1]}_s{named[2]}",
    )


def place(path: str, documents: Mapping[str, Sequence[str]]) -> Place | None:
    """`documents` are sorted within each folder."""
    if not FILE.search(path) or not (name := parse(path)):
        return None
    beside = documents.get(files.parent(path), ())
    if path.startswith(f"{name.folder}/"):
        reports = tuple(dict.fromkeys([*documents.get(name.folder, ()), *beside]))
    else:  # Many sessions share a flat folder, so there only the name can tell.
        reports = tuple(beside[bisect_left(beside, name.folder) : bisect_left(beside, f"{name.folder}~")])
    day = name.date.replace("_", "-") if len(name.date) > len("2003") else None
    found = Place(path, "tueg", name.subject, name.folder, TEMPLE, reports=reports, date=day)
    if curated := CURATED.search(path):
        split, label = SPLIT_WORDS[curated[1].lower()], curated[2].lower()
        return found._replace(layout="tuab", curated_label=label, curated_split=split)
    return found
