"""Runs of characters as arrays, to cut and rebuild a text without a string for each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import regex

from tagbridge.runtime.arrays import Flags, Hashes, Ints, numbered, offsets_of
from tagbridge.runtime.jit import in_place
from tagbridge.text.spelling import code_points

_LAST_SPACE = 0x3000
_IS_SPACE = np.strings.isspace(np.arange(_LAST_SPACE + 2, dtype=np.uint32).view("<U1"))
_BASIS = np.uint64(0x243F6A8885A308D3)
_PRIME = np.uint64(0xD6E8FEB86659FD93)


@dataclass(frozen=True, eq=False)
class Runs:
    """Run `k` is `characters[starts[k]:ends[k]]`."""

    characters: Ints
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> Self:
        characters, edges = code_points(strings)
        return cls(characters, edges[:-1], edges[1:])

    def between_spaces(self) -> tuple["Runs", Ints]:
        """What `str.split` makes of each run, and where the pieces of each start."""
        edges = np.empty(len(self.characters) + len(self.starts) + 2, np.int64)
        offsets = np.zeros(len(self.starts) + 1, np.int64)
        _between_spaces(self.characters, self.starts, self.ends, _IS_SPACE, edges, offsets)
        starts, ends = (edges[side : 2 * offsets[-1] : 2].copy() for side in (0, 1))
        return Runs(self.characters, starts, ends), offsets

    def sliced(self, part: slice) -> "Runs":
        """Of each run, a prefix `[:n]`, a suffix `[-n:]` or the whole."""
        starts = np.maximum(self.ends + part.start, self.starts) if part.start else self.starts
        ends = np.minimum(self.starts + part.stop, self.ends) if part.stop else self.ends
        return Runs(self.characters, starts, ends)

    def numbered(self) -> tuple[Ints, Ints]:
        """Number the distinct runs in order of first use, by their hashes, and give those uses."""
        return numbered(self.hashes())

    def hashes(self) -> Hashes:
        hashes = np.empty(len(self.starts), np.uint64)
        _hashes(self.characters, self.starts, self.ends, hashes)
        return hashes

    def interned(self) -> tuple[Ints, list[str]]:
        """The same numbers, and the distinct runs as strings."""
        ids, firsts = self.numbered()
        return ids, self.strings(firsts)

    def strings(self, chosen: Ints) -> list[str]:
        text = str(self.gathered(chosen).data, "utf-32-le", "surrogatepass")
        edges = offsets_of(self.ends[chosen] - self.starts[chosen]).tolist()
        return [text[start:end] for start, end in pairwise(edges)]

    def gathered(self, chosen: Ints) -> Ints:
        """The characters of the chosen runs, end to end."""
        gathered = _gathered(self.characters, self.starts, self.ends, chosen)
        gathered.flags.writeable = False  # as from `code_points`, so that kernels compile once
        return gathered

    def classes(self, pattern: regex.Pattern[str]) -> Ints:
        """For each character, the number of the group of `pattern` that matches it, or zero."""
        table = _used(self.characters)
        for point in np.flatnonzero(table).tolist():
            match = pattern.match(chr(point))
            table[point] = (match and match.lastindex) or 0
        return table.take(self.characters)

    def each_character(self) -> tuple[Ints, list[str]]:
        """A number for each character, and the distinct characters."""
        table = _used(self.characters)
        distinct = list(map(chr, np.flatnonzero(table).tolist()))
        return np.cumsum(table, dtype=np.int32).take(self.characters) - 1, distinct


def spell(pieces: Sequence[str], chosen: Ints) -> str:
    """`"".join(pieces[k] for k in chosen)`, for a long text made of few different pieces."""
    return str(spell_in_utf8(pieces, chosen), "utf-8", "surrogatepass")


def spell_in_utf8(pieces: Sequence[str], chosen: Ints) -> memoryview:
    encoded = [piece.encode(errors="surrogatepass") for piece in pieces]
    edges = offsets_of(np.fromiter(map(len, encoded), np.int64, len(encoded)))
    table = np.frombuffer(b"".join(encoded), np.uint8)
    return _gathered(table, edges[:-1], edges[1:], chosen).data


def _gathered(characters: Ints, starts: Ints, ends: Ints, chosen: Ints) -> Ints:
    given = characters, starts, ends, chosen.astype(np.int32, copy=False).ravel()
    gathered = np.empty(_gather(*given, np.empty(0, characters.dtype)), characters.dtype)
    _gather(*given, gathered)
    return gathered


def _used(characters: Ints) -> Ints:
    table = np.zeros(int(characters.max(initial=0)) + 1, np.uint8)
    table[characters] = 1
    return table


@in_place
def _between_spaces(
    characters: Ints, starts: Ints, ends: Ints, is_space: Flags, edges: Ints, offsets: Ints
) -> None:
    found = np.uint64(0)
    for run in range(len(starts)):
        before = True
        for place in range(np.uint64(starts[run]), np.uint64(ends[run])):
            # Branch-free: where a word ends cannot be predicted.
            space = is_space[min(characters[place], np.uint32(_LAST_SPACE + 1))]
            edges[found] = place
            found += np.uint64(space != before)
            before = space
        edges[found] = ends[run]
        found += np.uint64(not before)
        offsets[run + 1] = found >> np.uint64(1)


@in_place
def _hashes(characters: Ints, starts: Ints, ends: Ints, hashes: Hashes) -> None:
    for run in range(len(starts)):
        hashed = _BASIS
        for place in range(np.uint64(starts[run]), np.uint64(ends[run])):
            hashed = (hashed ^ np.uint64(characters[place])) * _PRIME
            hashed ^= hashed >> np.uint64(32)
        hashes[run] = hashed


@in_place
def _gather(characters: Ints, starts: Ints, ends: Ints, chosen: Ints, gathered: Ints) -> np.uint64:
    """Give the length of the chosen runs, and copy them unless `gathered` is empty."""
    done = np.uint64(0)
    for run in chosen:
        start, length = np.uint64(starts[run]), np.uint64(ends[run] - starts[run])
        if len(gathered):
            for step in range(length):
                gathered[done + step] = characters[start + step]
        done += length
    return done
