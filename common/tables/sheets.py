"""The cells of a CSV, TSV, xlsx or Parquet file as rows of text, within the limits for a table."""

import csv
import gzip
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from itertools import chain

from common.errors import InputError
from common.storage import files
from common.storage.text import decode, read_limited

ENDINGS = (".csv", ".tsv", ".txt", ".csv.gz", ".tsv.gz", ".xlsx", ".xlsm", ".parquet")
UNREAD_ENDINGS = (".xls", ".xlsb", ".ods", ".numbers")
MAX_BYTES = 2**30
MAX_CELLS = 50_000_000
MAX_CELL_CHARACTERS = 2**24
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
END = "\0end\0"
SEPARATORS = "\t,;|"

Rows = Iterator[tuple[int, Sequence[str]]]  # Each with its line number.
csv.field_size_limit(MAX_CELL_CHARACTERS)


class UnclosedQuoteError(InputError):
    """Which says nothing about a text that was split at the wrong separator."""


def is_table(url: str) -> bool:
    return url.lower().endswith(ENDINGS + UNREAD_ENDINGS)


def is_workbook(url: str) -> bool:
    return files.suffix(url) in (".xlsx", ".xlsm")


def check_cells(url: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{url} is over the limit of {MAX_CELLS:,} cells for a table. Split it, or drop columns.")


@contextmanager
def readings(url: str, encoding: str | None) -> Iterator[Iterator[Rows]]:
    """The ways to read the file: each sheet of a workbook, or each separator of a text."""
    if (kind := files.suffix(url)) in UNREAD_ENDINGS:
        raise InputError(f"{url} is a {kind} workbook, which is not read. Save it as .xlsx or CSV.")
    data = read_limited(url, MAX_BYTES)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles and drop-down lists that it skips.
            if is_workbook(url):
                yield _sheets(url, data)
            else:
                yield _parquet(url, data) if kind == ".parquet" else _separated(url, data, encoding)
    except UnicodeError as error:
        raise InputError(f"{url} is {error}.") from None
    except (ValueError, OSError, EOFError, KeyError, SyntaxError, zipfile.BadZipFile, zlib.error):
        # The libraries' own messages may quote a cell.
        raise InputError(f"{url} is not a readable {kind} table. Save it again, without a password.") from None


def _check_unpacked(url: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{url} unpacks to over the limit of {MAX_BYTES // 2**20:,} MB for a table. Split it.")


def _parquet(url: str, data: bytes) -> Iterator[Rows]:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(io.BytesIO(data))
    about = file.metadata
    check_cells(url, about.num_rows * about.num_columns)
    _check_unpacked(url, sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)))
    batches = (zip(*(column.to_pylist() for column in batch.columns), strict=True) for batch in file.iter_batches())
    yield _as_text(chain([file.schema_arrow.names], chain.from_iterable(batches)))


def _sheets(url: str, data: bytes) -> Iterator[Rows]:
    from openpyxl import load_workbook

    _check_unpacked(url, sum(item.file_size for item in zipfile.ZipFile(io.BytesIO(data)).infolist()))
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some writers state too few rows.
            yield _as_text(sheet.iter_rows(values_only=True))


def _as_text(rows: Iterable[Iterable[object]]) -> Rows:
    def text(cell: object) -> str:
        if cell is None or cell != cell:
            return ""
        if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:  # Beyond that, digits are lost.
            return str(int(cell))
        if isinstance(cell, datetime) and cell.time() == time():
            return str(cell.date())
        return str(cell)

    return enumerate(([text(cell) for cell in row] for row in rows), 1)


def _separated(url: str, data: bytes, encoding: str | None) -> Iterator[Rows]:
    if files.suffix(url) == ".gz":
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        _check_unpacked(url, len(data))
    text = decode(data, encoding)
    for separator in SEPARATORS:
        yield split(url, (line[0] for line in LINE.finditer(text)), separator)


def split(url: str, lines: Iterable[str], separator: str, first_line: int = 1) -> Rows:
    # A last line of our own: if it does not come back as a row, an unclosed quote has swallowed rows.
    reader = csv.reader(chain(lines, [END]), delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            if cells == [END]:
                return
            if cells and cells[-1].endswith(END):
                break
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error:
        fault = f"a cell is over the limit of {MAX_CELL_CHARACTERS:,} characters"
        raise UnclosedQuoteError(f"{url}, line {line}: {fault}. Check its quotes.") from None
    raise UnclosedQuoteError(f"{url}, line {line}: a quotation mark is opened and never closed. Close or remove it.")
