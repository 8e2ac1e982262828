"""A stored table's declaration."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd


class Column(NamedTuple):
    kind: str  # A pandas type. `object` is a list.
    meaning: str
    values: Sequence[str] = ()  # All that it may hold, if they are few.


@dataclass(frozen=True, eq=False)
class Schema:
    name: str
    about: str
    columns: Mapping[str, Column]
    has_attributes: bool = False  # The user's own columns, as text, after the declared ones.

    @property
    def file(self) -> str:
        return f"{self.name}.parquet"

    @property
    def kinds(self) -> dict[str, str]:
        return {name: column.kind for name, column in self.columns.items()}

    def select(self, table: pd.DataFrame, attributes: pd.DataFrame | None = None) -> pd.DataFrame:
        """The declared columns, with their types. `attributes` has the table's index."""
        declared = table[list(self.columns)]
        declared = declared.astype({name: kind for name, kind in self.kinds.items() if declared[name].dtype != kind})
        return (declared if attributes is None else declared.join(attributes.astype("str"))).reset_index(drop=True)

    def from_rows(self, rows: Iterable[Any] = ()) -> pd.DataFrame:
        """Of mappings, or of tuples in the columns' order."""
        cells = [tuple(map(row.get, self.columns)) if isinstance(row, Mapping) else row for row in rows]
        columns = zip(*cells, strict=True) if cells else [()] * len(self.columns)
        typed = [pd.Series(list(own), dtype=kind) for own, kind in zip(columns, self.kinds.values(), strict=True)]
        return pd.DataFrame(dict(zip(self.columns, typed, strict=True)), copy=False)

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table, as it is about to be written. What fails here is a bug."""
        if (others := [name for name in table if name not in self.columns]) and not self.has_attributes:
            raise TypeError(f"{self.file} does not declare {others}")
        found = dict(table.dtypes.items())
        for name, column in self.columns.items():
            if name not in found or found[name] != column.kind:
                raise TypeError(f"{self.file} needs {name}, as {column.kind}")
            if column.values and not table[name].dropna().isin(column.values).all():
                raise TypeError(f"{name} of {self.file} may hold only {column.values}")
        return table
