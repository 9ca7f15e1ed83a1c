"""What the HMM knows about words: link counts, and the scores that they give to pairs.

A pair's score is how much likelier one word is given the other than by itself. It starts from how
alike the two look, and is refined by the counts of endings, two prefixes and whole words,
each backing off to the one before. A small corpus therefore leans on stems, a large one on words.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagbridge.aligners.bitext import Bitext, group_by
from tagbridge.aligners.cognates import IDENTICAL, pair_likeness
from tagbridge.runtime.arrays import Floats, Ints, chunks, offsets_of
from tagbridge.runtime.jit import kernel
from tagbridge.runtime.threads import run_all
from tagbridge.text.corpus import Corpus, intern

LEVELS = (slice(-3, None), slice(3), slice(5), slice(None))
PAIRS_PER_CHUNK = 1 << 18

_DICE = np.arange(IDENTICAL + 1) / IDENTICAL
_COGNATE_BOOST = np.exp(12 * (np.clip(_DICE, 0.25, 0.85) - 0.25)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Folded words, and how often training saw each."""

    words: list[str]
    uses: Ints

    @classmethod
    def of(cls, corpus: Corpus) -> "Vocabulary":
        return cls(corpus.folded.vocabulary, corpus.folded.counts)

    def extended(self, corpus: Corpus) -> tuple["Vocabulary", Ints]:
        """The same with the corpus's new words at the end, and the number of each of its types."""
        if corpus.folded.vocabulary is self.words:
            return self, np.arange(len(self.words), dtype=np.int32)
        numbers, words = intern([*self.words, *corpus.folded.vocabulary])
        uses = np.pad(self.uses, (0, len(words) - len(self.words)))
        return Vocabulary(words, uses), numbers[len(self.words) :]

    @cached_property
    def stems(self) -> list[Ints]:
        return [intern([word[level] for word in self.words])[0] for level in LEVELS]

    @cached_property
    def rarities(self) -> list[Floats]:
        """One over the relative frequency of each word's stem."""
        total = max(int(self.uses.sum()), 1)
        return [total / np.maximum(np.bincount(stem, self.uses), 1)[stem] for stem in self.stems]


class LinkCounts(NamedTuple):
    """Expected links between words, ordered by source word.

    `own` is the part of a count that one typical use adds. It is taken off when that pair is
    scored, so that two rare words do not confirm each other by their single meeting.
    """

    source: Ints
    target: Ints
    count: Floats  # type: ignore[assignment]
    own: Floats

    @classmethod
    def none(cls) -> "LinkCounts":
        return cls(*np.zeros((2, 0), np.int32), *np.zeros((2, 0), np.float32))


class PairScorer:
    """Scores the pairs of one bitext, which may hold words that training never saw."""

    def __init__(self, bitext: Bitext, source: Vocabulary, target: Vocabulary) -> None:
        self.cells = bitext.cells
        self.source, self.source_numbers = source.extended(bitext.source)
        self.target, self.target_numbers = target.extended(bitext.target)
        words = bitext.source.folded.vocabulary, bitext.target.folded.vocabulary
        self.likeness = pair_likeness(self.cells, *words)
        self.scores = np.empty((len(self.likeness), 2), np.float32)

    def score(self, counts: LinkCounts, backoff: float) -> Floats:
        """The forward and reverse score of each pair. `backoff` is a prior's weight in links."""
        rows = offsets_of(np.bincount(counts.source, minlength=len(self.source.words)))
        for level in range(len(LEVELS)):
            self._refine(level, counts, rows, backoff)
        return self.scores

    def _refine(self, level: int, counts: LinkCounts, rows: Ints, backoff: float) -> None:
        source = _level(self.source, level, counts.source, counts.count, backoff)
        target = _level(self.target, level, counts.target, counts.count, backoff)
        members = offsets_of(np.bincount(source.stem))
        order = group_by(source.stem, members)
        pairs = np.zeros((len(self.source.words), 2), np.int64)
        pairs[self.source_numbers, 0] = self.cells.first_pair[:-1]
        pairs[self.source_numbers, 1] = self.cells.first_pair[1:]
        work = offsets_of(np.diff(pairs)[order, 0])[members]
        words = (members, order, source, target, self.target_numbers, rows, counts)
        scored = (pairs, self.cells.pair_target, self.likeness, level == 0, backoff, self.scores)
        arguments = (*words, *scored)
        run_all(lambda part: _refine(part[0], part[1], *arguments), chunks(work, PAIRS_PER_CHUNK))


class _Level(NamedTuple):
    """For each word: its stem; the stem's rarity, and its links plus the prior's weight."""

    stem: Ints
    figures: Floats


def _level(words: Vocabulary, level: int, linked: Ints, count: Floats, backoff: float) -> _Level:
    stem = words.stems[level]
    links = np.bincount(stem, np.bincount(linked, count, len(stem)))[stem]
    return _Level(stem, np.stack([words.rarities[level], links + backoff], 1).astype(np.float32))


@kernel
def _refine(
    first_stem: int,
    end_stem: int,
    members: Ints,
    order: Ints,
    source: _Level,
    target: _Level,
    target_numbers: Ints,
    rows: Ints,
    counts: LinkCounts,
    pairs: Ints,
    pair_target: Ints,
    likeness: Ints,
    is_first: bool,
    backoff: float,
    scores: Floats,
) -> None:
    """Back one level's counts off to the scores so far, for the words of some source stems."""
    prior = np.float32(backoff)
    links, own = np.zeros(len(target.stem), np.float32), np.zeros(len(target.stem), np.float32)
    for stem in range(first_stem, end_stem):
        words = order[members[stem] : members[stem + 1]]
        for word in words:
            for entry in range(rows[word], rows[word + 1]):
                links[target.stem[counts.target[entry]]] += counts.count[entry]
        for word in words:
            for entry in range(rows[word], rows[word + 1]):
                own[counts.target[entry]] = counts.own[entry]
            rarity, total = source.figures[word, 0], source.figures[word, 1]
            for pair in range(pairs[word, 0], pairs[word, 1]):
                other = target_numbers[pair_target[pair]]
                if is_first:
                    forward = reverse = _COGNATE_BOOST[likeness[pair]]
                else:
                    forward, reverse = scores[pair, 0], scores[pair, 1]
                others = max(links[target.stem[other]] - own[other], np.float32(0))
                forward = others * target.figures[other, 0] + prior * forward
                reverse = others * rarity + prior * reverse
                scores[pair, 0] = forward / (total - own[other])
                scores[pair, 1] = reverse / (target.figures[other, 1] - own[other])
            for entry in range(rows[word], rows[word + 1]):
                own[counts.target[entry]] = 0
        for word in words:
            for entry in range(rows[word], rows[word + 1]):
                links[target.stem[counts.target[entry]]] = 0
