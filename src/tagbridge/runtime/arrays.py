"""Array types, and the few operations on ragged arrays that NumPy lacks."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagbridge.runtime.jit import inner, kernel

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def offsets_of(lengths: ArrayLike) -> Ints:
    """Where each run starts, then where the last one ends."""
    lengths = np.asarray(lengths)
    offsets = np.zeros(len(lengths) + 1, np.int64)
    offsets[1:] = lengths
    return np.cumsum(offsets, out=offsets)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The runs `start, start + 1, ...` of the given lengths, end to end."""
    found = np.empty(int(lengths.sum()), np.int64)
    _count_up(*(np.ascontiguousarray(each, np.int64) for each in (starts, lengths)), found)
    return found


@kernel
def _count_up(starts: Ints, lengths: Ints, found: Ints) -> None:
    done = 0
    for run in range(len(starts)):
        for step in range(lengths[run]):
            found[done + step] = starts[run] + step
        done += lengths[run]


def numbered(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys in order of first use, and give those first uses."""
    ids, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
    count = _number(keys.astype(np.uint64, copy=False), ids, firsts)
    return ids, firsts[:count].copy()


@inner
def _slot(key: np.uint64, slots: Ints, known: Hashes) -> np.uint64:
    last = np.uint64(len(slots) - 1)
    slot = ((key ^ (key >> np.uint64(32))) * _GOLDEN >> np.uint64(32)) & last
    while slots[slot] and known[slots[slot]] != key:
        slot = (slot + np.uint64(1)) & last
    return slot


@kernel
def _number(keys: Hashes, ids: Ints, firsts: Ints) -> int:
    """The hash table grows with the distinct keys, so that it stays in the cache if they are few."""
    known = np.empty(len(keys) + 1, np.uint64)
    done, count, size = 0, 0, 1 << 12
    while done < len(keys):
        slots = np.zeros(size, np.uint32)
        for number in range(1, count + 1):
            slots[_slot(known[number], slots, known)] = number
        while done < len(keys) and 3 * count < size:
            slot = _slot(keys[done], slots, known)
            if not slots[slot]:
                firsts[count] = done
                count += 1
                slots[slot], known[count] = count, keys[done]
            ids[done] = slots[slot] - 1
            done += 1
        size *= 4
    return count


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
