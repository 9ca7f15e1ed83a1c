"""Split runs of text without spaces by Unicode classes, and by the marks that are letters."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from tagbridge.runtime.arrays import Ints
from tagbridge.runtime.jit import in_place
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import APOSTROPHES, HYPHENS
from tagbridge.text.runs import Runs

ZERO_WIDTH_SPACE = "\u200b"
TSHEGS = "\u0f0b\u0f0c"


class Letters(NamedTuple):
    """The folded marks that are letters at the start of a word, inside one and at its end."""

    start: str = ""
    middle: str = ""
    end: str = ""

    @property
    def marks(self) -> str:
        return "".join(sorted({*"".join(self)}))


NO_LETTERS = Letters()

_HIDDEN = r"\p{Default_Ignorable_Code_Point}"
# Tone letters, spacing accents and the marks that Armenian writes inside a word.
MODIFIERS = r"[[\p{WB=ALetter}\p{Sk}]--[\p{L}\p{N}\p{So}\p{Emoji_Modifier}\x00-\xff\uff00-\uffef]]"
# A middle dot, geresh or gershayim joins letters, as an apostrophe or a hyphen does.
_JOINER = rf"[{regex.escape(APOSTROPHES + HYPHENS)}_\u00b7\u05f3\u05f4]\p{{M}}*+"
_IN_NUMBER = r"(?<=\d)[.,:/\u066b\u066c](?=\d)"
_ADDRESS = r"""
      (?:https?://|www\.) \S* [\w/]
    | \w[\w.+-]{0,63} @ \w[\w-]{0,63} (?:\.\w[\w-]{0,63})+
"""
_INITIALS = r"(?:\p{L}\p{M}*+\.){2,}"
# Flags come first, since \X counts back to the start of a run of them for each one.
_OTHER_TOKEN = r"""
    \.+ | -+ | \p{RI}{1,2}+ [\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]*+ | \X
"""
_TYPED_GERSHAYIM = r"""
    (?<=\p{Hebrew}) ["“”] (?=\p{Hebrew}(?!\p{L}) | (?<=\p{Hebrew}{2}.) \p{Hebrew}{2,3}(?![\p{L}"”]))
