"""USFM: the words of the verses, without notes, headings or markup."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import regex

from tagbridge.errors import warn_at
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.verses import Verse

# Paragraphs that are not verse text: titles, headings, introductions and remarks.
HEADING = regex.compile(
    r"(?:id|ide|usfm|sts|rem|restore|h|toca?|mte?|ms|mr|s|sr|r|d|sp|sd|cl|cp|cd|qa|qd|lit|periph"
    r"|imte?|is|ipi?|imi?|ipq|imq|ipr|ipc|iq|ib|ili|iot?|iex|ie)\d?"
)
# Spans that are not verse text: notes, figures, and other numbers for a chapter or verse.
ASIDES = frozenset({"f", "fe", "ef", "x", "ex", "fig", "va", "vp", "ca", "rq", "fm", "cat", "esb"})

_PARAGRAPH = regex.compile(r"(?:p|m|po|pr|cls|pm[ocr]?|pi|mi|nb|pc|ph|b|q[rcm]?|l[hif]|lim|tr)\d?")
_CELL = regex.compile(r"t[hc][rc]?\d.*|pb")
# A milestone, which holds no text, or else a marker with the one space that ends it.
_MARKER = regex.compile(
    r"(\\[a-z][\w-]*+\s*+(?:\|[^\\]*+)?\\\*|\\\+?([a-zA-Z][a-zA-Z0-9-]*+)(?:(\*)|\s?))"
)
_OPENING = regex.compile(r"\s*\\(?:id|ide|usfm|h|c|v)\s")
_BOOK = regex.compile(r"[0-9A-Z]{3}")


def looks_like_usfm(lines: list[str]) -> bool:
    return _OPENING.match(next(filter(str.strip, lines), "")) is not None


@dataclass
class VerseCollector:
    """Gathers text under the book, chapter and verse that were last named."""

    file: TextFile
    book: str = ""
    chapter: int = 0
    opened: list[tuple[Verse, list[str]]] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    def open_book(self, code: str, line: int) -> None:
        if not _BOOK.fullmatch(code.upper()):
            raise self.file.error(f"expected a book code such as MAT, found {code[:20]!r}", line)
        self.book, self.chapter, self.pieces = code.upper(), 0, []

    def open_chapter(self, number: str, line: int) -> None:
        parsed = Verse.numbered(self.book, 0, number)
        if not parsed:
            raise self.file.error(f"expected a chapter number, found {number[:20]!r}", line)
        self.chapter, self.pieces = parsed.first, []

    def open_verse(self, number: str, line: int) -> None:
        if not self.book:
            raise self.file.error("a verse comes before any \\id that names its book", line)
        verse = Verse.numbered(self.book, self.chapter or 1, number)
        if not verse:
            raise self.file.error(f"expected a verse number, found {number[:20]!r}", line)
        self.pieces = []
        self.opened.append((verse, self.pieces))

    def verses(self) -> list[Verse]:
        if not self.book:
            raise self.file.error("has no \\id that names its book")
        return [v._replace(text=" ".join("".join(text).split())) for v, text in self.opened]


def parse_usfm(file: TextFile) -> list[Verse]:
    found = VerseCollector(file)
    numbered = {"id": found.open_book, "c": found.open_chapter, "v": found.open_verse}
    in_heading, aside, aside_line = False, "", 0
    unclosed = []
    for name, closing, text, line in _markers("\n".join(file.lines)):
        if aside:
            if name == aside + "e" == "esbe" or (closing and name == aside):
                aside = ""
            elif name in numbered or (aside != "esb" and _PARAGRAPH.fullmatch(name)):
                unclosed.append(aside_line)
                aside = ""
            else:
                continue
        if closing:
            pass
        elif name in ASIDES:
            aside, aside_line = name, line
            continue
        elif name in numbered:
            number, text = [*text.split(None, 1), "", ""][:2]
            numbered[name](number, line)
            in_heading = False
        elif HEADING.fullmatch(name):
            in_heading = True
        elif _PARAGRAPH.fullmatch(name) or _CELL.fullmatch(name):
            in_heading, text = False, " " + text
        if not in_heading:
            found.pieces.append(text.replace("~", " ").replace("//", " "))
    unclosed += [aside_line] * bool(aside)
    warn_at(file.name, "notes that are never closed, which may hide verse text", unclosed)
    return found.verses()


def _markers(content: str) -> Iterator[tuple[str, bool, str, int]]:
    """Each marker's name, whether it closes a span, the text after it, and its line."""
    parts = _MARKER.split(content)
    line = 1 + parts[0].count("\n")
    for start in range(1, len(parts), 4):
        marker, name, star, text = parts[start : start + 4]
        following = parts[start + 5 : start + 7]
        # A bar is also a full stop in Indic text. Only within a span does it start attributes.
        has_attributes = not star and following == [name, "*"]
        yield name or "", bool(star), text.partition("|")[0] if has_attributes else text, line
        line += marker.count("\n") + text.count("\n")
