"""Using the machine: its cores, by threads or processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from typing import TypeVar

from common.errors import PassingError

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    """The cores that this process may use: a container's CPU limit, not its node's count."""
    from joblib import cpu_count

    return int(cpu_count())


def in_threads(work: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """Like `map`. It suits reading, numpy and soxr, which release the GIL."""
    return _in_order(ThreadPoolExecutor(threads), work, items, threads) if threads > 1 else map(work, items)


def in_processes(work: Callable[[T], R], items: Iterable[T], processes: int, setup: Callable[[], None]) -> Iterator[R]:
    """Like `map`. They are spawned, which takes about a second, because s3fs does not survive a fork."""
    if processes <= 1:
        return map(work, items)
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_worker, (setup,))
    return _in_order(pool, work, items, processes)


def _start_worker(setup: Callable[[], None]) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C reaches every worker, and each would print a traceback.
    setup()


def _in_order(pool: Executor, work: Callable[[T], R], items: Iterable[T], workers: int) -> Iterator[R]:
    """Only a little ahead of its consumer, so that memory does not grow with the items."""
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        raise PassingError("A worker process was killed, perhaps for want of memory. Run again to continue.") from None
    finally:
        pool.shutdown(wait=not pending, cancel_futures=True)
