"""Verses, their books, and eBible's layout of a line for each verse."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from tagbridge.errors import warn_at
from tagbridge.formats.books import book_code
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.versification import ebible_references

EBIBLE_LINES = 41_899
EBIBLE_LINES_OF_66_BOOKS = 31_170
# No translation has all of eBible's books, so its files have at least this many blank lines.
EBIBLE_BLANKS = 1_000
SHORTEST_BOOK = 13
LONGEST_BRIDGE = 200
CONTINUED = "<range>"

_NUMBER = regex.compile(
    r"(\d{1,3})(\p{L}?)(?:\p{Cf}?[-,\u2010-\u2014]\p{Cf}?(\d{1,3})(\p{L}?))*+\p{Cf}?\.?"
)


class Verse(NamedTuple):
    """The verses from `first` to `last` as one text. `part` is the letter of `3a`."""

    book: str
    chapter: int
    first: int
    last: int
    part: str
    text: str

    @classmethod
    def numbered(cls, book: str, chapter: int, number: str, text: str = "") -> "Verse | None":
        """From a number as it is written: `3`, `3a`, `3-4`, or in any script's digits."""
        if number.isdecimal() and len(number) <= 3:
            return cls(book, chapter, int(number), int(number), "", text)
        match = _NUMBER.fullmatch(number)
        if not match:
            return None
        first, last = int(match[1]), int(match[3] or match[1])
        if not first <= last <= first + LONGEST_BRIDGE:
            return None
        return cls(book, chapter, first, last, match[2] or match[4] or "", text)

    @property
    def reference(self) -> str:
        bridge = f"-{self.last}" if self.last > self.first else ""
        return f"{self.book} {self.chapter}:{self.first}{bridge}"


class BookNames:
    """Gives USFM's code for each book of a file, and keeps note of those that have none."""

    def __init__(self, file: TextFile) -> None:
        self._file = file
        self._unknown: dict[str, int] = {}

    def code(self, written: str, line: int) -> str:
        if code := book_code(written):
            return code
        self._unknown.setdefault(written.upper(), line)
        return written.upper()

    def warn(self) -> None:
        names = ", ".join(name[:30] for name in list(self._unknown)[:5])
        what = f"unknown book codes ({names}), which pair only with the same code"
        warn_at(self._file.name, what, list(self._unknown.values()))


def looks_like_ebible(lines: Sequence[str]) -> bool:
    """Cut to 66 books, it is known only by a `<range>` or a missing book."""
    if len(lines) not in (EBIBLE_LINES, EBIBLE_LINES_OF_66_BOOKS):
        return False
    blanks = bytes(not line.strip() for line in lines)
    if len(lines) == EBIBLE_LINES:
        return sum(blanks) >= EBIBLE_BLANKS
    return CONTINUED in lines or bytes([True] * SHORTEST_BOOK) in blanks


def without_ranges(lines: list[str]) -> list[str]:
    """Part of an eBible file passes for plain text, but its `<range>` is still no word."""
    return ["" if line == CONTINUED else line for line in lines] if CONTINUED in lines else lines


def parse_ebible(file: TextFile) -> list[Verse]:
    beyond = range(len(ebible_references()), len(file.lines))
    lost = [line + 1 for line in beyond if file.lines[line].strip()]
    warn_at(file.name, "verses left out from the books after Psalm 151", lost)
    return ebible_verses(file.lines)


def ebible_verses(lines: Sequence[str]) -> list[Verse]:
    """A line for each verse of a fixed list, blank where the translation lacks it."""
    rows = zip(ebible_references(), lines, strict=False)
    verses = bridged([Verse(*place, place[2], "", line.strip()) for place, line in rows])
    return [verse for verse in verses if verse.text]


def bridged(verses: Sequence[Verse]) -> Iterator[Verse]:
    """Stretch each verse over the `<range>` lines that follow it in its chapter."""
    for start, verse in enumerate(verses):
        if verse.text != CONTINUED:
            end = start + 1
            while end < len(verses) and verses[end].text == CONTINUED:
                if verses[end][:2] == verse[:2]:
                    verse = verse._replace(last=max(verse.last, verses[end].last))
                end += 1
            yield verse
