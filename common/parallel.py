"""Using the machine. Threads suit the work: reading, numpy and soxr release the GIL, and s3fs dislikes a fork."""

import ctypes
import platform
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    """The cores that this process may use: a container's CPU limit, not its node's count."""
    from joblib import cpu_count

    return int(cpu_count())


def keep_freed_memory() -> None:
    """glibc hands large blocks back after each step or recording, and mapping them again takes a sixth of the next."""
    if platform.libc_ver()[0] == "glibc":
        mallopt, trim_threshold, top_pad, mmap_threshold = ctypes.CDLL(None).mallopt, -1, -2, -3
        mallopt(trim_threshold, 2**30)
        mallopt(top_pad, 2**26)
        mallopt(mmap_threshold, 2**30)


def in_threads(work: Callable[[T], R], items: Iterable[T], threads: int, ahead: int | None = None) -> Iterator[R]:
    """Like `map`, and only a little ahead of its consumer, so that memory does not grow with the items."""
    if threads == 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > (ahead or 2 * threads):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
