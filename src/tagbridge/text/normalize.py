"""The spellings under which words are compared. Output always keeps the user's own."""

import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np
import regex
from anyascii import anyascii

from tagbridge.runtime.arrays import Ints, offsets_of
from tagbridge.text.runs import Runs

APOSTROPHES = "'\u2019\u2018\u02bc\u02bb\u2032`\u00b4"
HYPHENS = "-\u2010\u2011"

# One word that is not in NFC slows down the others that are normalised with it.
_WORDS_AT_ONCE = 256
_VARIANTS = dict.fromkeys(APOSTROPHES[1:], "'") | dict.fromkeys(HYPHENS[1:], "-")
_IRREGULAR = regex.compile(rf"[\p{{Default_Ignorable_Code_Point}}{''.join(_VARIANTS)}]")
_LATIN = re.compile("[ -_a-~\u00c0-\u02af\u2019]*")
_LETTER = regex.compile(r"\p{L}")


def canonical(text: str) -> str:
    """Composed accents, one kind of apostrophe and hyphen, and no invisible characters."""
    if text.isascii():
        return text.replace("`", "'")
    if _LATIN.fullmatch(text):  # the commonest case by far, and composed already
        return text.replace("\u2019", "'")
    return unicodedata.normalize("NFC", _IRREGULAR.sub(_regular, text))


def _regular(match: regex.Match[str]) -> str:
    return _VARIANTS.get(match[0], "")


def respell_all(function: Callable[[str], str], words: Sequence[str]) -> list[str]:
    """Apply `canonical`, `fold` or `str.lower` to many words at a time, which is far faster."""
    respelt: list[str] = []
    for start in range(0, len(words), _WORDS_AT_ONCE):
        part = words[start : start + _WORDS_AT_ONCE]
        found = function("\n".join(part)).split("\n")
        respelt += found if len(found) == len(part) else map(function, part)
    return respelt


def fold(text: str) -> str:
    """The canonical spelling in lower case."""
    return canonical(text).lower()


def romanize(word: str) -> str:
    return anyascii(word).lower()


def romanized(words: Sequence[str]) -> tuple[Ints, Ints]:
    """The `code_points` of the words once romanised, which goes letter by letter."""
    runs = Runs.of(words)
    letters, alphabet = runs.each_character()
    roman = Runs.of(list(map(romanize, alphabet)))
    sizes = offsets_of((roman.ends - roman.starts).take(letters))
    return roman.gathered(letters), sizes[np.append(runs.starts, len(letters))]


def has_letter(word: str) -> bool:
    return _LETTER.search(word) is not None