"""
_IN_DOMAIN = r"(?<=[A-Za-z0-9]) \. (?=[a-z]{1,3}(?![\p{L}\p{M}\p{N}]))"
BLANK = regex.compile(rf"[{_HIDDEN}\p{{Cc}}]*+")

_CLASSES = regex.compile(
    rf"(?![{_HIDDEN}\p{{Pc}}/@\u02bc\u02bb{TSHEGS}{MODIFIERS}])"
    r"(?:(\p{M})|(?![\p{GCB=Extend}\p{GCB=SpacingMark}])([\p{L}\p{N}])|(\p{P}))",
    regex.VERSION1,
)
_OTHER, _MARK, _LETTER, _SIGN = range(4)


def is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"


def written(marks: str) -> str:
    """Every way to write some folded marks, for a class in a pattern."""
    return regex.escape(marks.replace("'", APOSTROPHES).replace("-", HYPHENS), special_only=False)


@cache
def first_pattern() -> regex.Pattern[str]:
    """The tokens of version 1 of the rules."""
    body = rf"[\p{{L}}\p{{N}}][\p{{L}}\p{{M}}\p{{N}}{_HIDDEN}]*+"
    word = rf"{body} (?: (?: {_JOINER} | {_IN_NUMBER} ) {body} )*+"
    return regex.compile(f"{_ADDRESS} | {_INITIALS} | {word} | {_OTHER_TOKEN}", regex.VERBOSE)


@cache
def token_pattern(letters: Letters = NO_LETTERS) -> regex.Pattern[str]:
    letter = rf"\p{{L}}\p{{N}}{MODIFIERS}"
    body = rf"[{letter}][{letter}\p{{M}}{_HIDDEN}]*+"
    inner = rf"{_JOINER} | {_IN_NUMBER} | {_TYPED_GERSHAYIM} | {_IN_DOMAIN}"
    start = end = alone = ""
    if letters.marks:
        marks = rf"(?:[{written(letters.marks)}]\p{{M}}*+){{0,4}}+"
        inner += rf"| (?<!\d) {marks} (?:{_JOINER})? {marks} (?!\d)"
    # A second apostrophe is a quotation mark.
    apostrophe = f"[{written(APOSTROPHES[0])}]"
    if letters.start:
        start = rf"(?: (?:(?!{apostrophe}{{2}})[{written(letters.start)}]\p{{M}}*+){{1,4}} (?!\d))?"
    if letters.end:
        end = rf"(?: (?<!\d) [{written(letters.end)}] (?<!{apostrophe}{{2}}) \p{{M}}*+){{0,4}}"
    if anywhere := "".join(mark for mark in letters.start if mark in letters.end):
        alone = rf"| (?!{apostrophe}{{2}}) [{written(anywhere)}]{{2,4}}"
    word = rf"{start} {body} (?: (?:{inner}) {body} )*+ {end} [{TSHEGS}]*+ {alone}"
    repeatable = "".join(mark for mark in ":*=\"'\u1361" if mark not in letters.marks)
    repeated = "".join(f"| {regex.escape(mark)}{{2,}}" for mark in repeatable.replace("'", "'`"))
    tokens = f"{_ADDRESS} | {_INITIALS} | {word} {repeated} | {_OTHER_TOKEN}"
    return regex.compile(tokens, regex.VERBOSE | regex.VERSION1)


def plain_tokens(chunk: str, pattern: regex.Pattern[str] | None = None) -> list[str]:
    if chunk.isalpha():
        return [chunk]
    if chunk[:-1].isalpha() and chunk[-1] in ",.":
        return [chunk[:-1], chunk[-1]]
    tokens = (pattern or token_pattern()).findall(chunk)
    return [token for token in tokens if token.isalpha() or not BLANK.fullmatch(token)]


def simple_tokens(chunks: Sequence[str]) -> Corpus:
    """The `plain_tokens` of each chunk that is one word amid punctuation; none for the others."""
    runs = Runs.of(chunks)
    classes, offsets = runs.classes(_CLASSES), np.zeros(len(chunks) + 1, np.int64)
    starts, ends = np.empty((2, len(classes)), np.int64)
    _simple(runs.characters, classes, runs.starts, runs.ends, starts, ends, offsets)
    ids, vocabulary = Runs(runs.characters, starts[: offsets[-1]], ends[: offsets[-1]]).interned()
    return Corpus(ids, offsets, vocabulary)


def all_plain_tokens(chunks: Sequence[str], letters: Letters = NO_LETTERS) -> Corpus:
    """The `plain_tokens` of each chunk, as a sentence."""
    simple, pattern = simple_tokens(chunks), token_pattern(letters)
    is_other = simple.lengths == 0
    for mark in filter(simple.vocabulary.__contains__, letters.marks):
        is_other[simple.sentence_of[simple.ids == simple.vocabulary.index(mark)]] = True
    others = np.flatnonzero(is_other)
    return simple.replaced(others, [plain_tokens(chunks[k], pattern) for k in others.tolist()])


@in_place
def _simple(
    characters: Ints,
    classes: Ints,
    starts: Ints,
    ends: Ints,
    firsts: Ints,
    stops: Ints,
    offsets: Ints,
) -> None:
    for chunk in range(len(starts)):
        found, words, in_word = offsets[chunk], 0, False
        for place in range(starts[chunk], ends[chunk]):
            kind = classes[place]
            if in_word and (kind == _LETTER or kind == _MARK):  # noqa: SIM109
                stops[found - 1] = place + 1
                continue
            in_word = kind == _LETTER
            words += in_word
            repeats = place > starts[chunk] and characters[place] == characters[place - 1]
            if kind < _LETTER or words > 1 or repeats:
                found = offsets[chunk]
                break
            firsts[found], stops[found] = place, place + 1
            found += 1
        offsets[chunk + 1] = found
