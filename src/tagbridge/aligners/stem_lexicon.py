"""Which stems translate which, as evidence of which sentences do."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tagbridge.aligners.bead_kernels import Translations
from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.hmm import HmmAligner
from tagbridge.runtime.arrays import Floats, Ints, numbered, offsets_of, ranges
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import romanized
from tagbridge.text.runs import Runs

STEM_LETTERS = 5
# The chance that a stem which both sides have translates itself, and that guess's weight in uses.
SAME_STEM, PRIOR_USES = 0.6, 1.0
MOST_EXPLAINED = 0.9
LEAST_SHARE = 0.02
# A pair of stems gives an anchor for each meeting of their uses, so only the rarest are taken.
MEETINGS_PER_SENTENCE, MOST_MEETINGS, ANCHOR_SHARE = 5, 400, 0.3


class Stems(NamedTuple):
    """A text as stems, the stem of each of its folded types, and the uses of each stem."""

    words: Ints
    offsets: Ints
    of_type: Ints
    uses: Ints


def shared_stems(source: Corpus, target: Corpus) -> tuple[Stems, Stems]:
    """Romanised and numbered alike on both sides, so that names and numbers match."""
    sides = source.folded, target.folded
    letters, edges = romanized([*sides[0].vocabulary, *sides[1].vocabulary])
    hashes = Runs(letters, edges[:-1], edges[1:]).sliced(slice(STEM_LETTERS)).hashes()
    numbers, firsts = numbered(hashes)
    ours, theirs = (
        Stems(stem[text.ids], text.offsets, stem, np.bincount(stem[text.ids], None, len(firsts)))
        for text, stem in zip(sides, np.split(numbers, [len(sides[0].vocabulary)]), strict=True)
    )
    return ours, theirs


@dataclass(frozen=True, eq=False)
class StemLexicon:
    """Entry `k` has a stem of each side, `pairs[:, k]`, and `shares[:, k]` of their uses."""

    sides: tuple[Stems, Stems]
    pairs: Ints
    shares: Floats

    @classmethod
    def of(cls, sides: tuple[Stems, Stems], bitext: Bitext | None = None) -> Self:
        """From the stems that both sides have, and from the links within some sentence pairs."""
        uses = np.stack([side.uses for side in sides])
        size, same = uses.shape[1], np.flatnonzero(uses.min(axis=0))
        keys, links, seen = np.zeros(0, np.int64), np.zeros(0), np.zeros(uses.shape)
        if bitext:
            counts = HmmAligner.fit(bitext).counts
            ours, theirs = sides[0].of_type[counts.source], sides[1].of_type[counts.target]
            keys, links = ours.astype(np.int64) * size + theirs, counts.count.astype(np.float64)
            for row, text in enumerate((bitext.source, bitext.target)):
                seen[row] = np.bincount(sides[row].of_type, text.folded.counts, size)
        keys = np.append(same * size + same, keys)
        entry, firsts = numbered(keys)
        pairs = np.stack(np.divmod(keys[firsts], size))
        # One link is taken off, so that a wrong pair of sentences cannot confirm itself.
        others = np.maximum(np.bincount(entry[len(same) :], links, len(firsts)) - 1, 0)
        shares = np.stack([others, others]).astype(np.float64)
        shares[:, : len(same)] += PRIOR_USES * SAME_STEM * uses[:, same].min(axis=0) / uses[:, same]
        shares /= np.maximum(np.take_along_axis(seen, pairs, 1) - 1, 0) + PRIOR_USES
        kept = shares.max(axis=0, initial=0) > LEAST_SHARE
        return cls(sides, pairs[:, kept], shares[:, kept])

    def translations(self, given: int) -> Translations:
        """Of the source's stems if `given` is 0, or of the target's if it is 1."""
        uses = self.sides[given].uses
        kept = np.flatnonzero(self.shares[1 - given] > LEAST_SHARE)
        kept = kept[np.argsort(self.pairs[given, kept], kind="stable")]
        ours, theirs = self.pairs[given, kept], self.pairs[1 - given, kept]
        shares = self.shares[1 - given, kept]
        explained = np.bincount(theirs, shares, len(uses)).astype(np.float64)
        return Translations(
            offsets_of(np.bincount(ours, minlength=len(uses))),
            theirs,
            shares * uses.sum() / np.maximum(uses[ours], 1),
            1 - np.minimum(explained, MOST_EXPLAINED),
        )

    def anchors(self, passages: tuple[Ints, Ints]) -> Ints:
        """The longest chain of sentence pairs, in order on both sides, that share a rare entry.

        `passages` has a number for each sentence, which must be its partner's too.
        """
        source, target = self.sides
        pairs = self.pairs[:, self.shares.min(axis=0, initial=1) >= ANCHOR_SHARE]
        meetings = source.uses[pairs[0]] * target.uses[pairs[1]]
        rarest = np.argsort(meetings, kind="stable")[: np.sum(meetings <= MOST_MEETINGS)]
        rarest = rarest[np.cumsum(meetings[rarest]) <= MEETINGS_PER_SENTENCE * len(passages[0])]
        (first, second), meetings = pairs[:, rarest], meetings[rarest]
        entry = np.repeat(np.arange(len(rarest)), meetings)
        nth = np.divmod(ranges(np.zeros_like(meetings), meetings), target.uses[second[entry]])
        ours = _sentences(source, first[entry], nth[0])
        theirs = _sentences(target, second[entry], nth[1])
        points = np.column_stack([ours, theirs])[passages[0][ours] == passages[1][theirs]]
        points = points[np.lexsort((-points[:, 1], points[:, 0]))]
        chain: Ints = points[longest_rise(points[:, 1].tolist())]
        return chain


def _sentences(side: Stems, stems: Ints, nth: Ints) -> Ints:
    """The sentence that has the `nth` use of each stem."""
    is_wanted = np.bincount(stems, minlength=len(side.uses)) > 0
    words = np.flatnonzero(is_wanted[side.words])
    words = words[np.argsort(side.words[words], kind="stable")]
    chosen = words[offsets_of(side.uses * is_wanted)[stems] + nth]
    sentences: Ints = np.searchsorted(side.offsets, chosen, "right") - 1
    return sentences


def longest_rise(values: list[int]) -> list[int]:
    """The places of a longest strictly increasing subsequence."""
    tails: list[int] = []
    lengths = []
    for value in values:
        length = bisect_left(tails, value)
        tails[length : length + 1] = [value]
        lengths.append(length)
    places: list[int] = []
    for place in reversed(range(len(values))):
        if lengths[place] == len(tails) - len(places) - 1:
            places.append(place)
    return places[::-1]
