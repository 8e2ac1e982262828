"""Study dates, in paths and in a table's column."""

import re

import pandas as pd

YEAR, MONTH, DAY = r"(?:19\d|20[0-3])\d", r"(?:0[1-9]|1[0-2])", r"(?:[0-2]\d|3[01])"
YEAR_FIRST = rf"{YEAR}[-_.]?{MONTH}[-_.]?{DAY}"
TIME = r"[-_ T][0-2]\d(?:[-_.:h]?[0-5]\d){1,2}"
DATE = re.compile(rf"(?<![^\W_])(?:{YEAR_FIRST}|{DAY}[-_.]{DAY}[-_.]{YEAR})(?:{TIME})?(?!\d)")
MONTH_NAME = (
    "jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|(?:jan|febr)uary|march|april|june|july|august"
    "|(?:septem|octo|novem|decem)ber"
)
CALENDAR = re.compile(rf"(?<![^/]){YEAR}[-_./](?:{MONTH}|{MONTH_NAME})(?:[-_./]?{DAY})?(?=/)", re.I)  # Folders.
SPELLINGS = ("%Y-%m-%d", "%Y%m%d", "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%d-%b-%y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y")


def dates_in(texts: pd.Series) -> pd.Series:
    """The day that each path or session name holds, where it is written year first."""
    found = texts.str.extract(rf"(?<![^\W_])({YEAR_FIRST})(?!\d)")[0].str.replace(r"\D", "", regex=True)
    return _parsed(found, "%Y%m%d")


def read_dates(cells: pd.Series) -> pd.Series:
    """A column's days. Those like 04/03/2021 count only where the column settles day against month."""
    days = cells.str.replace(r"[ T]+\d\d?:\d\d.*", "", regex=True).str.replace(r"[\W_]+", "-", regex=True)
    readings = pd.DataFrame({spelling: _parsed(days, spelling) for spelling in SPELLINGS})
    fits = readings.count()
    day_first, month_first = fits[["%d-%m-%Y", "%m-%d-%Y"]]
    if day_first != month_first:
        readings = readings.drop(columns="%m-%d-%Y" if day_first > month_first else "%d-%m-%Y")
    elif not readings["%d-%m-%Y"].equals(readings["%m-%d-%Y"]):
        readings = readings.drop(columns=["%d-%m-%Y", "%m-%d-%Y"])
    return readings.bfill(axis=1).iloc[:, 0].fillna(_from_day_numbers(cells))


def _from_day_numbers(cells: pd.Series) -> pd.Series:
    """A spreadsheet's count of days, from 1982 on. Smaller numbers may be SAS's or Stata's, which start in 1960."""
    numbers = cells.str.extract(r"^([3-5][0-9]{4})(?:[.,][0-9]+)?$")[0].astype(float)
    return pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.strftime("%Y-%m-%d").astype("str")


def _parsed(texts: pd.Series, spelling: str) -> pd.Series:
    return pd.to_datetime(texts, format=spelling, errors="coerce").dt.strftime("%Y-%m-%d").astype("str")
