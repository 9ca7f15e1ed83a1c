"""Checks on what a saved file holds. Kernels trust their arrays, so nothing unchecked reaches them.

A file's hash shows only that it is as its writer left it.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tagbridge.text.tagset import TagSet

Value = TypeVar("Value")

# Far above any weight or count, and low enough that sums and products stay finite.
LARGEST = 1e9


class Inconsistent(ValueError):
    """Part of a saved file does not fit the rest."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Inconsistent(fault)


def checked(
    name: str,
    array: NDArray[Any],
    dtype: DTypeLike | type[np.generic],
    shape: Sequence[int | None],
    least: float | None = None,
    most: float | None = None,
) -> NDArray[Any]:
    """The array, if it has this type and shape, in which None is any size, and is within bounds."""
    require(np.issubdtype(array.dtype, dtype), f"{name} is of the wrong type")
    sizes = zip(array.shape, shape, strict=False)
    fits = array.ndim == len(shape) and all(wanted in (None, size) for size, wanted in sizes)
    require(fits, f"{name} has the wrong shape")
    if array.dtype == np.float16 and least is None and most is None:
        # NumPy compares half precision slowly. Only what is not finite has every exponent bit.
        finite = (array.view(np.uint16) & 0x7FFF).max(initial=0) < 0x7C00
        require(finite, f"{name} has a value out of range")
        return array
    if array.dtype.kind == "f":
        least, most = -LARGEST if least is None else least, LARGEST if most is None else most
    if array.size:
        too_low = least is not None and not array.min().item() >= least
        too_high = most is not None and not array.max().item() <= most
        require(not too_low and not too_high, f"{name} has a value out of range")
    return array


def typed(name: str, value: object, kind: type[Value]) -> Value:
    if not isinstance(value, kind):
        raise Inconsistent(f"{name} is of the wrong type")
    return value


def strings(name: str, value: object) -> list[str]:
    return [typed(name, each, str) for each in typed(name, value, list)]


def tag_set(value: object) -> TagSet:
    tags = strings("tags", value)
    require(tags and len(set(tags)) == len(tags), "the tags are missing or repeated")
    require(all(tag and not set(tag) & set("\t\n\0") for tag in tags), "a tag cannot be written")
    return tuple(tags)


def ascending(name: str, keys: NDArray[Any]) -> NDArray[Any]:
    require((keys[1:] > keys[:-1]).all(), f"{name} is out of order")
    return keys


def offsets(name: str, starts: NDArray[Any], total: int) -> NDArray[Any]:
    """Where each run of `total` items starts, then where the last one ends."""
    spans = len(starts) and starts[0] == 0 and starts[-1] == total
    require(spans and (starts[1:] >= starts[:-1]).all(), f"{name} does not span its table")
    return starts
