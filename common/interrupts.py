"""How a command's signal handler asks work that has something to save to stop by itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

_listeners: list[Event] = []


@contextmanager
def deferred() -> Iterator[Event]:
    """An event that is set in place of an interruption."""
    _listeners.append(requested := Event())
    try:
        yield requested
    finally:
        _listeners.remove(requested)


def request_stop() -> bool:
    """Whether any work was there to take the request."""
    for requested in _listeners:
        requested.set()
    return bool(_listeners)
