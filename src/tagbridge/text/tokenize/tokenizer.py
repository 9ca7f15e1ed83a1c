"""Split text into words, by Unicode classes plus rules learned from data."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import regex

from tagbridge.runtime.arrays import Hashes, offsets_of, ranges
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import APOSTROPHES, HYPHENS, canonical, fold, respell_all
from tagbridge.text.runs import Runs
from tagbridge.text.segmented import Multiword, Segmented
from tagbridge.text.tokenize import saved
from tagbridge.text.tokenize.hashed import Exceptions, Phrases, Split, cues_of
from tagbridge.text.tokenize.plain import (
    BLANK,
    NO_LETTERS,
    TSHEGS,
    ZERO_WIDTH_SPACE,
    Letters,
    first_pattern,
    plain_tokens,
    simple_tokens,
    token_pattern,
)
from tagbridge.text.tokenize.quotations import with_quotes_apart
from tagbridge.text.tokenize.stops import Stops
from tagbridge.text.tokenize.unspaced import cut_syllables, cut_unspaced, has_unspaced

# A longer token is no word of a language, and is not searched for clitics.
LONGEST_WORD = 64
# A longer run between the marks of an unspaced script is a phrase whose words were not marked.
LONGEST_MARKED_WORD = 20
# If its runs are longer than this on average, a line has marks only here and there.
MEAN_MARKED_WORD = 9
# A proclitic is not split off an unknown word that is no longer than this.
SHORTEST_HOST = 3
# An exception has at most so many plain tokens.
MOST_PIECES = 6

ETHIOPIC_SPACE = "\u1361"
SEPARATORS = ETHIOPIC_SPACE + TSHEGS

_HYPHEN = re.compile(rf"([{re.escape(HYPHENS)}])")
_JOINT = re.compile(rf"[{re.escape(APOSTROPHES + HYPHENS)}]")
# Two are a full stop, and one between digits is a colon.
_ETHIOPIC_SPACE = re.compile(r"(?<!፡)(?!(?<=\d)፡\d)፡(?!፡)")
_FIXED_SPACES = "\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_PRETOKENIZED_WORD = re.compile(rf"\S++(?:[{_FIXED_SPACES}]++\S++)*+")

Token = tuple[str, tuple[str, ...]]
"""A written form and its words."""


def joints(token: str) -> list[int]:
    """Where a token has an apostrophe or a hyphen."""
    return [] if len(token) > LONGEST_WORD else [m.start() for m in _JOINT.finditer(token)]


@dataclass(frozen=True)
class Tokenizer:
    """Every string here is folded.

    `prefixes` (`l'`) and `suffixes` (`n't`, `-il`) are split off, and those that are `fused` stay
    in a multiword token, as `proclitics` do, which are letters that start a word.
    `exceptions` gives the words of a whole token: several for `del` or
    `cannot`, one for `mr.` or `e-mail`. `unspaced` marks a language that is written without spaces;
    it is cut into words, or `by_syllable`. `phrases` put such pieces together again. `separators`
    part words as spaces do, and `endings` serve to recognise the language.

    A saved tokeniser keeps the rules of its `version`. The first has no field after `endings`.
    """

    split_hyphens: bool = False
    prefixes: frozenset[str] = frozenset()
    suffixes: frozenset[str] = frozenset()
    exceptions: Exceptions = field(default_factory=Exceptions)
    unspaced: bool = False
    endings: Mapping[str, float] = field(default_factory=dict)
    letters: Letters = NO_LETTERS
    fused: frozenset[str] = frozenset()
    proclitics: str = ""
    by_syllable: bool = False
    phrases: Phrases = field(default_factory=Phrases)
    separators: str = SEPARATORS
    stops: Stops = field(default_factory=Stops)
    version: int = saved.VERSION

    def __post_init__(self) -> None:
        if isinstance(self.exceptions, Mapping):
            object.__setattr__(self, "exceptions", Exceptions.of(self.exceptions))

    def tokenize(self, sentences: Iterable[str]) -> Segmented:
        if self.version == 1:
            return self.pieces(sentences)
        text = self.stops.attach(self.join_phrases(self.pieces(sentences)))
        return _without_tshegs(text) if TSHEGS[0] in self.separators else text

    def pieces(self, sentences: Iterable[str]) -> Segmented:
        """The words before any are put together."""
        # Each distinct chunk is split once; array operations spread the result over the text.
        chunks = Corpus.from_lines(sentences if self.version == 1 else self._parted(sentences))
        words, multiwords = self._split_all(chunks.vocabulary)
        lengths = words.lengths[chunks.ids]
        chunk_ends = offsets_of(lengths)
        offsets, space_after = chunk_ends[chunks.offsets], np.zeros(chunk_ends[-1] + 1, np.bool_)
        space_after[chunk_ends] = True
        del chunk_ends  # each of these arrays is several times the size of the text
        pieces = ranges(words.offsets[chunks.ids], lengths)
        del lengths
        is_multiword = np.zeros(words.word_count, np.bool_)
        is_multiword[list(multiwords)] = True
        starts = np.flatnonzero(is_multiword[pieces])
        found = zip(starts.tolist(), map(multiwords.__getitem__, pieces[starts]), strict=True)
        return Segmented(
            Corpus(words.ids[pieces], offsets, words.vocabulary),
            space_after[1:],
            [Multiword(start, len(parts), form) for start, (form, parts) in found],
        )

    def join_phrases(self, text: Segmented) -> Segmented:
        """From the left, and the longest first."""
        if not self.phrases:
            return text
        lengths, starts, done = self.phrases.lengths(text.corpus), [], 0
        found, fused_before = np.flatnonzero(lengths > 1), offsets_of(text.in_multiword)
        found = found[fused_before[found] == fused_before[found + lengths[found]]]
        for start, length in zip(found.tolist(), lengths[found].tolist(), strict=True):
            if start >= done:
                starts.append(start)
                done = start + length
        return text.fused(np.array(starts, np.int64), lengths[starts])

    def within_spaces(self) -> Self:
        """For links, which count the runs between a file's spaces: none are joined or added."""
        return replace(
            self,
            phrases=self.phrases if self.unspaced else Phrases(),
            separators=self.separators.replace(TSHEGS, ""),
        )

    def is_word(self, form: str) -> bool:
        """Whether a folded form is known as one word."""
        return self.exceptions.get(form) == Split((form,))

    def _parted(self, lines: Iterable[str]) -> Iterable[str]:
        """With what only the whole line can tell written into it."""
        if ETHIOPIC_SPACE in self.separators:
            lines = with_plain_spaces(lines)
        if self.unspaced:
            lines = [_marked(line) if ZERO_WIDTH_SPACE in line else line for line in lines]
        if "'" in self.letters.start + self.letters.end:
            lines = [with_quotes_apart(line, self.letters, self.is_word) for line in lines]
        return lines

    def _split_all(self, chunks: list[str]) -> tuple[Corpus, dict[int, Token]]:
        """The words of each chunk, and the multiword tokens by the place of their first word."""
        simple = simple_tokens(chunks)
        folded = respell_all(fold, simple.vocabulary)
        has_rule = np.isin(Runs.of(folded).hashes(), self._cues)
        if self.by_syllable:
            has_rule[:] = True
        elif self.unspaced:
            has_rule |= np.fromiter(map(has_unspaced, simple.vocabulary), np.bool_, len(folded))
        if self.proclitics:
            has_rule |= np.array([word[0] in self.proclitics for word in folded], np.bool_)
        irregular = simple.lengths == 0
        irregular[simple.sentence_of[has_rule[simple.ids]]] = True
        others = np.flatnonzero(irregular)
        tokens = [self.split(chunks[other]) for other in others.tolist()]
        words = simple.replaced(others, ([w for _, ws in each for w in ws] for each in tokens))
        multiwords = {}
        for place, each in zip(words.offsets[others].tolist(), tokens, strict=True):
            for token in each:
                if len(token[1]) > 1:
                    multiwords[place] = token
                place += len(token[1])
        return words, multiwords

    @cached_property
    def _cues(self) -> Hashes:
        """A chunk with none of these among its plain tokens is split by Unicode classes alone."""
        cues = cues_of([*self.prefixes, *self.suffixes, *self.letters.marks])
        return np.array([*cues, *self.exceptions.cues], np.uint64)

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        return first_pattern() if self.version == 1 else token_pattern(self.letters)

    def split(self, chunk: str) -> list[Token]:
        """The tokens of a run of text without spaces."""
        if not self.unspaced and ZERO_WIDTH_SPACE not in chunk:
            return self._split_piece(chunk)
        marked = chunk.split(ZERO_WIDTH_SPACE) if self.version > 1 else [chunk]
        longest = LONGEST_MARKED_WORD if marked[1:] and not marked[-1] else 0
        pieces = (self._cut_unspaced(part) if len(part) > longest else [part] for part in marked)
        return [token for cut in pieces for piece in cut for token in self._split_piece(piece)]

    def _cut_unspaced(self, text: str) -> list[str]:
        if self.by_syllable:
            return cut_syllables(text)
        return cut_unspaced(text) if self.unspaced and has_unspaced(text) else [text]

    def _split_piece(self, piece: str) -> list[Token]:
        plain = plain_tokens(piece, self._pattern)
        if self.version > 1 and not piece.isascii():
            plain = [token for token in plain if token not in TSHEGS]
        if len(plain) > 1:
            plain = self._rejoin_pairs(plain) if self.version == 1 else self._rejoin(plain)
        return [token for form in plain for token in self._split_token(form)]

    def _has_rule(self, form: str) -> bool:
        return form in self.prefixes or form in self.suffixes or form in self.exceptions

    def _rejoin_pairs(self, plain: list[str]) -> list[str]:
        joined = plain[:1]
        for token in plain[1:]:
            if self._has_rule(fold(joined[-1] + token)):
                joined[-1] += token
            else:
                joined.append(token)
        return joined

    def _rejoin(self, plain: list[str]) -> list[str]:
        """Give back the marks that belong to a word."""
        if "''" in plain:
            plain = self._undoubled(plain)
        joined, start, folded = [], 0, list(map(fold, plain))
        while start < len(plain):
            end = min(start + MOST_PIECES, len(plain))
            while end > start + 1 and not self._has_rule("".join(folded[start:end])):
                end -= 1
            joined.append("".join(plain[start:end]))
            start = end
        return joined

    def _undoubled(self, plain: list[str]) -> list[str]:
        """Two apostrophes are a word's own and a quotation mark, if the word is known with one."""
        tokens = []
        for before, token, after in zip(["", *plain], plain, [*plain[1:], ""], strict=False):
            forms = (fold(f"{before}'"), fold(f"'{after}")) if token == "''" else ()
            tokens += ["'", "'"] if any(map(self.is_word, forms)) else [token]
        return tokens

    def _split_token(self, form: str) -> list[Token]:
        if len(form) == 1 and form in ",.":
            return [(form, (form,))]
        known = self.exceptions.get(fold(form))
        if (
            known is None
            and form[0] in self.proclitics
            and len(form) > SHORTEST_HOST
            and form.isalpha()
        ):
            known = self.exceptions.get(fold(form[1:])) or Split((fold(form[1:]),))
            known = Split((form[0], *known.words), True)
        if known is None:
            pieces = self._cut(form)
            if len(pieces) == 1:
                return [(form, (form,))]
            tokens = [token for piece in pieces for token in self._split_token(piece)]
            if len(pieces) == 2 and not self.fused.isdisjoint(map(fold, pieces)):
                return [(form, tuple(word for _, words in tokens for word in words))]
            return tokens
        if len(known.words) == 1:
            return [(form, (form,))]
        if pieces := _cut_like(form, known.words):
            return [(form, (*pieces,))] if known.is_multiword else [(p, (p,)) for p in pieces]
        return [(form, _cased_like(canonical(form), known.words))]

    def _cut(self, form: str) -> list[str]:
        """Split off one clitic, or else split at hyphens."""
        places = [] if form.isascii() and form.isalpha() else joints(form)
        if not places or fold(form) in self.prefixes or fold(form) in self.suffixes:
            return [form]
        if places[0] + 1 < len(form) and fold(form[: places[0] + 1]) in self.prefixes:
            return [form[: places[0] + 1], form[places[0] + 1 :]]
        for cut in (cut for place in places if self.suffixes for cut in (place - 1, place)):
            if cut > 0 and fold(form[cut:]) in self.suffixes:
                return [form[:cut], form[cut:]]
        if self.split_hyphens and form[0].isalnum() and not any(mark in form for mark in "/@."):
            return [piece for piece in _HYPHEN.split(form) if piece]
        return [form]

    def to_json(self) -> dict[str, Any]:
        return saved.to_json(vars(self))

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        """Raises `ValueError` for what no tokeniser has saved."""
        return cls(**saved.from_json(values))


