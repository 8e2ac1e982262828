"""BIDS-EEG. A label is a column of `scans.tsv`, `sessions.tsv` or `participants.tsv`, the nearest first."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from common.archive.manifest import ages, sexes
from common.archive.place import SPLIT_WORDS, Place
from common.parallel import in_threads
from common.settings.schema import Input
from common.storage import files
from common.storage.tables import LABEL_WORDS, read_labels, read_table

RECORDING = re.compile(r"(?P<root>.*)/(?P<subject>sub-[^/_]+)/(?:(?P<session>ses-[^/_]+)/)?eeg/sub-[^/]*_eeg\.\w+")
NOT_RAW = re.compile(r"/(?:derivatives|sourcedata)/")
TABLES = re.compile(r"/(?:participants|sub-[^/]*_(?:sessions|scans))\.tsv$")


def bids_places(paths: Sequence[str], listed: Iterable[str], dialect: Input) -> list[Place]:
    tables = [url for url in listed if TABLES.search(url)] if paths else []
    threads = files.threads_for(tables[0]) if tables else 1
    facts = {key: row for rows in in_threads(lambda url: _facts(url, dialect), tables, threads) for key, row in rows}
    places = []
    for path in paths:
        if found := RECORDING.fullmatch(path):
            person = f"{found['root']}/{found['subject']}"
            known = facts.get(person, {}) | facts.get(f"{person}/{found['session']}", {}) | facts.get(path, {})
            places.append(Place(path, "bids", found["subject"], found["session"] or found["subject"], **known))
    return places


def _facts(url: str, dialect: Input) -> list[tuple[str, dict[str, Any]]]:
    """What a table says of each folder or file that it lists."""
    kind = re.split("[_/]", url)[-1]
    key, prefix = {"participants.tsv": ("subject", "sub-"), "sessions.tsv": ("session", "ses-")}.get(kind, ("path", ""))
    table = read_table(url, [[key]], dialect)
    # Under any name, a column that holds just the words normal and abnormal is a label.
    cells = {name: set(table[name].str.casefold()) - set(LABEL_WORDS["unknown"]) for name in table}
    worded = [name for name, words in cells.items() if words and words <= {"normal", "abnormal"}]
    blank = pd.Series("", table.index, "str")
    labels = table["label"] if "label" in table else table[worded[0]] if len(worded) == 1 else blank
    facts = pd.DataFrame(
        {
            "curated_label": read_labels(url, labels, dialect),
            "curated_split": table.get("split", blank).str.casefold().map(SPLIT_WORDS),
            "age": ages(table.get("age", blank)),
            "sex": sexes(table.get("sex", blank)),
        }
    )
    return [
        (f"{files.parent(url)}/{prefix}{name.removeprefix(prefix)}", {k: v for k, v in row.items() if pd.notna(v)})
        for name, row in zip(table[key], facts.to_dict("records"), strict=True)
    ]
