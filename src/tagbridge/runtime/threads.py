"""Work on threads whose results never depend on how many there are."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar

from tagbridge.errors import UsageError
from tagbridge.runtime.heap import share_heap

Item = TypeVar("Item")
Result = TypeVar("Result")
Other = TypeVar("Other")

_THREADS: ContextVar[int | None] = ContextVar("threads", default=None)


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _THREADS.get() or cores or 1


@contextmanager
def use_threads(count: int | None) -> Iterator[None]:
    """Run the block on `count` threads; None leaves the count as it is (at first, every core)."""
    if count is not None and count < 1:
        raise UsageError(f"threads must be at least 1, not {count}")
    token = _THREADS.set(count or _THREADS.get())
    try:
        yield
    finally:
        _THREADS.reset(token)


def serial_algebra() -> AbstractContextManager[object]:
    """Keep NumPy's linear algebra on one thread, since its sums depend on how it splits them."""
    from threadpoolctl import threadpool_limits

    limits: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limits


def ordered_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on threads. Results come in order, and only a few are held at a time."""
    threads = thread_count()
    if threads == 1:
        yield from map(function, items)
        return
    share_heap()
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, function, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def run_all(function: Callable[[Item], object], items: Iterable[Item]) -> None:
    """Call a function that writes to its own part of an array, for each item."""
    deque(ordered_map(function, items), maxlen=0)


def both(first: Callable[[], Result], second: Callable[[], Other]) -> tuple[Result, Other]:
    """Run two independent jobs side by side."""
    results = list(ordered_map(lambda job: job(), (first, second)))
    return results[0], results[1]  # type: ignore[return-value]
