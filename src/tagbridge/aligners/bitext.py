"""Sentence pairs, and the index that lets every training round be array arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tagbridge.runtime.arrays import Ints, chunks, joined, offsets_of
from tagbridge.runtime.jit import in_place
from tagbridge.runtime.simd import prefetch
from tagbridge.runtime.threads import ordered_map, thread_count
from tagbridge.text.corpus import Corpus

# Time and memory grow with the product of the two lengths.
MAX_SENTENCE_WORDS = 1000
CELLS_PER_CHUNK = 1 << 17
# A block, about a Bible, is as much as the default aligner works on at a time.
CELLS_PER_BLOCK = 40_000_000


@dataclass(frozen=True, eq=False)
class Cells:
    """Each meeting of a source word and a target word is a cell, which names a pair of types.

    Sentence `s` has the cells from `offsets[s]`, a row per source word. The pairs of folded source
    type `e` start at `first_pair[e]`, and a cell holds its pair's number counted from there.
    `pair_target` gives the folded target type of each pair.
    """

    offsets: Ints
    pairs: Ints
    first_pair: Ints
    pair_target: Ints

    @classmethod
    def of(cls, source: Corpus, target: Corpus, alignable: Ints) -> Self:
        first_use = offsets_of(source.counts)
        widths = target.lengths * alignable
        offsets = offsets_of(source.lengths * widths)
        rows = np.empty((source.word_count, 3), np.int64)
        _rows(source.ids, source.offsets, first_use.copy(), offsets, target.offsets, widths, rows)
        cells_by_type = offsets_of(rows[:, 2])[first_use]
        is_small = np.count_nonzero(target.counts) <= 1 << 16
        pairs = np.empty(offsets[-1], np.uint16 if is_small else np.uint32)

        def number(part: tuple[int, int]) -> tuple[Ints, Ints]:
            room = cells_by_type[part[1]] - cells_by_type[part[0]]
            counts, types = np.empty(part[1] - part[0], np.int64), np.empty(room + 1, np.int32)
            number_of = np.full(len(target.counts), -1, np.int32)
            _number_pairs(*part, first_use, rows, target.ids, pairs, counts, types, number_of)
            return counts, types[: counts.sum()]

        found = ordered_map(number, shares(cells_by_type))
        counts, pair_target = joined(found, len(pairs) // 4, np.int64, np.int32)
        return cls(offsets, pairs, offsets_of(counts), pair_target)

    def chunks(self) -> list[tuple[int, int]]:
        """Runs of sentences, each a task for one thread."""
        return chunks(self.offsets, CELLS_PER_CHUNK)


@dataclass(frozen=True, eq=False)
class Bitext:
    """Sentence `s` of `source` translates sentence `s` of `target`."""

    source: Corpus
    target: Corpus

    @classmethod
    def join(cls, parts: Sequence["Bitext"]) -> Self:
        return cls(Corpus.join([b.source for b in parts]), Corpus.join([b.target for b in parts]))

    def __len__(self) -> int:
        return len(self.source)

    @cached_property
    def alignable(self) -> Ints:
        """One for each pair that has words on both sides and is within the limit, else zero."""
        lengths = np.stack([self.source.lengths, self.target.lengths])
        return np.asarray(((lengths > 0) & (lengths <= MAX_SENTENCE_WORDS)).all(axis=0), np.int64)

    def blocks(self) -> list[tuple[int, int]]:
        """Runs of pairs, of about equal size. There is at least one."""
        offsets = offsets_of(self.source.lengths * self.target.lengths * self.alignable)
        cells = int(offsets[-1])
        count = cells // CELLS_PER_BLOCK + 1
        return chunks(offsets, cells // count + 1) or [(0, 0)]

    @cached_property
    def cells(self) -> Cells:
        return Cells.of(self.source.folded, self.target.folded, self.alignable)


def shares(offsets: Ints) -> list[tuple[int, int]]:
    """A few parts for each thread, for work whose result does not depend on how it is cut."""
    return chunks(offsets, max(int(offsets[-1]) // (4 * thread_count()) + 1, CELLS_PER_CHUNK))


@in_place
def _rows(
    types: Ints,
    offsets: Ints,
    places: Ints,
    cells: Ints,
    target_offsets: Ints,
    widths: Ints,
    rows: Ints,
) -> None:
    """For each source word: its first cell, first target word and width. Those of each type go in
    the rows from its place."""
    for s in range(len(widths)):
        for word in range(offsets[s], offsets[s + 1]):
            row = places[types[word]]
            places[types[word]] += 1
            rows[row, 0] = cells[s] + (word - offsets[s]) * widths[s]
            rows[row, 1], rows[row, 2] = target_offsets[s], widths[s]


@in_place
def _number_pairs(
    first_type: int,
    end_type: int,
    first_use: Ints,
    rows: Ints,
    target: Ints,
    pairs: Ints,
    pair_counts: Ints,
    pair_target: Ints,
    number_of: Ints,
) -> None:
    """Fill the rows of some source types, numbering each type's pairs from zero, and count them.

    Taking one source type at a time lets a plain array stand in for a hash table.
    """
    made = 0
    for source_type in range(first_type, end_type):
        first = made
        for row in range(first_use[source_type], first_use[source_type + 1]):
            ahead = min(row + 8, len(rows) - 1)
            prefetch(pairs, rows[ahead, 0])
            prefetch(pairs, rows[ahead, 0] + rows[ahead, 2])
            prefetch(target, rows[ahead, 1])
            prefetch(target, rows[ahead, 1] + rows[ahead, 2])
            cell, word = np.uint64(rows[row, 0]), np.uint64(rows[row, 1])
            for step in range(np.uint64(rows[row, 2])):
                target_type = np.uint32(target[word + step])
                # Branch-free: whether a pair is new is close to a coin toss.
                known = number_of[target_type]
                is_new = known < first
                number = known + (made - known) * is_new
                number_of[target_type] = number
                pair_target[np.uint64(made)] = target_type
                made += is_new
                pairs[cell + step] = number - first
        pair_counts[source_type - first_type] = made - first
