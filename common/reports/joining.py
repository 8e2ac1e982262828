"""Which recordings each row of a user's table means. A row that could mean two things means none."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import pandas as pd

from common.reports.matching import Key, Recording, by_both, by_path, by_subject

MATCHED, AMBIGUOUS, MISSING = FATES = ("matched", "ambiguous", "not in the archive")


def join(table: pd.DataFrame, recordings: pd.DataFrame, said: Sequence[str]) -> tuple[pd.Series, pd.Series]:
    """The table's line for each recording that has one, and each line's fate. `said` are the value columns."""
    keys = list(map(Key._make, _tuples(table.reindex(columns=Key._fields, fill_value=""))))
    statements: dict[Key, dict[tuple[str, ...], int]] = defaultdict(dict)
    for key, line, values in zip(keys, table.index, _tuples(table[said].astype("str").fillna("")), strict=True):
        statements[key].setdefault(values, line)

    known = list(map(Recording._make, _tuples(recordings[list(Recording._fields[1:])].fillna("").reset_index())))
    of_path = by_path(known, {key.path for key in statements if key.path})
    of_subject = by_subject(known if "subject" in table else [], one_session="report_text" in said)
    matches = dict(zip(statements, map(by_both(of_path, of_subject), statements), strict=True))

    # Thousands of rows may share one ambiguous match, so each such match is gone through once.
    ambiguous = {id(match): match for match in matches.values() if len(match.things) > 1}
    contested = {row for match in ambiguous.values() for thing in match.things for row in thing}
    lines: dict[int, int] = {}
    claims: dict[int, Hashable] = {}
    for key, (things, about) in matches.items():
        (values, line), *others = statements[key].items()
        for row in things[0] if len(things) == 1 else ():
            lines.setdefault(row, line)
            if others or claims.setdefault(row, (about, values)) != (about, values):
                contested.add(row)
    fates = {
        key: MISSING if not things else AMBIGUOUS if contested.issuperset(things[0]) else MATCHED
        for key, (things, _) in matches.items()
    }
    return (
        pd.Series({row: line for row, line in lines.items() if row not in contested}, dtype="int64"),
        pd.Series([fates[key] for key in keys], table.index, "str"),
    )


def _tuples(table: pd.DataFrame) -> Iterator[tuple[str, ...]]:
    return zip(*(table[name].tolist() for name in table), strict=True)
