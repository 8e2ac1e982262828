import csv
import gzip
import io
import zipfile

import pandas as pd
import pytest
from archive_builders import run
from hypothesis import given
from hypothesis import strategies as st

from common.errors import InputError
from common.settings.schema import Input
from common.tables import sheets
from common.tables.reading import read_table
from common.tables.writing import to_csv

CELLS = st.text('ab Zé1,;|\t"\n=+-@', max_size=12).map(str.strip).filter(lambda cell: not cell.startswith('="'))
ROWS = st.lists(st.tuples(CELLS.filter(bool), CELLS), min_size=1, max_size=6)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "t.csv"


def read(path):
    return read_table(str(path), [["path"], ["subject"]], Input())


@given(
    ROWS, st.sampled_from(",;\t|"), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])
)
def test_any_cells_come_back_under_any_separator_line_end_and_encoding(path, rows, separator, end, encoding):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=end).writerows([("Path", "Subject"), *rows])
    path.write_bytes(text.getvalue().encode(encoding))
    assert list(read(path).itertuples(index=False, name=None)) == rows


@given(ROWS)
def test_written_text_comes_back(path, rows):
    path.write_bytes(to_csv(pd.DataFrame(rows, columns=["path", "subject"])))
    assert list(read(path).itertuples(index=False, name=None)) == rows


@given(st.lists(st.text('=+-@\t\r\n a,"', min_size=1), min_size=1))
def test_no_written_cell_is_a_formula(path, cells):
    path.write_bytes(to_csv(pd.DataFrame({"=name": cells, "number": -1})))
    with path.open(newline="") as file:
        rows = list(csv.reader(file))
    assert len(rows) == len(cells) + 1
    assert not any(row[0].lstrip().startswith(("=", "+", "-", "@")) for row in rows)
    assert rows[1][1] == "-1"


@given(st.binary(max_size=80), st.sampled_from([b"", b"path,subject\n"]))
def test_any_bytes_give_a_table_or_a_short_message(path, data, header):
    path.write_bytes(header + data)
    try:
        outcome = " ".join(read(path).columns)
    except InputError as error:
        outcome = str(error)
    assert outcome == "path subject" or (outcome.startswith(str(path)) and "\n" not in outcome)


def test_a_table_over_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "m.csv").open("wb") as file:
        file.truncate(sheets.MAX_BYTES + 1)
    assert "over the limit of 1,024 MB" in run("index", tmp_path, archives=["m.csv"], exit_code=2)


@pytest.mark.parametrize("name", ["m.csv.gz", "m.xlsx"])
def test_a_table_that_unpacks_to_over_the_limit_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(sheets, "MAX_BYTES", 2**20)
    (tmp_path / "m.csv.gz").write_bytes(gzip.compress(bytes(2**21)))
    with zipfile.ZipFile(tmp_path / "m.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", bytes(2**21))
    assert "unpacks to over the limit" in run("index", tmp_path, archives=[name], exit_code=2)


@pytest.mark.parametrize("name", ["m.csv", "m.parquet"])
def test_a_table_of_too_many_cells_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(sheets, "MAX_CELLS", 100)
    rows = pd.DataFrame({"path": "a.edf", "subject": range(51)})
    rows.to_csv(tmp_path / "m.csv", index=False)
    rows.to_parquet(tmp_path / "m.parquet")
    assert "limit of 100 cells" in run("index", tmp_path, archives=[name], exit_code=2)
