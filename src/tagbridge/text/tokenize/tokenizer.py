"""Split text into words, by Unicode classes plus rules learned from data."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from tagbridge.runtime.arrays import offsets_of, ranges
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import APOSTROPHES, HYPHENS, canonical, fold, has_letter, respell_all
from tagbridge.text.segmented import Multiword, Segmented
from tagbridge.text.tokenize.plain import BLANK, plain_tokens, simple_tokens
from tagbridge.text.tokenize.unspaced import cut_unspaced, has_unspaced

# A longer token is no word of a language, and is not searched for clitics.
LONGEST_WORD = 64

_HYPHEN = re.compile(rf"([{re.escape(HYPHENS)}])")
_JOINT = re.compile(rf"[{re.escape(APOSTROPHES + HYPHENS)}]")

Token = tuple[str, tuple[str, ...]]
"""A written form and its words."""


def joints(token: str) -> list[int]:
    """Where a token has an apostrophe or a hyphen."""
    return [] if len(token) > LONGEST_WORD else [m.start() for m in _JOINT.finditer(token)]


@dataclass(frozen=True)
class Tokenizer:
    """Every string here is folded.

    `prefixes` (`l'`) and `suffixes` (`n't`, `-il`) are split off. `exceptions` gives the words
    of a whole token: several for `del` or `cannot`, one for `mr.` or `e-mail`. `unspaced` marks a
    language that is written without spaces, and `endings` serve to recognise the language.
    """

    split_hyphens: bool = False
    prefixes: frozenset[str] = frozenset()
    suffixes: frozenset[str] = frozenset()
    exceptions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    unspaced: bool = False
    endings: Mapping[str, float] = field(default_factory=dict)

    def tokenize(self, sentences: Iterable[str]) -> Segmented:
        # Each distinct chunk is split once; array operations spread the result over the text.
        chunks = Corpus.from_lines(sentences)
        words, multiwords = self._split_all(chunks.vocabulary)
        lengths = words.lengths[chunks.ids]
        pieces = ranges(words.offsets[chunks.ids], lengths)
        chunk_ends = offsets_of(lengths)
        space_after = np.zeros(len(pieces) + 1, np.bool_)
        space_after[chunk_ends] = True
        is_multiword = np.zeros(words.word_count, np.bool_)
        is_multiword[list(multiwords)] = True
        starts = np.flatnonzero(is_multiword[pieces])
        found = zip(starts.tolist(), map(multiwords.__getitem__, pieces[starts]), strict=True)
        return Segmented(
            Corpus(words.ids[pieces], chunk_ends[chunks.offsets], words.vocabulary),
            space_after[1:],
            [Multiword(start, len(parts), form) for start, (form, parts) in found],
        )

    def _split_all(self, chunks: list[str]) -> tuple[Corpus, dict[int, Token]]:
        """The words of each chunk, and the multiword tokens by the place of their first word."""
        simple = simple_tokens(chunks)
        folded = respell_all(fold, simple.vocabulary)
        has_rule = np.fromiter(map(self._ruled_words.__contains__, folded), np.bool_, len(folded))
        if self.unspaced:
            has_rule |= np.fromiter(map(has_unspaced, simple.vocabulary), np.bool_, len(folded))
        irregular = simple.lengths == 0
        irregular[simple.sentence_of[has_rule[simple.ids]]] = True
        others = np.flatnonzero(irregular)
        split = self._split_unspaced if self.unspaced else self.split
        tokens = [split(chunks[other]) for other in others.tolist()]
        words = simple.replaced(others, ([w for _, ws in each for w in ws] for each in tokens))
        multiwords = {}
        for place, each in zip(words.offsets[others].tolist(), tokens, strict=True):
            for token in each:
                if len(token[1]) > 1:
                    multiwords[place] = token
                place += len(token[1])
        return words, multiwords

    @cached_property
    def _ruled_words(self) -> set[str]:
        """A chunk with none of these among its plain tokens is split by Unicode classes alone."""
        forms = map(plain_tokens, [*self.exceptions, *self.prefixes, *self.suffixes])
        return {next(filter(has_letter, tokens), tokens[0]) for tokens in forms if tokens}

    def split(self, chunk: str) -> list[Token]:
        """The tokens of a run of text without spaces."""
        plain = plain_tokens(chunk)
        if len(plain) > 1:
            plain = self._rejoin(plain)
        elif chunk.isalpha() and fold(chunk) not in self.exceptions:
            return [(chunk, (chunk,))]
        return [token for form in plain for token in self._split_token(form)]

    def _split_unspaced(self, chunk: str) -> list[Token]:
        pieces = cut_unspaced(chunk) if has_unspaced(chunk) else [chunk]
        return [token for piece in pieces for token in self.split(piece)]

    def _rejoin(self, plain: list[str]) -> list[str]:
        """Give back a full stop or an apostrophe that belongs to its word."""
        joined = plain[:1]
        for token in plain[1:]:
            pair = fold(joined[-1] + token)
            if pair in self.exceptions or pair in self.prefixes or pair in self.suffixes:
                joined[-1] += token
            else:
                joined.append(token)
        return joined

    def _split_token(self, form: str) -> list[Token]:
        parts = self.exceptions.get(fold(form))
        if parts is None:
            pieces = self._cut(form)
            if len(pieces) == 1:
                return [(form, (form,))]
            return [token for piece in pieces for token in self._split_token(piece)]
        if len(parts) == 1:
            return [(form, (form,))]
        if pieces := _cut_like(form, parts):
            return [(piece, (piece,)) for piece in pieces]
        return [(form, _cased_like(canonical(form), parts))]

    def _cut(self, form: str) -> list[str]:
        """Split off one clitic, or else split at hyphens."""
        places = joints(form)
        if not places or fold(form) in self.prefixes or fold(form) in self.suffixes:
            return [form]
        if places[0] + 1 < len(form) and fold(form[: places[0] + 1]) in self.prefixes:
            return [form[: places[0] + 1], form[places[0] + 1 :]]
        for cut in (cut for place in places for cut in (place - 1, place)):
            if cut > 0 and fold(form[cut:]) in self.suffixes:
                return [form[:cut], form[cut:]]
        if self.split_hyphens and form[0].isalnum() and not any(mark in form for mark in "/@."):
            return [piece for piece in _HYPHEN.split(form) if piece]
        return [form]

    def to_json(self) -> dict[str, Any]:
        return {
            "split_hyphens": self.split_hyphens,
            "prefixes": sorted(self.prefixes),
            "suffixes": sorted(self.suffixes),
            "exceptions": dict(self.exceptions),
            "unspaced": self.unspaced,
            "endings": dict(self.endings),
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        return cls(
            saved["split_hyphens"],
            frozenset(saved["prefixes"]),
            frozenset(saved["suffixes"]),
            {form: tuple(parts) for form, parts in saved["exceptions"].items()},
            saved["unspaced"],
            saved["endings"],
        )


def _cut_like(form: str, parts: tuple[str, ...]) -> list[str]:
    """Cut `form` into pieces that fold to `parts`, or give nothing if they do not spell it."""
    pieces = []
    for part in parts[:-1]:
        cuts = [cut for cut in range(1, len(form)) if fold(form[:cut]) == part]
        if not cuts or unicodedata.combining(form[cuts[-1]]):
            return []
        pieces.append(form[: cuts[-1]])
        form = form[cuts[-1] :]
    return [*pieces, form] if fold(form) == parts[-1] else []


def _cased_like(form: str, parts: tuple[str, ...]) -> tuple[str, ...]:
    if len(form) > 1 and form.isupper():
        return tuple(part.upper() for part in parts)
    return (parts[0].capitalize(), *parts[1:]) if form[0].isupper() else parts


def split_at_spaces(sentences: Iterable[str]) -> Segmented:
    """Text that already has spaces between its words."""
    corpus = Corpus.from_lines(sentences)
    visible = np.array([not BLANK.fullmatch(word) for word in corpus.vocabulary], np.bool_)
    kept = visible[corpus.ids]
    corpus = Corpus(corpus.ids[kept], offsets_of(kept)[corpus.offsets], corpus.vocabulary)
    return Segmented.spaced(corpus)