def with_plain_spaces(lines: Iterable[str]) -> list[str]:
    return [_ETHIOPIC_SPACE.sub(" ", line) if ETHIOPIC_SPACE in line else line for line in lines]


def _marked(line: str) -> str:
    """Each chunk ends in a zero-width space if all words of the line are marked, else none does."""
    runs = line.replace(ZERO_WIDTH_SPACE, " ").split()
    mark = ZERO_WIDTH_SPACE * (sum(map(len, runs)) <= MEAN_MARKED_WORD * len(runs))
    return " ".join(chunk.rstrip(ZERO_WIDTH_SPACE) + mark for chunk in line.split())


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


def _without_tshegs(text: Segmented) -> Segmented:
    """The dot after a Tibetan word becomes the space after it."""
    words = text.corpus.vocabulary
    if not any(map("".join(words).__contains__, TSHEGS)):
        return text
    has_dot = np.array([word[-1] in TSHEGS for word in words])[text.corpus.ids]
    corpus = text.corpus.map_types(lambda word: word.rstrip(TSHEGS) or word)
    return Segmented(corpus, text.space_after | has_dot, text.multiwords)


def split_at_spaces(sentences: Iterable[str]) -> Segmented:
    """Text that already has spaces between its words. A no-break space stays inside its word."""
    lines = list(sentences)
    corpus = Corpus.from_lines(lines)
    if any(map("".join(lines).__contains__, _FIXED_SPACES)):
        odd = [number for number, line in enumerate(lines) if not line.isprintable()]
        words = (_PRETOKENIZED_WORD.findall(lines[number]) for number in odd)
        corpus = corpus.replaced(np.array(odd, np.int64), words)
    visible = np.array([not BLANK.fullmatch(word) for word in corpus.vocabulary], np.bool_)
    kept = visible[corpus.ids]
    corpus = Corpus(corpus.ids[kept], offsets_of(kept)[corpus.offsets], corpus.vocabulary)
    return Segmented.spaced(corpus)
