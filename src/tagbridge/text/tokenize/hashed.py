"""Rules for single words, kept under hashes so that a saved tagger lists no words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple, Self

import numpy as np

from tagbridge.runtime.arrays import Flags, Hashes, Ints
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import has_letter
from tagbridge.text.runs import Runs
from tagbridge.text.tokenize.plain import TSHEGS, plain_tokens

LONGEST_PHRASE = 6

_NEXT_PIECE = np.uint64(0x9E3779B97F4A7C15)
_FILTER_BITS = 20


class Split(NamedTuple):
    """The folded words of a form. They are tokens of their own, or else one multiword token."""

    words: tuple[str, ...]
    is_multiword: bool = False


@dataclass(frozen=True)
class Exceptions:
    """The `Split` of some folded forms.

    An entry says whether it is a multiword token, then gives each word: as a slice of the form
    where it is one. `cues` are the hashes of a plain token of each form, to find it by quickly.
    """

    entries: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    cues: frozenset[int] = frozenset()

    @classmethod
    def of(cls, splits: Mapping[str, Split | Sequence[str]]) -> Self:
        entries = {}
        for form, split in splits.items():
            words, is_multiword = split if isinstance(split, Split) else (split, False)
            parts = [[at, at + len(w)] if (at := form.find(w)) >= 0 else w for w in words]
            entries[_key(form)] = [is_multiword, *parts] if len(words) > 1 else []
        return cls(entries, cues_of(splits))

    def get(self, form: str) -> Split | None:
        entry = self.entries.get(_key(form)) if self.entries else None
        if not entry:
            return None if entry is None else Split((form,))
        words = (part if isinstance(part, str) else form[slice(*part)] for part in entry[1:])
        return Split(tuple(filter(None, words)) or (form,), entry[0])

    def __contains__(self, form: str) -> bool:
        return bool(self.entries) and _key(form) in self.entries

    def __or__(self, later: "Exceptions") -> "Exceptions":
        return Exceptions({**self.entries, **later.entries}, self.cues | later.cues)


def _key(form: str) -> str:
    return blake2b(form.encode(errors="surrogatepass"), digest_size=7).hexdigest()


def cues_of(forms: Iterable[str]) -> frozenset[int]:
    """A chunk with none of these among its folded plain tokens holds none of the forms."""
    tokens = filter(None, map(plain_tokens, forms))
    return frozenset(Runs.of([next(filter(has_letter, t), t[0]) for t in tokens]).hashes().tolist())


@dataclass(frozen=True)
class Phrases:
    """Words of several pieces: of syllables, or with spaces in them."""

    hashes: frozenset[int] = frozenset()
    longest: int = 0

    @classmethod
    def of(cls, phrases: Iterable[Sequence[str]]) -> Self:
        text = Corpus.from_sentences(each for each in phrases if 1 < len(each) <= LONGEST_PHRASE)
        if not len(text):
            return cls()
        hashes = sequence_hashes(piece_hashes(text), text.offsets[:-1], text.lengths)
        return cls(frozenset(hashes.tolist()), int(text.lengths.max()))

    def __bool__(self) -> bool:
        return bool(self.hashes)

    def __or__(self, other: "Phrases") -> "Phrases":
        return Phrases(self.hashes | other.hashes, max(self.longest, other.longest))

    def __sub__(self, other: "Phrases") -> "Phrases":
        return Phrases(self.hashes - other.hashes, self.longest)

    @cached_property
    def _sorted(self) -> Hashes:
        return np.array(sorted(self.hashes), np.uint64)

    @cached_property
    def _filter(self) -> Flags:
        """By a hash's top bits, which rules out nearly all others without a search."""
        table = np.zeros(1 << _FILTER_BITS, np.bool_)
        table[self._sorted >> np.uint64(64 - _FILTER_BITS)] = True
        return table

    def lengths(self, text: Corpus) -> Ints:
        """For each piece of a text, the length of the longest phrase that starts there, or 1."""
        pieces, lengths = piece_hashes(text), np.ones(text.word_count, np.int64)
        hashes = pieces
        for length in range(2, self.longest + 1):
            hashes = hashes[:-1] * _NEXT_PIECE + pieces[length - 1 :]
            starts = np.flatnonzero(self._filter[hashes >> np.uint64(64 - _FILTER_BITS)])
            starts = starts[text.sentence_of[starts] == text.sentence_of[starts + length - 1]]
            places = np.searchsorted(self._sorted[:-1], hashes[starts])
            lengths[starts[self._sorted[places] == hashes[starts]]] = length
        return lengths


def piece_hashes(text: Corpus) -> Hashes:
    pieces = [piece.rstrip(TSHEGS) for piece in text.folded.vocabulary]
    return Runs.of(pieces).hashes()[text.folded.ids]


def sequence_hashes(pieces: Hashes, starts: Ints, lengths: Ints) -> Hashes:
    hashes = pieces[starts]
    for step in range(1, int(lengths.max(initial=0))):
        longer = lengths > step
        hashes[longer] = hashes[longer] * _NEXT_PIECE + pieces[starts[longer] + step]
    return hashes
