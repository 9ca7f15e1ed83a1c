"""The one way a function becomes a compiled kernel."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, partial, update_wrapper
from typing import TypeVar, cast

from numba import njit
from numba.core import event, types
from numba.extending import typeof_impl

from tagbridge.runtime.kernel_cache import KernelCache
from tagbridge.runtime.linking import WholeKernelCompiler

Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS = {
    "nogil": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "nsz"},
    # Otherwise a kernel may call one copy of a part when just compiled and another copy when
    # loaded from the cache, and the two round differently.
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


class Kernel:
    """Python calls the `entry`. Another kernel takes in the `part`, which has no machine code."""

    def __init__(self, function: Callable[..., object], allocates: bool) -> None:
        update_wrapper(self, function)
        options = _OPTIONS | {"_nrt": allocates}
        self.entry = njit(pipeline_class=WholeKernelCompiler, **options)(function)
        known = [each for each in function.__globals__.values() if isinstance(each, Kernel)]
        with suppress(RuntimeError):  # neither the install nor the user's cache folder is writable
            self.entry._cache = KernelCache(function, [each.entry._cache for each in known])
        self._compile_part = partial(njit(no_cpython_wrapper=True, **options), function)

    def __call__(self, *arguments: object) -> object:
        return self.entry(*arguments)

    @cached_property
    def part(self) -> object:
        return self._compile_part()


typeof_impl.register(Kernel)(lambda kernel, _: types.Dispatcher(kernel.part))


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL while running.

    It is compiled again when its file changes, or that of a kernel which its file imports.
    """
    return cast(Function, Kernel(function, allocates=True))


def in_place(function: Function) -> Function:
    """Like `kernel`, for one that makes and returns no arrays. It compiles in half the time.

    In either, an array expression such as `rows[k] += 1` takes seconds to compile: write the loop.
    """
    return cast(Function, Kernel(function, allocates=False))


inner = in_place
