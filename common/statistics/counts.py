"""Counts, and their wording in summaries."""

from collections.abc import Mapping

import pandas as pd


def counted(column: pd.Series) -> dict[str, int]:
    """How often each value occurs, most frequent first, leaving out missing ones."""
    counts = column.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return {str(value): int(count) for value, count in counts.items()}


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def listed(counts: Mapping[str, int], outcome: str = "left out") -> list[str]:
    """A line for each reason."""
    return [f"{count:>7,} {outcome}: {reason}" for reason, count in counts.items()]
