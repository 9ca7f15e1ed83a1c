"""The corpus: sentences of words, held as flat integer arrays."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, pairwise
from typing import Self

import numpy as np

from tagbridge.runtime.arrays import Ints, chunks, numbered, offsets_of, ranges
from tagbridge.text.normalize import canonical, respell_all
from tagbridge.text.runs import Runs

CHARACTERS_AT_ONCE = 1 << 21


def intern(strings: Iterable[str]) -> tuple[Ints, list[str]]:
    """Number the distinct strings in order of first use."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(numbers.__getitem__, strings), np.int32)
    return ids, list(numbers)


def _merged(types: list[str]) -> tuple[Ints, list[str]]:
    """Like `intern`, and faster where few strings repeat."""
    ids, firsts = Runs.of(types).numbered()
    return ids, list(map(types.__getitem__, firsts.tolist()))


def places_in(known: Sequence[str], words: Iterable[str]) -> Ints:
    """The place of each word in `known`, or for a new word the place after the last."""
    places = {word: place for place, word in enumerate(known)}
    return np.array([places.get(word, len(known)) for word in words], np.int64)


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentence `s` is `ids[offsets[s]:offsets[s + 1]]`, and may be empty.

    An id indexes `vocabulary`. A *type* is an entry of the vocabulary; a *word* is one use of it.
    """

    ids: Ints
    offsets: Ints
    vocabulary: list[str]

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> Self:
        lengths = []

        def measured(sentence: Sequence[str]) -> Sequence[str]:
            lengths.append(len(sentence))
            return sentence

        ids, vocabulary = intern(chain.from_iterable(map(measured, sentences)))
        return cls(ids, offsets_of(lengths), vocabulary)

    @staticmethod
    def from_lines(lines: Iterable[str]) -> "Corpus":
        """Each line is a sentence, with its words between white space."""
        lines = list(lines)
        sizes = offsets_of(np.fromiter(map(len, lines), np.int64, len(lines)))
        parts = [lines[start:end] for start, end in chunks(sizes, CHARACTERS_AT_ONCE)]
        return Corpus.join([_split(part) for part in parts or [[]]])

    @staticmethod
    def join(corpora: Sequence["Corpus"]) -> "Corpus":
        if len(corpora) == 1:
            return corpora[0]
        merged, vocabulary = _merged([*chain.from_iterable(part.vocabulary for part in corpora)])
        bases = offsets_of([len(part.vocabulary) for part in corpora])
        ids = [merged[base + part.ids] for base, part in zip(bases, corpora, strict=False)]
        lengths = np.concatenate([part.lengths for part in corpora])
        return Corpus(np.concatenate(ids), offsets_of(lengths), vocabulary)

    def __len__(self) -> int:
        """The number of sentences."""
        return len(self.offsets) - 1

    @property
    def word_count(self) -> int:
        return len(self.ids)

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def counts(self) -> Ints:
        """How often each type is used."""
        return np.bincount(self.ids, minlength=len(self.vocabulary))

    @cached_property
    def sentence_of(self) -> Ints:
        """The sentence of each word."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @cached_property
    def canonical(self) -> "Corpus":
        """The same text with variant spellings merged."""
        return self._respelt(canonical)

    @cached_property
    def folded(self) -> "Corpus":
        """The same text, canonical and in lower case."""
        return self._respelt(canonical)._respelt(str.lower)

    @cached_property
    def _spellings(self) -> dict[object, "Corpus"]:
        """The vocabulary as one respelt sentence. The parts of a corpus share it."""
        return {}

    def _respelt(self, function: Callable[[str], str]) -> "Corpus":
        if function not in self._spellings:
            words = respell_all(function, self.vocabulary)
            unchanged = np.arange(len(words), dtype=np.int32), self.vocabulary
            merged, vocabulary = unchanged if words == self.vocabulary else _merged(words)
            self._spellings.setdefault(
                function, Corpus(merged, offsets_of([len(words)]), vocabulary)
            )
        types = self._spellings[function]
        ids = self.ids if types.vocabulary is self.vocabulary else types.ids[self.ids]
        return types._with(ids, self.offsets)

    def _with(self, ids: Ints, offsets: Ints) -> "Corpus":
        corpus = Corpus(ids, offsets, self.vocabulary)
        vars(corpus)["_spellings"] = self._spellings
        return corpus

    def map_types(self, function: Callable[[str], str]) -> "Corpus":
        merged, vocabulary = intern(map(function, self.vocabulary))
        return Corpus(merged[self.ids], self.offsets, vocabulary)

    def positions(self, sentences: Ints) -> Ints:
        """Where the words of the given sentences stand in `ids`."""
        return ranges(self.offsets[sentences], self.lengths[sentences])

    def take(self, positions: Ints, lengths: Ints) -> "Corpus":
        """The words at `positions`, cut into sentences of the given lengths."""
        return self._with(self.ids[positions], offsets_of(lengths))

    def select(self, sentences: Ints) -> "Corpus":
        return self.stretches(self.offsets[sentences], self.lengths[sentences])

    def part(self, first: int, end: int) -> "Corpus":
        """A run of sentences."""
        offsets = self.offsets[first : end + 1]
        return self._with(self.ids[offsets[0] : offsets[-1]], offsets - offsets[0])

    def stretches(self, starts: Ints, lengths: Ints) -> "Corpus":
        """Sentences of the given lengths, from the given positions."""
        offsets = offsets_of(lengths)
        if len(starts) and (starts == starts[0] + offsets[:-1]).all():
            return self._with(self.ids[starts[0] : starts[0] + offsets[-1]], offsets)
        return self.take(ranges(starts, lengths), lengths)

    def replaced(self, sentences: Ints, others: Iterable[Sequence[str]]) -> "Corpus":
        """With some sentences replaced, and the types numbered anew in order of first use."""
        order = np.arange(len(self))
        order[sentences] = len(self) + np.arange(len(sentences))
        return Corpus.join([self, Corpus.from_sentences(others)]).select(order).compacted()

    def compacted(self) -> "Corpus":
        """Without the types that are not used."""
        ids, firsts = numbered(self.ids)
        vocabulary = list(map(self.vocabulary.__getitem__, self.ids[firsts].tolist()))
        return Corpus(ids, self.offsets, vocabulary)

    def words(self) -> list[str]:
        words: list[str] = np.array(self.vocabulary, dtype=object)[self.ids].tolist()
        return words

    def sentences(self) -> list[list[str]]:
        words = self.words()
        return [words[start:stop] for start, stop in pairwise(self.offsets.tolist())]


def commonest_spellings(written: Corpus, folded: Corpus) -> Ints:
    """For each type of `folded`, its commonest type in `written`, which is the same text."""
    folded_type = np.zeros(len(written.vocabulary), np.int64)
    folded_type[written.ids] = folded.ids
    rarest_first = np.argsort(written.counts, kind="stable")
    commonest = np.zeros(len(folded.vocabulary), np.int64)
    commonest[folded_type[rarest_first]] = rarest_first
    return commonest


def _split(lines: list[str]) -> Corpus:
    words, offsets = Runs.of(lines).between_spaces()
    ids, vocabulary = words.interned()
    return Corpus(ids, offsets, vocabulary)
