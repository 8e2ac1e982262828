"""The layouts of TUEG and TUAB, and which files of different releases are one recording."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from common.archive.place import SPLIT_WORDS, Place
from common.storage import files

CORPUS = "temple"
ID = r"(?:\d{8}|[a-z]{8})"
FILE = re.compile(rf"(?:^|/)({ID})_s(\d{{3}})_t(\d{{3}})\.edf$", re.I)
FOLDER = re.compile(
    rf"(?:^|/)({ID})/s(\d{{3}})(?:_(\d{{4}}(?:_\d\d_\d\d)?))?(?=(?:/\d\d_tcp_\w+)?(?:/[^/]*\.\w+)?/?$)", re.I
)
MONTAGE = re.compile(r"(?:^|/)(\d\d_tcp_\w+)", re.I)
CURATED = re.compile(
    rf"/(train|eval)/(normal|abnormal)/(?:\d\d_tcp_\w+/)?(?:(?:\d{{3}}/)?{ID}/s\d{{3}}\w*/)?[^/]+$", re.I
)


def number(subject: str) -> int:
    """Later releases spell the old number in base 26, with a for 0."""
    if subject.isdigit():
        return int(subject)
    return sum((ord(letter) - ord("a")) * 26**power for power, letter in enumerate(reversed(subject.lower())))


class Name(NamedTuple):
    subject: str
    session: int
    date: str  # Whole, the year alone, or empty, by release.
    token: int | None
    montage: str
    folder: str  # The session's, where there is one.

    @property
    def key(self) -> tuple[int, int]:
        return number(self.subject), self.session

    def may_be_on_the_day_of(self, other: "Name") -> bool:
        return self.date.startswith(other.date) or other.date.startswith(self.date)


def parse(path: str) -> Name | None:
    """Of a recording, a report or a session's folder."""
    file, folder, montage = FILE.search(path), FOLDER.search(path), MONTAGE.search(path)
    if not (named := folder or file):
        return None
    return Name(
        subject=named[1],
        session=int(named[2]),
        date=(folder and folder[3]) or "",
        token=int(file[3]) if file else None,
        montage=montage[1].lower() if montage else "",
        folder=path[: folder.end()] if folder else f"{files.parent(path)}/{named[1]}_s{named[2]}",
    )


def place(path: str, documents: Mapping[str, Sequence[str]]) -> Place | None:
    """The session is a folder's address for now; `join_releases` names it."""
    name = parse(path)
    if name is None or name.token is None:
        return None
    beside = documents.get(files.parent(path), ())
    if path.startswith(f"{name.folder}/"):
        reports = tuple(dict.fromkeys([*documents.get(name.folder, ()), *beside]))
    else:  # Many sessions share a flat folder, so there only the name can tell.
        reports = tuple(url for url in beside if url.startswith(name.folder))
    if curated := CURATED.search(path):
        split, label = SPLIT_WORDS[curated[1].lower()], curated[2].lower()
        return Place(path, "tuab", name.subject, name.folder, CORPUS, label, split, reports)
    return Place(path, "tueg", name.subject, name.folder, CORPUS, reports=reports)


def join_releases(table: pd.DataFrame) -> pd.DataFrame:
    """Adds `recording`, equal for copies of one file, and gives the folders that share a file one session name."""
    temple = table[table.layout.isin(("tueg", "tuab"))]
    names = {path: name for path in temple.path if (name := parse(path))}
    groups = defaultdict(list)
    for path, duration in zip(temple.path, temple.duration_s, strict=True):
        if duration > 0:
            groups[*names[path].key, names[path].token, duration].append(path)

    original, same_session = {}, {}
    for paths in groups.values():
        distinct: list[str] = []
        for path in sorted(paths, key=lambda path: (-len(names[path].date), not names[path].montage, path)):
            name = names[path]
            twins = [other for other in distinct if name.may_be_on_the_day_of(names[other])]
            twins = [other for other in twins if name.montage in ("", names[other].montage)]
            if len(twins) == 1:  # Of several, none is guessed: preprocessing finds the copy by its samples.
                original[path] = twins[0]
                same_session[name.folder] = names[twins[0]].folder
            else:
                distinct.append(path)

    titles: dict[str, str] = {}
    taken = Counter[str]()
    for name in sorted(names.values(), key=lambda name: (name.folder in same_session, name.montage, name.folder)):
        if name.folder not in titles:
            title = f"{name.subject}_s{name.session:03}_{name.date}".rstrip("_")
            taken[title] += name.folder not in same_session
            own = title if taken[title] <= 1 else f"{title}~{taken[title]}"
            titles[name.folder] = titles.get(same_session.get(name.folder, ""), own)
    return table.assign(
        recording=[original.get(path, path) for path in table.path],
        session=[
            titles[session] if path in names else session
            for path, session in zip(table.path, table.session, strict=True)
        ],
    )
