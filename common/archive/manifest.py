"""An archive that a table describes."""

import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

import pandas as pd

from common.archive import temple
from common.archive.folders import nmt_place
from common.archive.place import SPLIT_WORDS, Place, age_of, sex_of
from common.archive.subjects import plain_corpus
from common.console import say
from common.errors import InputError
from common.settings.loading import suggestion
from common.settings.schema import Input, Settings
from common.storage import files
from common.storage.tables import BLANK_WORDS, check_ids, check_rows, is_blank, read_labels, read_table, translated

COLUMNS = ("path", "subject", "session", "report", "report_text", "label", "corpus", "split", "age", "sex")
WINDOWS_ROOT = re.compile(r"[A-Za-z]:/|//")
TOO_MUCH_FOR_A_PATH = re.compile(r"[\x00-\x1f]|[^/\\]{250}|^.{1000}")
PROSE = re.compile(r"\s(?!.*\.\w{2,5}$)|:\s|\.$")  # Words, and no file's ending after them.
ROWS_TRIED = 20


def manifest_places(url: str, settings: Settings) -> list[Place]:
    table = read_table(url, [["path"], ["subject"]], settings.input)
    for ours, theirs in settings.input.columns.items():
        if ours in table and ours not in COLUMNS:
            raise InputError(f"input.columns has {ours}, which is no manifest column. {suggestion(ours, COLUMNS)}")
        in_a_label_table = settings.label.tables and ours in ("label", "report_text", "session")
        if ours in COLUMNS and ours not in table and not in_a_label_table:
            raise InputError(f"{url} has no column {theirs}, which input.columns.{ours} names. Check its spelling.")
    table = _checked(url, table, settings.input)
    paths, reports = (_resolved(table[name].tolist(), files.parent(url)) for name in ("path", "report"))
    return [
        Place(
            path,
            "manifest",
            row.subject,
            row.session or path,
            temple.CORPUS if temple.FILE.search(path) else plain_corpus(row.corpus) or _nmt(path),
            row.label,
            row.split,
            (report,) if report else (),
            url if row.report_text else None,
            row.Index if row.report_text else 0,
            age_of(row.age),
            sex_of(row.sex),
        )
        for row, path, report in zip(table.itertuples(), paths, reports, strict=True)
    ]


def _nmt(path: str) -> str | None:
    return place.corpus if (place := nmt_place(path)) else None


def _checked(url: str, table: pd.DataFrame, dialect: Input) -> pd.DataFrame:
    if table.empty:
        raise InputError(f"The manifest {url} has no rows. List one recording on each.")
    if unused := [name for name in table if name not in COLUMNS]:  # Such as a misspelt `split`.
        say("index", f"columns of {files.name(url)} that are not used: {', '.join(unused)} (see input.columns)")
    table = table.reindex(columns=COLUMNS, fill_value="").astype("str")
    for name in ("session", "report", "report_text", "corpus"):
        table[name] = table[name].mask(is_blank(table[name]), "")
    for name in ("path", "subject"):
        check_rows(url, table[name] == "", f"the {name} is empty. Fill it in, or remove the line.")
    check_ids(url, table.subject)
    # A report's text in one of these would be taken for a file name, and so be stored and shown.
    for name, remedy in (("path", "Check the line."), ("report", "For texts: --set input.columns.report_text=report.")):
        prose = table[name].map(lambda cell: bool(TOO_MUCH_FOR_A_PATH.search(cell) or PROSE.search(cell)))
        check_rows(url, prose, f"the {name} is not the name of a file. {remedy}")
    splits = SPLIT_WORDS | dict.fromkeys(BLANK_WORDS, "unknown")
    table["split"] = translated(url, table.split, splits, "Use train, valid or test.")
    table["label"] = read_labels(url, table.label, dialect)
    return table.astype(object).where(table.notna(), None)


def _resolved(cells: Sequence[str], folder: str) -> list[str]:
    paths = [cell.replace("\\", "/") for cell in cells]
    there = _folder_on_windows([path for path in paths if WINDOWS_ROOT.match(path)], folder)
    spelt = _spelling_on_disk()
    return [path and spelt(files.normalise(path.removeprefix(there), folder)) for path in paths]


def _folder_on_windows(paths: Sequence[str], folder: str) -> str:
    """What the manifest's folder was called on the machine that wrote it: the shortest start that finds a file."""
    for path in paths[:ROWS_TRIED]:
        for slash in re.finditer("/+", path):
            if files.stat(files.normalise(path[slash.end() :], folder)):
                return path[: slash.end()]
    return ""


def _spelling_on_disk() -> Callable[[str], str]:
    """Windows and macOS ignore case, so what was typed there may differ from the file's name here."""

    def folded(name: str) -> str:
        return unicodedata.normalize("NFC", name).casefold()

    @cache
    def names_in(folder: str) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        with suppress(OSError):
            for name in os.listdir(folder or "/"):
                names.setdefault(folded(name), []).append(name)
        return names

    def spelt(path: str) -> str:
        if not path or files.is_remote(path) or os.path.lexists(path):
            return path
        folder = spelt(files.parent(path))
        alike = names_in(folder).get(folded(files.name(path)), [])
        return f"{folder}/{alike[0] if len(alike) == 1 else files.name(path)}"

    return spelt
