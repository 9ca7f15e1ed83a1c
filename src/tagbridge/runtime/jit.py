"""The one way a function becomes a compiled kernel."""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz"}}


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL while running.

    numba watches only a kernel's own file, so a kernel calls no kernel from another file.
    """
    try:
        return cast(Function, njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # neither the install nor the user's cache folder is writable
        return cast(Function, njit(**_OPTIONS)(function))


def inner(function: Function) -> Function:
    """Like `kernel`, for a part of one that makes no arrays and so need not count references."""
    return cast(Function, njit(_nrt=False, forceinline=True, **_OPTIONS)(function))
