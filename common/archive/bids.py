"""BIDS-EEG. A label is a column of `scans.tsv`, `sessions.tsv` or `participants.tsv`, the nearest first."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from common.archive.place import SPLIT_WORDS, Place, age_of, sex_of
from common.errors import InputError
from common.parallel import in_threads
from common.settings.schema import Input
from common.splits.ids import plain_id
from common.storage import files
from common.tables.reading import BLANK_WORDS, LABEL_REMEDY, LABEL_WORDS, label_meanings, meaning, read_cells

RECORDING = re.compile(r"(?P<root>.*)/(?P<subject>sub-[^/_]+)/(?:(?P<session>ses-[^/_]+)/)?eeg/sub-[^/]*_eeg\.\w+")
NOT_RAW = re.compile(r"/(?:derivatives|sourcedata)/")
TABLE = re.compile(r"/(?:sub-[^/]*_)?(participants|sessions|scans)\.tsv$")
KEYS = {"participants": "subject", "sessions": "session", "scans": "path"}
USED = (*KEYS.values(), "split", "age", "sex", "date")
# These are labels if they hold just the words normal and abnormal. `mri` or `vision` may hold them too.
LABEL_COLUMN = re.compile(r"(?:eeg_?)?(?:|normality|abnormality|pathology|diagnosis|group|class|result|impression)")
SPLITS = SPLIT_WORDS | dict.fromkeys(BLANK_WORDS, "unknown")

Facts = dict[tuple[str, str], dict[str, Any]]  # By the table's folder and the name of what a row is about.


def bids_places(paths: Sequence[str], listed: Iterable[files.Entry], dialect: Input) -> list[Place]:
    if not paths:
        return []
    tables = [entry.url for entry in listed if entry.size and TABLE.search(entry.url)]
    meanings = label_meanings(dialect)
    facts: Facts = {}
    for each in in_threads(lambda url: _facts(url, dialect, meanings), tables, files.threads_for(paths[0])):
        facts |= each
    places = []
    for found in filter(None, map(RECORDING.fullmatch, paths)):
        path, root, subject, session = found[0], found["root"], found["subject"], found["session"] or ""
        rows = [
            facts.get((root, plain_id(subject)), {}),
            facts.get((f"{root}/{subject}", plain_id(session)), {}),
            facts.get((f"{root}/{subject}", files.name(path)), {}),
            facts.get((f"{root}/{subject}/{session}", files.name(path)), {}),
        ]
        known = {field: value for row in rows for field, value in row.items()}
        known["other_columns"] = {name: cell for row in rows for name, cell in row.get("other_columns", {}).items()}
        places.append(Place(path, "bids", subject, session or subject, **known))
    return places


def _facts(url: str, dialect: Input, meanings: Mapping[str, str]) -> Facts:
    key = KEYS[TABLE.findall(url)[0]]
    header, lines = read_cells(url, [[key]], dialect)
    rows = {line: dict(zip(header, cells, strict=True)) for line, cells in lines.items()}
    label = _label_column(url, header, rows.values())
    facts: Facts = {}
    stated: dict[str, dict[str, Any]] = {}
    for line, row in rows.items():
        said = {
            "curated_label": meaning(url, line, "label", row.get(label, ""), meanings, LABEL_REMEDY),
            "curated_split": meaning(url, line, "split", row.get("split", ""), SPLITS, "Use train, valid or test."),
            "age": age_of(row.get("age", "")),
            "sex": sex_of(row.get("sex", "")),
            "date": day[0] if (day := re.match(r"\d{4}-\d\d-\d\d", row.get("date", ""))) else None,
        }
        said = {field: value for field, value in said.items() if value is not None}
        name = files.name(row[key].replace("\\", "/")) if key == "path" else plain_id(row[key])
        if not name:
            continue
        if stated.setdefault(name, said) != said:
            raise InputError(f"{url}, line {line}: an earlier line says otherwise of the same {key}. Keep one.")
        others = {column: cell for column, cell in row.items() if column not in (label, *USED) and cell != "n/a"}
        facts[files.parent(url), name] = said | {"other_columns": others}
    return facts


def _label_column(url: str, header: Sequence[str], rows: Iterable[Mapping[str, str]]) -> str:
    if "label" in header:
        return "label"
    worded = [
        name
        for name in filter(LABEL_COLUMN.fullmatch, header)
        if (words := {row[name].casefold() for row in rows}.difference(LABEL_WORDS["unknown"]))
        and words <= {"normal", "abnormal"}
    ]
    if len(worded) > 1:
        raise InputError(f"In {url}, {' or '.join(worded)} may be the label. Choose: --set input.columns.label=NAME.")
    return worded[0] if worded else "label"
