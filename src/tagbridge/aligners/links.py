"""What every aligner gives: link probabilities."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagbridge.aligners.bitext import Bitext
from tagbridge.runtime.arrays import Flags, Floats, Ints, joined


@dataclass(frozen=True, eq=False)
class Links:
    """Candidate links, ordered by source word and then target word. Unlikely ones are left out.

    `source` and `target` are positions in the bitext's corpora. `forward` sums to at most one
    for each target word, and `reverse` for each source word; the rest is the chance of no link.
    """

    bitext: Bitext
    source: Ints
    target: Ints
    forward: Floats
    reverse: Floats

    @classmethod
    def of(cls, bitext: Bitext, parts: Iterable[Iterable[Ints | Floats]]) -> "Links":
        """From the four columns, a run of links at a time."""
        room = 2 * (bitext.source.word_count + bitext.target.word_count)
        return cls(bitext, *joined(parts, room, np.int32, np.int32, np.float32, np.float32))

    @cached_property
    def probability(self) -> Floats:
        """Both directions' marginals as one."""
        return (self.forward + self.reverse) / 2

    @property
    def agreement(self) -> Floats:
        """The chance that both directions choose the link."""
        return self.forward * self.reverse

    @cached_property
    def type_pairs(self) -> tuple[Ints, Ints, Floats]:
        """The folded source and target types that are linked, and how often each pair is."""
        source, target = self.bitext.source.folded, self.bitext.target.folded
        likely = self.keep(self.agreement > 0.05)
        keys = source.ids[likely.source].astype(np.int64) << 32 | target.ids[likely.target]
        pairs, pair_of = np.unique(keys, return_inverse=True)
        counts = np.bincount(pair_of, likely.agreement).astype(np.float64, copy=False)
        return pairs >> 32, pairs & 0xFFFFFFFF, counts

    @cached_property
    def offsets(self) -> Ints:
        """Where the links of each sentence pair start."""
        return np.searchsorted(self.source, self.bitext.source.offsets.astype(self.source.dtype))

    def within_sentences(self) -> tuple[Ints, Ints]:
        """The two ends of each link, counted from the start of their sentences."""
        source, target = self.bitext.source, self.bitext.target
        sentence = source.sentence_of[self.source]
        return self.source - source.offsets[sentence], self.target - target.offsets[sentence]

    def part(self, first: int, end: int) -> "Links":
        """The links of a run of sentence pairs, as a bitext of its own."""
        source, target = self.bitext.source, self.bitext.target
        rows = slice(self.offsets[first], self.offsets[end])
        return Links(
            Bitext(source.part(first, end), target.part(first, end)),
            self.source[rows] - int(source.offsets[first]),
            self.target[rows] - int(target.offsets[first]),
            self.forward[rows],
            self.reverse[rows],
        )

    def within(self, pairs: Flags) -> "Links":
        """Only the links of some sentence pairs."""
        return self if pairs.all() else self.keep(np.repeat(pairs, np.diff(self.offsets)))

    def keep(self, chosen: Flags) -> "Links":
        if chosen.all():
            return self
        columns, rows = (
            (self.source, self.target, self.forward, self.reverse),
            np.flatnonzero(chosen),
        )
        source, target, forward, reverse = (column.take(rows) for column in columns)
        return Links(self.bitext, source, target, forward, reverse)  # type: ignore[arg-type]
