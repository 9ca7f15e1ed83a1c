"""Array types, and the few operations on ragged arrays that NumPy lacks."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagbridge.runtime.jit import inner, kernel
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


@kernel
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
        self.numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
        self._slots, self._known = _number(_as_hashes(keys), self.numbers, firsts)
        self.keys = self._known[1:]
        self.firsts = firsts[: len(self.keys)].copy()

    def find(self, keys: Ints) -> Ints:
        """One more than each key's number, or zero for a key that was not given."""
        return _find(_as_hashes(keys.ravel()), self._slots, self._known).reshape(keys.shape)


def _as_hashes(keys: Ints) -> Hashes:
    return np.require(keys, np.uint64, ["C", "W"])


@inner
def _home(key: np.uint64, slots: Ints) -> np.uint64:
    return ((key ^ (key >> np.uint64(32))) * _GOLDEN >> np.uint64(32)) & np.uint64(len(slots) - 1)


@inner
def _slot(keys: Hashes, place: int, slots: Ints, known: Hashes) -> np.uint64:
    """Where a key is, or else the empty slot where it belongs. Later keys are fetched meanwhile."""
    if place + 32 < len(keys):
        prefetch(slots, _home(keys[place + 32], slots))
        prefetch(known, slots[_home(keys[place + 16], slots)])
    slot = _home(keys[place], slots)
    while slots[slot] and known[slots[slot]] != keys[place]:
        slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
    return slot


@kernel
def _number(keys: Hashes, numbers: Ints, firsts: Ints) -> tuple[Ints, Hashes]:
    """The table grows with the distinct keys, so that it stays in the cache if they are few."""
    known = np.zeros(1, np.uint64)
    done, count, size = 0, 0, 1 << 12
    while True:
        slots, earlier = np.zeros(size, np.uint32), known[: count + 1]
        known = np.empty(size // 2 + 1, np.uint64)
        for number in range(count + 1):
            known[number] = earlier[number]
            slots[_slot(earlier, number, slots, known)] |= number
        while done < len(keys) and 2 * count < size:
            slot = _slot(keys, done, slots, known)
            if not slots[slot]:
                firsts[count] = done
                count += 1
                slots[slot], known[count] = count, keys[done]
            numbers[done] = slots[slot] - 1
            done += 1
        if done == len(keys):
            return slots, known[: count + 1]
        size *= 4


@kernel
def _find(keys: Hashes, slots: Ints, known: Hashes) -> Ints:
    found = np.empty(len(keys), np.int32)
    for place in range(len(keys)):
        found[place] = slots[_slot(keys, place, slots, known)]
    return found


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


def unit_rows(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-20)
    return scaled
