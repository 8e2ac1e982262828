"""What the user sees: progress bars on a terminal, plain lines in a log."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

T = TypeVar("T")
LOG_EVERY_SECONDS = 20

# Of several training processes only the first speaks.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, quiet=os.getenv("RANK", "0") != "0")


_is_muted = ContextVar("is_muted", default=False)


@contextmanager
def muted() -> Iterator[None]:
    """No summaries, for stages that run many times over. Progress still shows."""
    token = _is_muted.set(True)
    try:
        yield
    finally:
        _is_muted.reset(token)


def say(stage: str, message: str) -> None:
    if not _is_muted.get():
        _print(stage, message)


def _print(stage: str, message: str) -> None:
    console.print(f"{stage:<11}", style="bold", end="")
    console.print(message)


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def say_reasons(stage: str, reasons: Mapping[str, int]) -> None:
    for reason, count in reasons.items():
        say(stage, f"{count:>7,} left out: {reason}")


def track(stage: str, items: Iterable[T], total: int, unit: str, done: int = 0) -> Iterator[T]:
    columns = TextColumn(f"{stage:<10}"), BarColumn(), MofNCompleteColumn(), unit, TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(stage, total=total, completed=done)
        logged = time.monotonic()
        for count, item in enumerate(items, done + 1):
            yield item
            bar.advance(task)
            if not console.is_terminal and time.monotonic() - logged > LOG_EVERY_SECONDS:
                _print(stage, f"{count:,} of {total:,} {unit}")
                logged = time.monotonic()
