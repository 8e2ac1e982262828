"""An archive that a table describes."""

import re

import pandas as pd

from common.archive import temple
from common.archive.place import SPLIT_WORDS, Place
from common.archive.subjects import plain_corpus
from common.errors import InputError
from common.settings.schema import Input
from common.storage import files
from common.storage.tables import read_labels, read_table, translated

OPTIONAL = ("session", "report", "report_text", "label", "corpus", "split", "age", "sex")
MAX_PATH_CHARACTERS = 1024


def manifest_places(url: str, dialect: Input) -> list[Place]:
    table = read_table(url, [["path"], ["subject"]], dialect)
    table = table.reindex(columns=["path", "subject", *OPTIONAL], fill_value="").astype("str")
    for name in ("path", "subject"):
        if (table[name] == "").any():
            raise InputError(f"{url}, line {(table[name] == '').idxmax()}: the {name} is empty. Fill it in.")
    if (rounded := table.subject.str.fullmatch(r"\d(?:[.,]\d+)?E\+\d+")).any():
        raise InputError(f"{url}, line {rounded.idxmax()}: a spreadsheet has rounded the subject. Save ids as text.")
    if (prose := (table.report.str.len() > MAX_PATH_CHARACTERS) | table.report.str.contains(r"\n|:\s")).any():
        raise InputError(f"{url}, line {prose.idxmax()}: report is a path. Name a column of texts report_text.")
    table["label"] = read_labels(url, table.label, dialect)
    table["split"] = translated(url, table.split, SPLIT_WORDS | {"": "unknown"}, "Use train, valid or test.")
    table["age"], table["sex"] = ages(table.age), sexes(table.sex)

    folder = files.parent(url)
    places = []
    for row in table.astype(object).where(table.notna(), None).itertuples():
        path = _resolved(row.path, folder)
        corpus = temple.CORPUS if temple.FILE.search(path) else plain_corpus(row.corpus) or None
        reports = (_resolved(row.report, folder),) if row.report else ()
        session = row.session or path.removeprefix(f"{folder}/")
        place = Place(path, "manifest", row.subject, session, corpus, row.label, row.split, reports)
        place = place._replace(age=row.age, sex=row.sex)
        places.append(place._replace(report_table=url, report_line=row.Index) if row.report_text else place)
    return places


def _resolved(cell: str, folder: str) -> str:
    path = cell.replace("\\", "/")
    if re.match(r"[A-Za-z]:/|//", path):
        # Saved on another machine: the part below the manifest's own folder is the same here.
        _, found, below = path.rpartition(f"/{files.name(folder)}/")
        path = below if found else path
    return files.normalise(path, folder)


def ages(column: pd.Series) -> pd.Series:
    years = pd.to_numeric(column.str.replace(",", "."), errors="coerce")
    return years.where(years.between(0, 130))


def sexes(column: pd.Series) -> pd.Series:
    return column.str.casefold().map({"f": "F", "female": "F", "m": "M", "male": "M"})
