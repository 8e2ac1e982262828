"""A stored table's declaration."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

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

    def select(self, table: pd.DataFrame, attributes: pd.DataFrame | None = None) -> pd.DataFrame:
        """The declared columns, with their types. `attributes` has the table's index."""
        declared = table[list(self.columns)].astype({name: column.kind for name, column in self.columns.items()})
        return (declared if attributes is None else declared.join(attributes.astype("str"))).reset_index(drop=True)

    def from_rows(self, rows: Iterable[object] = ()) -> pd.DataFrame:
        return self.select(pd.DataFrame(rows, columns=list(self.columns)))

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table, as it is about to be written. What fails here is a bug."""
        if (others := [name for name in table if name not in self.columns]) and not self.has_attributes:
            raise TypeError(f"{self.file} does not declare {others}")
        for name, column in self.columns.items():
            if name not in table or table[name].dtype != column.kind:
                raise TypeError(f"{self.file} needs {name}, as {column.kind}")
            if column.values and not table[name].dropna().isin(column.values).all():
                raise TypeError(f"{name} of {self.file} may hold only {column.values}")
        return table
