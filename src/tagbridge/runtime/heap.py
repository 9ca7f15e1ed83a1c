"""Keep glibc from holding on to freed memory. With any other allocator, nothing happens."""

import ctypes
import sys
from functools import cache

_M_ARENA_MAX = -8


def trim_heap() -> None:
    """glibc keeps what smaller arrays have freed, but takes new memory for each large one."""
    _call("malloc_trim", 0)


@cache
def share_heap() -> None:
    """Each thread would keep a heap of its own, which `trim_heap` cannot shrink. Ours allocate
    only while they hold the GIL, so they gain nothing by that."""
    _call("mallopt", _M_ARENA_MAX, 1)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(_own_process(), name, None)):
        function(*arguments)


@cache
def _own_process() -> ctypes.CDLL:
    return ctypes.CDLL(None)
