"""Tables as people save them, in; tables that are safe to open in a spreadsheet, out."""

import csv
import gzip
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, time
from itertools import islice

import pandas as pd

from common.errors import InputError
from common.settings.schema import Input
from common.storage import files
from common.storage.text import decode, read_limited

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".gz")
MAX_BYTES = 2**30
MAX_TITLE_ROWS = 30
FORMULA = r"[=+\-@\t\r]"
SYNONYMS = {
    "path": ("file", "filename", "file_name", "filepath", "file_path"),
    "subject": ("subject_id", "patient", "patient_id", "participant_id"),
    "session": ("session_id",),
    "report": ("report_path", "report_file"),
}
LABEL_WORDS = {
    "normal": ("normal", "0", "0.0", "0,0", "false", "no", "non-pathological"),
    "abnormal": ("abnormal", "1", "1.0", "1,0", "true", "yes", "pathological"),
    "unknown": ("", "unknown", "n/a", "na", "#n/a", "nan", "null", "none", "-", "?"),
}

Rows = Iterator[tuple[int, Sequence[str]]]
csv.field_size_limit(2**24)


def column_name(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")


def read_table(url: str, needs: Sequence[Sequence[str]], dialect: Input) -> pd.DataFrame:
    """Stripped text, indexed by line number. The header is the first row with one name of each group in `needs`."""
    closest: Sequence[str] = []
    try:
        for rows in _readings(url, dialect.encoding):
            for _, cells in islice(rows, MAX_TITLE_ROWS):
                header = _our_names(cells, dialect.columns)
                if all(set(group) & set(header) for group in needs):
                    return _body(url, header, cells, rows)
                if any(set(group) & set(header) for group in needs):
                    closest = header
    except (ValueError, OSError, EOFError, KeyError, zipfile.BadZipFile) as error:
        if isinstance(error, PermissionError):
            raise
        cause = error if isinstance(error, UnicodeError) else f"not a readable {files.suffix(url)} table"
        raise InputError(f"{url} is {cause}.") from None
    lacking = " and ".join(" or ".join(group) for group in needs if not set(group) & set(closest))
    raise InputError(
        f"{url} has no column for {lacking}. Add it, or name yours: --set input.columns.{lacking.split()[0]}=NAME."
    )


def _readings(url: str, encoding: str | None) -> Iterator[Rows]:
    """The ways to read the file: each sheet of a workbook, or each separator of a text."""
    data = read_limited(url, MAX_BYTES)
    kind = files.suffix(url)
    if kind == ".parquet":
        frame = pd.read_parquet(io.BytesIO(data))
        frame = frame.reset_index(drop=frame.index.name is None).astype(object)
        yield _as_text([frame.columns, *frame.where(frame.notna(), None).itertuples(index=False)])
    elif kind == ".xlsx":
        from openpyxl import load_workbook

        _check_unpacked(url, sum(item.file_size for item in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            yield _as_text(sheet.iter_rows(values_only=True))
    else:
        if kind == ".gz":
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
            _check_unpacked(url, len(data))
        text = decode(data, encoding)
        for separator in "\t,;|":
            yield _split(url, text, separator)


def _check_unpacked(url: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{url} unpacks to over the limit of {MAX_BYTES // 2**20:,} MB for a table. Split it.")


def _split(url: str, text: str, separator: str) -> Rows:
    # A last line of our own: if it does not come back as a row, an unclosed quote has swallowed rows.
    reader = csv.reader(io.StringIO(f"{text}\n\0", newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == ["\0"]:
                return
            if cells and cells[-1].endswith("\0"):
                break
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        pass
    if line > 1 and separator in text:
        raise InputError(f"{url}, line {line}: a quotation mark is opened and never closed.")


def _as_text(rows: Iterable[Iterable[object]]) -> Rows:
    def text(cell: object) -> str:
        if isinstance(cell, float) and cell.is_integer():
            return str(int(cell))
        if isinstance(cell, datetime) and cell.time() == time():
            return str(cell.date())
        return "" if cell is None else str(cell)

    return enumerate(([text(cell) for cell in row] for row in rows), 1)


def _our_names(cells: Sequence[str], columns: Mapping[str, str]) -> list[str]:
    names = [column_name(cell) for cell in cells]
    chosen = {column_name(theirs): ours for ours, theirs in columns.items() if column_name(theirs) in names}
    names = [chosen.get(name) or (f"{name}_unused" if name in chosen.values() else name) for name in names]
    for ours, synonyms in SYNONYMS.items():
        if ours not in names and (found := next((name for name in synonyms if name in names), None)):
            names[names.index(found)] = ours
    return names


def _body(url: str, header: list[str], header_cells: Sequence[str], rows: Rows) -> pd.DataFrame:
    width = len(header)
    lines, body = [], []
    for line, cells in rows:
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(f"{url}, line {line}: more cells than the header. Quote cells that hold the separator.")
        if cells != header_cells and any(cell.strip() for cell in cells):
            lines.append(line)
            body.append([*(cell.strip() for cell in cells[:width]), *[""] * (width - len(cells))])
    table = pd.DataFrame(body, index=lines, columns=header, dtype=str).drop(columns="", errors="ignore")
    for name in table.columns[table.columns.duplicated()]:
        if name in (*SYNONYMS, "label", "split") and table[name].nunique(axis=1).gt(1).any():
            raise InputError(f"{url} has two columns named {name}, and they differ. Remove one.")
    return table.loc[:, ~table.columns.duplicated()].replace(f"^'({FORMULA})", r"\1", regex=True)


def translated(url: str, column: pd.Series, meanings: Mapping[str, str], remedy: str) -> pd.Series:
    """Maps each cell's word to its meaning, and `unknown` to missing."""
    result = column.str.casefold().map(meanings).astype(str)
    if result.isna().any():
        line = result.index[result.isna()][0]
        # A long cell may be a report that has slipped a column.
        word = repr(column[line]) if len(column[line]) <= 20 else "the cell"
        raise InputError(f"{url}, line {line}: {word} is not a known {column.name}. {remedy}")
    return result.mask(result == "unknown")


def label_meanings(dialect: Input) -> dict[str, str]:
    meanings = {word: label for label, words in LABEL_WORDS.items() for word in words}
    # In a column named is_normal, 1 and true do not mean abnormal: the user has to say what they mean.
    if "normal" in column_name(dialect.columns.get("label", "")).split("_"):
        meanings = {word: label for word, label in meanings.items() if label in (word, "unknown")}
    own = {word.casefold(): label for word, label in dialect.label_words.items()}
    return meanings | own


def read_labels(url: str, column: pd.Series, dialect: Input) -> pd.Series:
    remedy = "Use normal and abnormal, or say what yours mean: --set input.label_words.WORD=abnormal."
    return translated(url, column, label_meanings(dialect), remedy)


def write_csv(url: str, table: pd.DataFrame) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, which `read_table` takes off."""

    def guarded(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and re.match(FORMULA, cell) else cell

    safe = table.rename(columns=guarded)
    for name in safe.select_dtypes(include=["object", "str"]):
        safe[name] = safe[name].map(guarded)
    files.write(url, safe.to_csv(index=False, lineterminator="\n").encode())
