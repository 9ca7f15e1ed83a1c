"""numba's disk cache, without the quarter of a second that it spends on preparing to compile.

What is damaged is compiled again, and what cannot be written is done without. This builds on
private parts of numba.
"""

import pickle
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from llvmlite.binding import add_symbol
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import _nrt_python

_CHECKSUM_BYTES = 4


@cache
def _expose_allocator() -> None:
    """numba's own way to do this runs the compiler, which then holds 20 MB."""
    for name, address in _nrt_python.c_helpers.items():
        add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


class KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Any, parts: Iterable[object] = ()) -> None:
        """`parts` are the caches of the kernels that it may call."""
        super().__init__(function)
        others = {each.stamp for each in parts if isinstance(each, KernelCache)}
        self.stamp: str = repr(self._impl.locator.get_source_stamp())
        stamp = sorted({self.stamp, *others})
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first import all that it can compile. Finished code needs only the allocator.
        _expose_allocator()
        return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            self._save_overload(sig, data)


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """numba would run whatever machine code it finds. Here each file ends in a checksum, which
    also covers the versions of numba and of the kernel's source."""

    def save(self, key: Any, data: Any) -> None:
        super().save(key, (key, data))

    def load(self, key: Any) -> Any:
        # Two processes that compile at once can give one file's name to different signatures.
        found = super().load(key)
        return found[1] if found and found[0] == key else None

    def _load_index(self) -> Any:
        return self._load_data(self._index_name) or {}

    def _save_index(self, overloads: Any) -> None:
        self._save_data(self._index_name, overloads)

    def _load_data(self, name: str) -> Any:
        with suppress(OSError, ImportError, AttributeError):  # or it names a type that has moved
            whole = Path(self._data_path(name)).read_bytes()
            content = whole[:-_CHECKSUM_BYTES]
            if whole[-_CHECKSUM_BYTES:] == self._checksum(content):
                return pickle.loads(content)  # numba's own format, from numba's own folder
        return None

    def _save_data(self, name: str, data: Any) -> None:
        content = self._dump(data)
        with self._open_for_write(self._data_path(name)) as stream:
            stream.write(content + self._checksum(content))

    def _checksum(self, content: bytes) -> bytes:
        versions = zlib.crc32(repr((self._version, self._source_stamp)).encode())
        return zlib.crc32(content, versions).to_bytes(_CHECKSUM_BYTES)
