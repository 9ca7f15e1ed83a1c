"""Sentence pairs, and the index that lets every training round be array arithmetic."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagbridge.runtime.arrays import Ints, chunks, offsets_of
from tagbridge.runtime.jit import kernel
from tagbridge.runtime.threads import ordered_map
from tagbridge.text.corpus import Corpus

# Time and memory grow with the product of the two lengths.
MAX_SENTENCE_WORDS = 1000
CELLS_PER_CHUNK = 1 << 18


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

    def chunks(self) -> list[tuple[int, int]]:
        """Runs of sentences, each a task for one thread."""
        return chunks(self.offsets, CELLS_PER_CHUNK)


@dataclass(frozen=True, eq=False)
class Bitext:
    """Sentence `s` of `source` translates sentence `s` of `target`."""

    source: Corpus
    target: Corpus

    def __len__(self) -> int:
        return len(self.source)

    @cached_property
    def alignable(self) -> Ints:
        """One for each pair that has words on both sides and is within the limit, else zero."""
        lengths = np.stack([self.source.lengths, self.target.lengths])
        return np.asarray(((lengths > 0) & (lengths <= MAX_SENTENCE_WORDS)).all(axis=0), np.int64)

    @cached_property
    def cells(self) -> Cells:
        source, target = self.source.folded, self.target.folded
        widths = target.lengths * self.alignable
        offsets = offsets_of(source.lengths * widths)
        row_widths = widths[source.sentence_of]
        uses = group_by(source.ids, offsets_of(source.counts))
        rows = (offsets_of(row_widths), target.offsets[source.sentence_of], target.ids)
        words = (uses, offsets_of(source.counts), len(target.vocabulary))
        cells_by_type = offsets_of(np.bincount(source.ids, row_widths, len(source.vocabulary)))
        parts = chunks(cells_by_type, 4 * CELLS_PER_CHUNK)
        pairs = np.empty(offsets[-1], np.int32)
        arguments = (*words, *rows, pairs)
        found = list(ordered_map(lambda part: _number_pairs(part[0], part[1], *arguments), parts))
        first_pair = offsets_of(np.concatenate([np.zeros(0, np.int64), *(n for n, _ in found)]))
        pair_target = np.concatenate([np.zeros(0, np.int32), *(types for _, types in found)])
        return Cells(offsets, pairs, first_pair, pair_target)


@kernel
def group_by(keys: Ints, starts: Ints) -> Ints:
    """A stable argsort by counting, given where each key's run starts."""
    places = starts.copy()
    order = np.empty(len(keys), np.int32)
    for index, key in enumerate(keys):
        order[places[key]] = index
        places[key] += 1
    return order


@kernel
def _number_pairs(
    first_type: int,
    end_type: int,
    uses: Ints,
    first_use: Ints,
    target_types: int,
    row_offsets: Ints,
    row_target: Ints,
    target: Ints,
    pairs: Ints,
) -> tuple[Ints, Ints]:
    """Fill the rows of some source types, numbering each type's pairs from zero.

    Taking one source type at a time lets a plain array stand in for a hash table.
    """
    room = 0
    for word in uses[first_use[first_type] : first_use[end_type]]:
        room += row_offsets[word + 1] - row_offsets[word]
    pair_target = np.empty(room + 1, np.int32)
    pair_counts = np.empty(end_type - first_type, np.int64)
    number_of = np.full(target_types, -1, np.int32)
    made = 0
    for source_type in range(first_type, end_type):
        first = made
        for word in uses[first_use[source_type] : first_use[source_type + 1]]:
            shift = row_target[word] - row_offsets[word]
            for cell in range(row_offsets[word], row_offsets[word + 1]):
                target_type = target[cell + shift]
                # Branch-free: whether a pair is new is close to a coin toss.
                is_new = number_of[target_type] < first
                number = made if is_new else number_of[target_type]
                number_of[target_type] = number
                pair_target[made] = target_type
                made += is_new
                pairs[cell] = number - first
        pair_counts[source_type - first_type] = made - first
    return pair_counts, pair_target[:made].copy()
