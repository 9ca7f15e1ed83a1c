"""The spellings under which words are compared. Output always keeps the user's own."""

import unicodedata

import regex
from anyascii import anyascii

APOSTROPHES = "'\u2019\u2018\u02bc\u02bb\u2032`\u00b4"
HYPHENS = "-\u2010\u2011"

_VARIANTS = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(HYPHENS, "-"))
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_LETTER = regex.compile(r"\p{L}")


def canonical(text: str) -> str:
    """Composed accents, one kind of apostrophe and hyphen, and no invisible characters."""
    if not text.isalpha():
        text = _INVISIBLE.sub("", text).translate(_VARIANTS)
    elif "\u02bc" in text or "\u02bb" in text:  # apostrophes that Unicode counts as letters
        text = text.translate(_VARIANTS)
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """The canonical spelling in lower case."""
    return canonical(text).lower()


def romanize(word: str) -> str:
    return anyascii(word).lower()


def has_letter(word: str) -> bool:
    return _LETTER.search(word) is not None
