"""CSV that is safe to open in a spreadsheet."""

import pandas as pd

FORMULA = ("=", "+", "-", "@", "\t", "\r")


def to_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, which `read_table` takes off."""
    safe = table.rename(columns=_guarded)
    for name in safe.select_dtypes(include=["object", "str", "category"]):
        safe[name] = safe[name].map(_guarded)
    return str(safe.to_csv(index=False, lineterminator="\n")).encode()


def _guarded(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")  # Unquoted, a return would start a row of its own.
    return f"'{cell}" if cell.startswith(FORMULA) or cell.lstrip().startswith(FORMULA) else cell
