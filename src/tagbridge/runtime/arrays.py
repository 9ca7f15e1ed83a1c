"""Array types, and the few operations on ragged arrays that NumPy lacks."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from tagbridge.runtime.jit import in_place
from tagbridge.runtime.simd import prefetch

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
    _count_up(
        np.ascontiguousarray(starts, np.int64), np.ascontiguousarray(lengths, np.int64), found
    )
    return found


@in_place
def _count_up(starts: Ints, lengths: Ints, found: Ints) -> None:
    done = 0
    for run in range(len(starts)):
        for step in range(lengths[run]):
            found[done + step] = starts[run] + step
        done += lengths[run]


def numbered(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys in order of first use, and give those first uses."""
    table = Numbering(keys)
    return table.numbers, table.firsts


class Numbering:
    """A hash table. `numbers` has each key's number, and `firsts` each number's first use."""

    def __init__(self, keys: Ints) -> None:
        hashes = _as_hashes(keys)
        self.numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
        self.keys, done, size = hashes[:0], 0, 1 << 12
        # The table grows with the distinct keys, so that it stays in the cache if they are few.
        while True:
            self._table = np.zeros(size, np.uint32), np.empty(size // 2 + 1, np.uint64)
            count = len(self.keys)
            unused = np.empty(count, np.int32), np.empty(count, np.int64)
            _look_up(self.keys, 0, 0, *self._table, *unused)
            done, count = _look_up(hashes, done, count, *self._table, self.numbers, firsts)
            self.keys = self._table[1][1 : count + 1]
            if done == len(keys):
                break
            size *= 4
        self.firsts = firsts[:count].copy()

    def find(self, keys: Ints) -> Ints:
        """One more than each key's number, or zero for a key that was not given."""
        found = np.empty(keys.size, np.int32)
        _look_up(_as_hashes(keys.ravel()), 0, 0, *self._table, found, self.firsts[:0])
        return found.reshape(keys.shape)


def _as_hashes(keys: Ints) -> Hashes:
    return np.require(keys, np.uint64, ["C", "W"])


@in_place
def _home(key: np.uint64, slots: Ints) -> np.uint64:
    return ((key ^ (key >> np.uint64(32))) * _GOLDEN >> np.uint64(32)) & np.uint64(len(slots) - 1)


@in_place
def _look_up(
    keys: Hashes, first: int, count: int, slots: Ints, known: Hashes, numbers: Ints, firsts: Ints
) -> tuple[int, int]:
    """Number the keys from place `first` until the table, which holds `count`, is full, and give
    the place and count reached. If `firsts` is empty, only find them, counting from one."""
    adds = len(firsts) > 0
    for place in range(first, len(keys)):
        if place + 32 < len(keys):
            prefetch(slots, _home(keys[place + 32], slots))
            prefetch(known, slots[_home(keys[place + 16], slots)])
        key = keys[place]
        slot = _home(key, slots)
        while slots[slot] and known[slots[slot]] != key:
            slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
        if adds and not slots[slot]:
            if count + 1 == len(known):
                return place, count
            firsts[count] = place
            count += 1
            slots[slot], known[count] = count, key
        numbers[place] = slots[slot] - adds
    return len(keys), count


def find_sorted(keys: Hashes, wanted: Hashes) -> Ints:
    """The place of each wanted key among sorted `keys`, counted from one; zero if it is absent."""
    places = np.searchsorted(keys, wanted)
    is_present = (np.append(keys, np.uint64(0))[places] == wanted) & (wanted != 0)
    return np.where(is_present, places + 1, 0)


def chunks(offsets: Ints, size: int) -> list[tuple[int, int]]:
    """Cut runs into consecutive groups of about `size` items, whatever the thread count."""
    cuts = np.searchsorted(offsets[:-1], np.arange(size, offsets[-1], size)).tolist()
    edges = sorted({0, *cuts, len(offsets) - 1})
    return list(pairwise(edges))


def joined(
    parts: Iterable[Iterable[NDArray[Any]]], room: int, *dtypes: DTypeLike
) -> list[NDArray[Any]]:
    """Columns end to end, from parts that have a piece of each and are let go once copied.

    `room` is a generous guess at their length: what is never written takes no memory.
    """
    columns, sizes = [np.empty(room, dtype) for dtype in dtypes], [0] * len(dtypes)
    for part in parts:
        for k, piece in enumerate(part):
            start, sizes[k] = sizes[k], sizes[k] + len(piece)
            if sizes[k] > len(columns[k]):
                larger = np.empty(2 * sizes[k], dtypes[k])
                larger[:start] = columns[k][:start]
                columns[k] = larger
            columns[k][start : sizes[k]] = piece
    for column, size in zip(columns, sizes, strict=True):
        column.resize(size, refcheck=False)
    return columns


def sum_rows(groups: Ints, rows: Floats, group_count: int) -> Floats:
    """The sum of the rows in each group."""
    sums = np.zeros((group_count, rows.shape[1]))
    _add_to_groups(np.asarray(groups, np.int32), np.ascontiguousarray(rows, np.float32), sums)
    return sums.astype(np.float32)


@in_place
def _add_to_groups(groups: Ints, rows: Floats, sums: Floats) -> None:
    for row in range(len(groups)):
        group = groups[row]
        for column in range(rows.shape[1]):
            sums[group, column] += rows[row, column]


def normalized(rows: Floats) -> Floats:
    """Rows scaled to sum to one; an all-zero row stays zero."""
    scaled: Floats = rows / np.maximum(rows.sum(axis=-1, keepdims=True), 1e-30)
    return scaled


def unit_rows(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-20)
    return scaled
