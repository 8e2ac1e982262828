"""What the library has to tell, through `logging`. The commands decide how it is shown."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
PROGRESS_SECONDS = 20

logger = logging.getLogger("autotuab")
logger.addHandler(logging.NullHandler())
# A command on a terminal puts a progress bar here. It takes the arguments of `progress`.
progress_bar: Callable[..., Iterator[Any]] | None = None
_level = ContextVar("level", default=logging.INFO)


def info(topic: str, *lines: str) -> None:
    for line in lines:
        logger.log(_level.get(), line, extra={"topic": topic})


def warning(topic: str, line: str) -> None:
    logger.warning(line, extra={"topic": topic})


@contextmanager
def muted() -> Iterator[None]:
    """No summaries, for stages that run many times over. Warnings and progress still show."""
    token = _level.set(logging.DEBUG)
    try:
        yield
    finally:
        _level.reset(token)


def progress(topic: str, items: Iterable[T], total: int, unit: str, done: int = 0) -> Iterator[T]:
    if progress_bar:
        yield from progress_bar(topic, items, total, unit, done)
        return
    logged = time.monotonic()
    for count, item in enumerate(items, done + 1):
        yield item
        if time.monotonic() - logged > PROGRESS_SECONDS:
            logger.info(f"{count:,} of {total:,} {unit}", extra={"topic": topic})
            logged = time.monotonic()
