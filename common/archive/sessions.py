"""Names for sessions, and which files and folders of different Temple releases are one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from common.archive import temple
from common.storage import files


class _Session(NamedTuple):
    subject: str
    title: str
    montage: str
    place: str


def name_sessions(table: pd.DataFrame) -> pd.DataFrame:
    """Adds `recording`, equal for copies of one file, and turns each session's address into a name.

    Names do not depend on where the archive is, so that a folder and a bucket give the same results.
    """
    in_temple = table[table.layout.isin(("tueg", "tuab"))]
    names = {path: name for path in in_temple.path.tolist() if (name := temple.parse(path))}
    original = _originals(names, dict(zip(in_temple.path.tolist(), in_temple.duration_s.tolist(), strict=True)))
    home = _homes(names, original)

    paths = table.path.tolist()
    known, sessions = set(paths), []
    sites = table.site.fillna("") if "site" in table else [""] * len(table)
    for path, subject, session, root, site in zip(
        paths, table.subject_key, table.session, table.archive, sites, strict=True
    ):
        if path in names:
            name = home[names[path].folder]
            title = f"{name.subject}_s{name.session:03}_{name.date}".rstrip("_")
            sessions.append(_Session(subject, title, name.montage, name.folder))
        elif session in known:
            start = root if session.startswith(f"{root}/") else files.parent(root)
            sessions.append(_Session(subject, session.removeprefix(f"{start}/"), "", session))
        else:
            sessions.append(_Session(subject, session, "", site))
    titles = _distinct_titles(sessions)
    return table.assign(recording=[original.get(path, path) for path in paths], session=[titles[s] for s in sessions])


def _distinct_titles(sessions: Iterable[_Session]) -> dict[_Session, str]:
    """Of a subject's sessions with one title, none keeps it bare: a table that names it could mean any of them."""
    titles = {}
    for (_, title), group in groupby(sorted(set(sessions)), key=lambda session: session[:2]):
        alike = list(group)
        for number, session in enumerate(alike, 1):
            titles[session] = f"{title}~{number}" if len(alike) > 1 else title
    return titles


def bare_title(session: str) -> str:
    return re.sub(r"~\d+$", "", session)


def _best_first(name: temple.Name) -> tuple[int, bool, str, str]:
    return -len(name.date), not name.montage, name.subject, name.folder


def _originals(names: Mapping[str, temple.Name], durations: Mapping[str, float]) -> dict[str, str]:
    """For each copy, the file of the same name and length whose path says most."""
    groups = defaultdict(list)
    for path, name in names.items():
        if durations[path] > 0:
            groups[*name.key, name.token, durations[path]].append(path)
    original = {}
    for paths in (paths for paths in groups.values() if len(paths) > 1):
        distinct: list[str] = []
        for path in sorted(paths, key=lambda path: (_best_first(names[path]), path)):
            name = names[path]
            twins = [other for other in distinct if name.may_be_on_the_day_of(names[other])]
            twins = [other for other in twins if name.montage in ("", names[other].montage)]
            if len(twins) == 1:  # Of several, none is guessed: preprocessing finds the copy by its samples.
                original[path] = twins[0]
            else:
                distinct.append(path)
    return original


def _homes(names: Mapping[str, temple.Name], original: Mapping[str, str]) -> dict[str, temple.Name]:
    """Folders are one session if they share a file, or a subject, number, day and montage."""
    of_folder = {name.folder: name for name in sorted(names.values(), key=lambda name: name.montage, reverse=True)}
    folders = DisjointSet(of_folder)
    for copy, first in original.items():
        folders.merge(names[copy].folder, names[first].folder)
    of_day: dict[object, str] = {}
    for folder, name in of_folder.items():
        if len(name.date) > len("2003"):
            folders.merge(folder, of_day.setdefault((name.key, name.date, name.montage), folder))
    home: dict[str, temple.Name] = {}
    for group in folders.subsets():
        home |= dict.fromkeys(group, min((of_folder[folder] for folder in group), key=_best_first))
    return home
