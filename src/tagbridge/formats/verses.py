"""Verses, and the two formats that give each a line: keyed by reference, and eBible's."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import regex

from tagbridge.errors import warn_at
from tagbridge.formats.quoting import unescaped, unquoted
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.versification import ebible_references

EBIBLE_LINES = 41_899
# No translation has all of eBible's books, so its files have at least this many blank lines.
EBIBLE_BLANKS = 1_000
LONGEST_BRIDGE = 200
CONTINUED = "<range>"

_NUMBER = regex.compile(
    r"(\d{1,3})(\p{L}?)(?:\p{Cf}?[-,\u2010-\u2014]\p{Cf}?(\d{1,3})(\p{L}?))*+\p{Cf}?\.?"
)
_KEYED = regex.compile(
    r"""\ *+ (?|
      ([1-4]?\ ?\p{L}[\p{L}\p{M}\d\ ]{1,30}?) [\ \xa0.] (\d{1,3}) [:.] (\d\S{0,11}) \ *+ (?:\t|$)
    | ([1-4A-Z][A-Z][A-Z\d]) (?| \ (\d{1,3}): | \t(\d{1,3})\t ) (\d\S{0,11}) (?:\s|$)
    )""",
    regex.VERBOSE,
)
_LINES_SAMPLED = 20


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


def looks_keyed(lines: Sequence[str]) -> bool:
    sample = unquoted(list(islice(filter(str.strip, lines), _LINES_SAMPLED)))
    texts = [line[match.end() :] for line in sample if (match := _KEYED.match(line))]
    return 2 * len(texts) >= len(sample) and any(texts)


def parse_keyed(file: TextFile) -> list[Verse]:
    """`GEN 1:1`, a tab, the text. Rows above the first verse are a title or a header."""
    verses: list[Verse] = []
    for number, line in enumerate(unquoted(file.lines), 1):
        if match := _KEYED.match(line):
            text = unescaped(line[match.end() :].strip())
            if verse := Verse.numbered(match[1].upper(), int(match[2]), match[3], text):
                if "\t" in text:
                    cause = "has a second text column; for two languages in a file, use --parallel"
                    raise file.error(cause, number)
                verses.append(verse)
                continue
        if line.strip() and (verses or match):
            cause = f"expected a reference such as GEN 1:1 and a tab, found {line[:30]!r}"
            raise file.error(cause, number)
    return list(_bridged(verses))


def looks_like_ebible(lines: Sequence[str]) -> bool:
    return len(lines) == EBIBLE_LINES and sum(not line.strip() for line in lines) >= EBIBLE_BLANKS


def parse_ebible(file: TextFile) -> list[Verse]:
    """A line for each verse of a fixed list, blank where the translation lacks it."""
    references = ebible_references()
    beyond = [k + 1 for k in range(len(references), EBIBLE_LINES) if file.lines[k].strip()]
    warn_at(file.name, "verses left out from the books after Psalm 151", beyond)
    rows = zip(references, file.lines, strict=False)
    return list(_bridged([Verse(*place, place[2], "", line.strip()) for place, line in rows]))


def _bridged(verses: Sequence[Verse]) -> Iterator[Verse]:
    """Stretch each verse over the `<range>` lines that follow it in its chapter."""
    for start, verse in enumerate(verses):
        if verse.text != CONTINUED:
            end = start + 1
            while end < len(verses) and verses[end].text == CONTINUED:
                if verses[end][:2] == verse[:2]:
                    verse = verse._replace(last=max(verse.last, verses[end].last))
                end += 1
            yield verse
