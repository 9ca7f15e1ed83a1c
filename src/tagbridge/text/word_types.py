"""Word types as projection sees them: `Bill` is not `bill`, but a sentence's `The` is `the`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import regex

from tagbridge.runtime.arrays import Flags, Ints, offsets_of
from tagbridge.text.corpus import Corpus
from tagbridge.text.spelling import code_points

LETTERS, DIGITS, SYMBOLS, PUNCTUATION = KINDS = range(4)
# A word of unknown case was seen only where every word has a capital.
CASELESS, LOWER, CAPITAL, UNKNOWN_CASE = CASES = range(4)

_KIND = regex.compile(r"(\p{L})|(\p{N})|(\p{S})|(.)", regex.DOTALL)
_BEFORE_CAPITALS = regex.compile(r"[\p{Sentence_Terminal}\p{Quotation_Mark}:]+")


def kinds(words: Sequence[str]) -> Ints:
    """For each word, the first of the `KINDS` that it has a character of."""
    characters, starts = code_points([word or " " for word in words])
    table = np.bincount(characters)
    for point in np.flatnonzero(table).tolist():
        match = _KIND.match(chr(point))
        table[point] = match.lastindex - 1 if match and match.lastindex else PUNCTUATION
    found: Ints = np.minimum.reduceat(table[characters], starts[:-1])
    return found


@dataclass(frozen=True, eq=False)
class WordTypes:
    """`ids` has the type of each word of `corpus`; the other arrays have an entry for each type.

    `folded` indexes the folded vocabulary.
    """

    corpus: Corpus
    ids: Ints
    folded: Ints
    case: Ints
    kind: Ints

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        text, written = corpus.folded, corpus.canonical
        kind = kinds(text.vocabulary)
        case = np.array(list(map(_case, written.vocabulary)), np.int32)[written.ids]
        unsure = _opens_sentence(text, kind) & (case == CAPITAL)
        lower, capital = (
            np.bincount(text.ids[uses], minlength=len(kind))[text.ids[unsure]]
            for uses in (case == LOWER, (case == CAPITAL) & ~unsure)
        )
        case[unsure] = np.select([lower > capital, capital > 0], [LOWER, CAPITAL], UNKNOWN_CASE)
        keys = text.ids * len(CASES) + case
        used = np.bincount(keys) > 0
        folded, cases = np.divmod(np.flatnonzero(used), len(CASES))
        return cls(corpus, (np.cumsum(used, dtype=np.int32) - 1)[keys], folded, cases, kind[folded])

    def __len__(self) -> int:
        return len(self.folded)

    @property
    def words(self) -> list[str]:
        """The folded spelling of each type."""
        return list(map(self.corpus.folded.vocabulary.__getitem__, self.folded.tolist()))

    @property
    def uses(self) -> Ints:
        """How often each type's spelling is used, in any case."""
        return self.corpus.folded.counts[self.folded]

    @property
    def is_common_word(self) -> Flags:
        """Whether each type is made of letters and shows no sign of being a name."""
        common: Flags = (self.kind == LETTERS) & (self.case < CAPITAL)
        return common


def _case(word: str) -> int:
    """A capital counts wherever it stands, since a name may take a prefix."""
    return LOWER if word.islower() else CASELESS if word == word.lower() else CAPITAL


def _opens_sentence(text: Corpus, kind: Ints) -> Flags:
    letters = offsets_of(kind[text.ids] == LETTERS)
    opens: Flags = letters[:-1] == np.repeat(letters[text.offsets[:-1]], text.lengths)
    stops = np.zeros(len(kind), np.bool_)
    for mark in np.flatnonzero(kind == PUNCTUATION).tolist():
        stops[mark] = _BEFORE_CAPITALS.fullmatch(text.vocabulary[mark]) is not None
    opens[1:] |= stops[text.ids[:-1]]
    return opens
