"""The one way a function becomes a compiled kernel."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar, cast

from numba import njit
from numba.core import event

from tagbridge.runtime.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "nsz"},
    # Otherwise a kernel calls one copy of another when just compiled and another copy when loaded
    # from the cache, and the two round differently.
    "forceinline": True,
}


COMPILING = "Compiling for this computer. This makes a first run slow; later runs reuse the result."


@cache
def _announce_once() -> None:
    logging.getLogger(__name__).info(COMPILING)


class _Announcer(event.Listener):  # type: ignore[misc]
    """numba tells its listeners only of what it did not find in its cache."""

    def on_start(self, _: object) -> None:
        _announce_once()

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _Announcer())


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL while running.

    numba watches only a kernel's own file, so a kernel calls no kernel from another file.
    """
    compiled = njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # neither the install nor the user's cache folder is writable
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def inner(function: Function) -> Function:
    """Like `kernel`, for a part of one that makes no arrays and so need not count references."""
    return cast(Function, njit(_nrt=False, **_OPTIONS)(function))
