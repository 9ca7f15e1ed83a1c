"""What the HMM knows about words: link counts, and the scores that they give to pairs.

A pair's score is how much likelier one word is given the other than by itself. It starts from how
alike the two look, and is refined by the counts of endings, two prefixes and whole words,
each backing off to the one before. A small corpus therefore leans on stems, a large one on words.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagbridge.aligners.bitext import Bitext, Cells, shares
from tagbridge.aligners.cognates import IDENTICAL, signatures
from tagbridge.runtime.arrays import Floats, Hashes, Ints, offsets_of, sum_rows
from tagbridge.runtime.jit import in_place
from tagbridge.runtime.threads import run_all
from tagbridge.text.corpus import Corpus, intern
from tagbridge.text.runs import Runs

LEVELS = (slice(-3, None), slice(3), slice(5), slice(None))

_DICE = np.arange(IDENTICAL + 1) / IDENTICAL
_COGNATE_BOOST = np.exp(12 * (np.clip(_DICE, 0.25, 0.85) - 0.25)).astype(np.float32)
# Before any link is counted, a pair's two scores follow from its likeness.
FIRST_SCORES = np.column_stack([_COGNATE_BOOST, _COGNATE_BOOST])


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
    def by_use(self) -> Ints:
        """The words, commonest first."""
        return np.argsort(-self.uses, kind="stable")

    @cached_property
    def stems(self) -> list[Ints]:
        spellings = Runs.of(self.words)
        return [spellings.sliced(level).numbered()[0] for level in LEVELS]

    @cached_property
    def stem_groups(self) -> list[tuple[Ints, Ints]]:
        """For each level, the words in order of stem, and where each stem's words start."""
        return [
            (np.argsort(stem, kind="stable").astype(np.int32), offsets_of(np.bincount(stem)))
            for stem in self.stems
        ]

    @cached_property
    def signatures(self) -> Hashes:
        return signatures(self.words)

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

    @classmethod
    def of(cls, cells: Cells, sums: Floats, least: float) -> "LinkCounts":
        """From each pair's sum of links, if over `least`, and of their squares."""
        size = int(np.count_nonzero(sums[:, 0] > np.float32(least)))
        found = cls._room(size + 1)
        _collect(cells.first_pair, cells.pair_target, sums, np.float32(least), found)
        return found._first(size)

    @classmethod
    def _room(cls, size: int) -> "LinkCounts":
        return cls._make(np.empty(size, column.dtype) for column in cls.none())

    def _first(self, size: int) -> "LinkCounts":
        return LinkCounts(
            self.source[:size], self.target[:size], self.count[:size], self.own[:size]
        )

    @classmethod
    def total(cls, parts: Iterable["LinkCounts"]) -> "LinkCounts":
        held: list[LinkCounts] = []
        for part in parts:
            held.append(part)
            # Merging only equals keeps both the time and the memory small.
            while len(held) > 1 and 2 * len(held[-1].count) >= len(held[-2].count):
                held.append(held.pop(-2).plus(held.pop()))
        while len(held) > 1:
            held.append(held.pop(-2).plus(held.pop()))
        return held[0]

    def plus(self, other: "LinkCounts") -> "LinkCounts":
        types = 1 + max(int(each.target.max(initial=0)) for each in (self, other))
        merged = self._room(len(self.count) + len(other.count))
        return merged._first(_merge(self, other, np.full(types, -1), merged))


class PairScorer:
    """Scores the pairs of a bitext or its blocks, which may hold words that training never saw."""

    def __init__(self, bitext: Bitext, source: Vocabulary, target: Vocabulary) -> None:
        self.source, self.source_numbers = source.extended(bitext.source)
        self.target, self.target_numbers = target.extended(bitext.target)

    def signatures(self) -> tuple[Hashes, Hashes]:
        """Of the bitext's own folded types."""
        source, target = self.source.signatures, self.target.signatures
        return source[self.source_numbers], target[self.target_numbers]

    def learn(self, counts: LinkCounts, backoff: float) -> None:
        """`backoff` is a prior's weight in links."""
        self._counts, self._backoff = counts, backoff
        self._rows = np.searchsorted(
            counts.source, np.arange(len(self.source.words) + 1, dtype=np.int32)
        )
        self._source = _levels(self.source, counts.source, counts.count, backoff)
        self._target = _levels(self.target, counts.target, counts.count, backoff)

    def score(self, cells: Cells, likeness: Ints, scores: Floats) -> None:
        """Fill in the forward and the reverse score of each pair."""
        pairs = np.zeros((len(self.source.words), 2), np.int64)
        pairs[self.source_numbers, 0] = cells.first_pair[:-1]
        pairs[self.source_numbers, 1] = cells.first_pair[1:]
        others = cells.pair_target
        if self._renumbers:
            others = self.target_numbers[others]
        for level in range(len(LEVELS) if len(self._counts.count) else 1):
            self._refine(level, pairs, (others, likeness, level == 0, self._backoff, scores))

    @cached_property
    def _renumbers(self) -> bool:
        return bool((self.target_numbers != np.arange(len(self.target_numbers))).any())

    def _refine(
        self, level: int, pairs: Ints, scored: tuple[Ints, Ints, bool, float, Floats]
    ) -> None:
        source, target = self._source[level], self._target[level]
        order, members = self.source.stem_groups[level]
        work = offsets_of((pairs[:, 1] - pairs[:, 0] + np.diff(self._rows))[order])[members]
        arguments = (members, order, source, target, self._rows, self._counts, pairs, *scored)

        def refine(part: tuple[int, int]) -> None:
            links, own = np.zeros((2, len(target.stem)), np.float32)
            _refine(part[0], part[1], *arguments, links, own)

        run_all(refine, shares(work))


