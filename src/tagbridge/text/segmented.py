"""A corpus together with the way it was written: spacing, multiword tokens and tags."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from tagbridge.runtime.arrays import Flags, Ints, offsets_of, ranges
from tagbridge.text.corpus import Corpus, intern
from tagbridge.text.evidence import Evidence
from tagbridge.text.runs import spell
from tagbridge.text.tagset import TagSet


class Multiword(NamedTuple):
    """A written token, such as `del`, that stands for `length` words from position `start`."""

    start: int
    length: int
    form: str


@dataclass(frozen=True, eq=False)
class Segmented:
    """`space_after` has a flag for each word; in a multiword token the last word's counts."""

    corpus: Corpus
    space_after: Flags
    multiwords: list[Multiword]

    @classmethod
    def spaced(cls, corpus: Corpus) -> "Segmented":
        """With a space after every word."""
        return cls(corpus, np.ones(corpus.word_count, np.bool_), [])

    @classmethod
    def join(cls, parts: Sequence["Segmented"]) -> "Segmented":
        bases = offsets_of([part.corpus.word_count for part in parts]).tolist()
        return cls(
            Corpus.join([part.corpus for part in parts]),
            np.concatenate([part.space_after for part in parts]),
            [
                multiword._replace(start=base + multiword.start)
                for base, part in zip(bases, parts, strict=False)
                for multiword in part.multiwords
            ],
        )

    def select(self, sentences: Ints) -> "Segmented":
        """Some distinct sentences, in the order given."""
        words = self.corpus.positions(sentences)
        place = np.full(self.corpus.word_count, -1)
        place[words] = np.arange(len(words))
        moved = (each._replace(start=int(place[each.start])) for each in self.multiwords)
        multiwords = sorted(each for each in moved if each.start >= 0)
        return Segmented(self.corpus.select(sentences), self.space_after[words], multiwords)

    def fused(self, starts: Ints, lengths: Ints) -> "Segmented":
        """With one word for each run of words. Runs are in order, and touch no multiword token."""
        if not len(starts):
            return self
        corpus, inner = self.corpus, ranges(starts + 1, lengths - 1)
        known, pieces = len(corpus.vocabulary), ranges(starts, lengths)
        gaps = known + self.space_after[pieces]
        gaps[np.cumsum(lengths) - 1] = known + 2
        chosen = np.stack([corpus.ids[pieces], gaps], axis=1)
        words = spell([*corpus.vocabulary, "", " ", "\n"], chosen).split("\n")[:-1]
        merged, vocabulary = intern([*corpus.vocabulary, *words])
        ids, space_after = merged.take(corpus.ids), self.space_after.copy()
        ids[starts], space_after[starts] = merged[known:], space_after[starts + lengths - 1]
        offsets = corpus.offsets - np.searchsorted(inner, corpus.offsets)
        lost = np.searchsorted(inner, [each.start for each in self.multiwords]).tolist()
        ids = np.delete(ids, inner)
        is_used = np.zeros(len(vocabulary), np.bool_)
        is_used[ids] = True
        renumbered = np.cumsum(is_used, dtype=np.int32) - 1
        return Segmented(
            Corpus(renumbered.take(ids), offsets, list(compress(vocabulary, is_used.tolist()))),
            np.delete(space_after, inner),
            [m._replace(start=m.start - n) for m, n in zip(self.multiwords, lost, strict=True)],
        )

    @cached_property
    def in_multiword(self) -> Flags:
        sizes = np.diff(self.token_starts)
        return np.repeat(sizes > 1, sizes)

    @cached_property
    def token_starts(self) -> Ints:
        """The first word of each written token, then the number of words."""
        starts = np.ones(self.corpus.word_count + 1, np.bool_)
        for start, length, _ in self.multiwords:
            starts[start + 1 : start + length] = False
        return np.flatnonzero(starts)

    @cached_property
    def tokens(self) -> Corpus:
        """The written tokens: each multiword token in place of its words."""
        if not self.multiwords:
            return self.corpus
        known = len(self.corpus.vocabulary)
        merged, vocabulary = intern([*self.corpus.vocabulary, *(m.form for m in self.multiwords)])
        ids = merged[self.corpus.ids]
        ids[[multiword.start for multiword in self.multiwords]] = merged[known:]
        lengths = np.diff(np.searchsorted(self.token_starts, self.corpus.offsets))
        return Corpus(ids[self.token_starts[:-1]], offsets_of(lengths), vocabulary)

    @property
    def space_after_token(self) -> Flags:
        return self.space_after[self.token_starts[1:] - 1]


@dataclass(frozen=True, eq=False)
class Treebank:
    """Tagged text. A label indexes `tags`, or is `UNTAGGED`."""

    text: Segmented
    tags: TagSet
    labels: Ints

    @property
    def corpus(self) -> Corpus:
        return self.text.corpus

    def evidence(self) -> Evidence:
        return Evidence.from_labels(self.corpus, self.tags, self.labels)
