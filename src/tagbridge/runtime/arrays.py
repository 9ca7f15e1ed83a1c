"""Array types, and the few operations on ragged arrays that NumPy lacks."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagbridge.runtime.jit import kernel

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]


def offsets_of(lengths: ArrayLike) -> Ints:
    """Where each run starts, then where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The runs `start, start + 1, ...` of the given lengths, end to end."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def chunks(offsets: Ints, size: int) -> list[tuple[int, int]]:
    """Cut runs into consecutive groups of about `size` items, whatever the thread count."""
    cuts = np.searchsorted(offsets[:-1], np.arange(size, offsets[-1], size)).tolist()
    edges = sorted({0, *cuts, len(offsets) - 1})
    return list(pairwise(edges))


def sum_rows(groups: Ints, rows: Floats, group_count: int) -> Floats:
    """The sum of the rows in each group."""
    sums = np.zeros((group_count, rows.shape[1]))
    _add_to_groups(np.asarray(groups, np.int32), np.ascontiguousarray(rows, np.float32), sums)
    return sums.astype(np.float32)


@kernel
def _add_to_groups(groups: Ints, rows: Floats, sums: Floats) -> None:
    for row, group in enumerate(groups):
        for column in range(rows.shape[1]):
            sums[group, column] += rows[row, column]


def normalized(rows: Floats) -> Floats:
    """Rows scaled to sum to one; an all-zero row stays zero."""
    scaled: Floats = rows / np.maximum(rows.sum(axis=-1, keepdims=True), 1e-30)
    return scaled