class _Level(NamedTuple):
    """For each word: its stem; the stem's rarity, and its links plus the prior's weight."""

    stem: Ints
    figures: Floats


def linked(words: Ints, count: Floats, types: int) -> Floats:
    """The links of each word, from one column of `LinkCounts`."""
    return sum_rows(words, count[:, None], types)[:, 0]


def _levels(words: Vocabulary, column: Ints, count: Floats, backoff: float) -> list[_Level]:
    links = linked(column, count, len(words.words))
    return [
        _Level(
            stem, np.stack([rarity, np.bincount(stem, links)[stem] + backoff], 1, dtype=np.float32)
        )
        for stem, rarity in zip(words.stems, words.rarities, strict=True)
    ]


@in_place
def _back_off(
    first: int,
    end: int,
    figures: Floats,
    target: _Level,
    links: Floats,
    own: Floats,
    pair_target: Ints,
    prior: np.float32,
    scores: Floats,
) -> None:
    rarity, total = figures[0], figures[1]
    for pair in range(np.uint64(first), np.uint64(end)):
        other = np.uint32(pair_target[pair])
        alone = own[other]
        others = max(links[np.uint32(target.stem[other])] - alone, np.float32(0))
        forward = others * target.figures[other, 0] + prior * scores[pair, 0]
        reverse = others * rarity + prior * scores[pair, 1]
        scores[pair, 0] = forward / (total - alone)
        scores[pair, 1] = reverse / (target.figures[other, 1] - alone)


@in_place
def _refine(
    first_stem: int,
    end_stem: int,
    members: Ints,
    order: Ints,
    source: _Level,
    target: _Level,
    rows: Ints,
    counts: LinkCounts,
    pairs: Ints,
    pair_target: Ints,
    likeness: Ints,
    is_first: bool,
    backoff: float,
    scores: Floats,
    links: Floats,
    own: Floats,
) -> None:
    """Back one level's counts off to the scores so far, for the words of some source stems.

    `links` and `own` are zeros to work in, one for each target word.
    """
    prior, stems, linked = np.float32(backoff), target.stem, counts.target
    for stem in range(first_stem, end_stem):
        words = order[members[stem] : members[stem + 1]]
        for word in words:
            for entry in range(np.uint64(rows[word]), np.uint64(rows[word + 1])):
                links[np.uint32(stems[np.uint32(linked[entry])])] += counts.count[entry]
        for word in words:
            first, end = pairs[word, 0], pairs[word, 1]
            if first == end:
                continue
            if is_first:
                for pair in range(np.uint64(first), np.uint64(end)):
                    scores[pair, 0] = scores[pair, 1] = _COGNATE_BOOST[likeness[pair]]
            for entry in range(np.uint64(rows[word]), np.uint64(rows[word + 1])):
                own[np.uint32(linked[entry])] = counts.own[entry]
            figures = source.figures[word]
            _back_off(first, end, figures, target, links, own, pair_target, prior, scores)
            for entry in range(np.uint64(rows[word]), np.uint64(rows[word + 1])):
                own[np.uint32(linked[entry])] = 0
        for word in words:
            for entry in range(np.uint64(rows[word]), np.uint64(rows[word + 1])):
                links[np.uint32(stems[np.uint32(linked[entry])])] = 0


@in_place
def _collect(
    first_pair: Ints, pair_target: Ints, sums: Floats, least: np.float32, kept: LinkCounts
) -> None:
    source, target, count, own = kept
    found = np.uint64(0)
    for word in range(len(first_pair) - 1):
        for pair in range(np.uint64(first_pair[word]), np.uint64(first_pair[word + 1])):
            source[found], target[found] = word, pair_target[pair]
            count[found], own[found] = sums[pair, 0], sums[pair, 1]
            found += np.uint64(sums[pair, 0] > least)
    for entry in range(found):
        own[entry] /= count[entry]


@in_place
def _merge(first: LinkCounts, second: LinkCounts, place_of: Ints, merged: LinkCounts) -> int:
    """`place_of` is -1 for each target word."""
    ours = theirs = size = row = 0
    while ours < len(first.source) or theirs < len(second.source):
        is_ours = theirs == len(second.source) or (
            ours < len(first.source) and first.source[ours] <= second.source[theirs]
        )
        if is_ours:
            word, other = first.source[ours], first.target[ours]
            count, own = first.count[ours], first.own[ours]
            ours += 1
        else:
            word, other = second.source[theirs], second.target[theirs]
            count, own = second.count[theirs], second.own[theirs]
            theirs += 1
        if size and merged.source[size - 1] != word:
            row = size
        place = place_of[other]
        if place < row:
            place_of[other] = size
            merged.source[size], merged.target[size] = word, other
            merged.count[size], merged.own[size] = count, own
            size += 1
        else:
            squares = merged.own[place] * merged.count[place] + own * count
            merged.count[place] += count
            merged.own[place] = squares / merged.count[place]
    return size
