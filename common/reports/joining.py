"""Which recordings each row of a user's table means. A row that could mean two things means none."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from posixpath import splitext
from typing import Any

import pandas as pd

from common.archive import temple
from common.archive.subjects import plain_id
from common.storage import files

Targets = list[list[int]]  # Each is the recordings of one thing that the row may mean.


def join(table: pd.DataFrame, recordings: pd.DataFrame, said: Sequence[str]) -> tuple[pd.Series, dict[str, int]]:
    """The table's line for each recording that has one, and how the rows fared. `said` are the value columns."""
    targets_of = _by_path(recordings) if "path" in table else _by_subject(recordings, table)
    claims: dict[int, dict[Hashable, int]] = defaultdict(dict)
    rows, fates = {}, Counter({"matched": 0, "ambiguous": 0, "not in the archive": 0})
    for row, values in zip(table.itertuples(), table[said].itertuples(index=False), strict=True):
        targets = targets_of(row)
        if len(targets) != 1:
            fates["ambiguous" if targets else "not in the archive"] += 1
        # Rows of two days that fit one year-only folder are two sessions, even when they say the same.
        name = temple.parse(row.path) if "path" in table else None
        for target in targets:
            for recording in target:
                claims[recording][name and name.date, str(values)] = row.Index if len(targets) == 1 else 0
        if len(targets) == 1:
            rows[row.Index] = targets[0]
    lines = {recording: line for recording, each in claims.items() if len(each) == 1 for line in each.values() if line}
    fates.update("matched" if target[0] in lines else "ambiguous" for target in rows.values())
    return pd.Series(lines, dtype="int64"), dict(fates)


def _grouped(pairs: Iterable[tuple[Hashable, int]]) -> Targets:
    groups = defaultdict(list)
    for thing, recording in pairs:
        groups[thing].append(recording)
    return list(groups.values())


def _by_subject(recordings: pd.DataFrame, table: pd.DataFrame) -> Callable[[Any], Targets]:
    of_subject = defaultdict(list)
    for each in recordings[["id", "person", "session"]].itertuples():
        of_subject[each.id].append(each)

    def targets(row: Any) -> Targets:
        session = plain_id(getattr(row, "session", ""))
        found = [each for each in of_subject[plain_id(row.subject)] if session in ("", plain_id(each.session))]
        # A label may hold for a subject; a report is about one session.
        return _grouped(((each.person, "report_text" in table and each.session), each.Index) for each in found)

    return targets


def _by_path(recordings: pd.DataFrame) -> Callable[[Any], Targets]:
    in_temple, by_name = defaultdict(list), defaultdict(list)
    copies, sessions = defaultdict(list), defaultdict(list)
    for each in recordings[["path", "recording", "person", "session"]].itertuples():
        copies[each.recording].append(each.Index)
        sessions[each.person, each.session].append(each.Index)
        by_name[splitext(files.name(each.path))[0].casefold()].append(each)
        if name := temple.parse(each.path):
            in_temple[name.key].append((name, each))

    def targets(row: Any) -> Targets:
        path = row.path.replace("\\", "/")
        if wanted := temple.parse(path):
            found = [pair for pair in in_temple[wanted.key] if wanted.may_be_on_the_day_of(pair[0])]
            found = [pair for pair in found if wanted.token in (None, pair[0].token)]
            found = [pair for pair in found if pair[0].montage == wanted.montage] or found
            if wanted.token is None:
                return [sessions[key] for key in {(each.person, each.session) for _, each in found}]
            return [copies[key] for key in {each.recording for _, each in found}]
        # The files of that name whose folders agree furthest back with the row's.
        *folders, file = path.casefold().split("/")
        named = by_name[file] or by_name[splitext(file)[0]]
        depths = [_shared_ending(folders, each.path.casefold().split("/")[:-1]) for each in named]
        return [copies[each.recording] for each, depth in zip(named, depths, strict=True) if depth == max(depths)]

    return targets


def _shared_ending(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = list(zip(reversed(one), reversed(other), strict=False))
    return next((depth for depth, (ours, theirs) in enumerate(pairs) if ours != theirs), len(pairs))
