"""USFM: the words of the verses, without notes, headings or markup."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from tagbridge.errors import warn_at
from tagbridge.formats.markup import GAP, without_gaps
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.verses import BookNames, Verse

# Paragraphs that are not verse text: titles, headings, introductions and remarks.
HEADING = regex.compile(
    r"(?:id|ide|usfm|sts|rem|restore|h|toca?|mte?|ms|mr|s|sr|r|d|sp|sd|cl|cp|cd|qa|qd|lit|periph"
    r"|imte?|is|ipi?|imi?|ipq|imq|ipr|ipc|iq|ib|il[fh]|ilim?|iot?|iex|ie)\d?"
)
_NOTES = frozenset({"f", "fe", "ef", "efe", "x", "ex", "esb"})
_NUMBERS = frozenset({"va", "vp", "ca"})
# Spans that are not verse text: notes, figures, and other numbers for a chapter or verse.
ASIDES = _NOTES | _NUMBERS | {"fig", "rq", "fm", "cat"}

PARAGRAPH = regex.compile(
    r"(?:p|m|po|pr|cls|pm[ocr]?|pi|mi|nb|pc|phi?|psi?|b|q[rcm]?|l[hif]|lim|tr)\d?|t[hc][rc]?\d.*|pb"
)
_IN_LINE = regex.compile(
    r"add(?:pn)?|bd(?:it)?|bk|dc|em|it|jmp|k|lik|litl|liv\d?|nd|no|ord|png?|pro|q[st]|qac|rb|ref"
    r"|sc|sig|sls|sup|tl|w[aghjl]?|ior|iqt|xt|"
)
# In these spans, all that follows a bar is an attribute. Elsewhere a bar may be a full stop.
_WITH_BARE_ATTRIBUTE = regex.compile(r"w[aghl]?|rb|jmp|xt|ref|tl|z.*")
_NAMED = r"""(?:[ \t]*+[\w-]++\s*+=\s*+"[^"\n]*+")"""
_ATTRIBUTES = regex.compile(rf"\|{_NAMED}++")
# A milestone, closed or not, which holds no text; or a marker with the one space that ends it.
_MARKER = regex.compile(
    rf"""( \\[a-z][\w-]*+ \s*+ (?:\|[^\\]*+)? \\\*
         | \\[a-z]\w*+-[se]\b (?:[ \t]*+\|{_NAMED}*+)?
         | \\\+? ([cv](?=\d)|[a-zA-Z][a-zA-Z0-9-]*+) (?:(\*)|\s?)
         )""",
    regex.VERBOSE,
)
_NUMBERED = ("id", "c", "v")


class VerseCollector:
    """Gathers text under the book, chapter and verse that were last named."""

    def __init__(self, file: TextFile) -> None:
        self.file = file
        self.book, self.chapter = "", 0
        self._books = BookNames(file)
        self._opened: list[tuple[Verse, list[str]]] = []
        self._pieces: list[str] | None = None
        self._outside: dict[int, str] = {}

    def open_book(self, name: str, line: int) -> None:
        if not name.strip():
            raise self.file.error("expected a book code such as MAT, found none", line)
        self.book, self.chapter, self._pieces = self._books.code(name, line), 0, None

    def open_chapter(self, number: str, line: int) -> None:
        parsed = Verse.numbered(self.book, 0, number.strip())
        if not parsed:
            raise self.file.error(f"expected a chapter number, found {number[:20]!r}", line)
        self.chapter, self._pieces = parsed.first, None

    def open_verse(self, number: str, line: int) -> None:
        if not self.book:
            raise self.file.error("a verse comes before any \\id that names its book", line)
        verse = Verse.numbered(self.book, self.chapter or 1, number.strip())
        if not verse:
            raise self.file.error(f"expected a verse number, found {number[:20]!r}", line)
        self._pieces = []
        self._opened.append((verse, self._pieces))

    def close_verse(self) -> None:
        self._pieces = None

    def add(self, text: str, line: int) -> None:
        if self._pieces is not None:
            self._pieces.append(text)
        elif self.chapter and any(map(str.isalpha, text)):  # an introduction has no chapter
            self._outside[line] = self.book

    def verses(self) -> list[Verse]:
        if not self.book:
            raise self.file.error("has no \\id or other mark that names a book of the Bible")
        books = {"", *(verse.book for verse, _ in self._opened)}  # a glossary has no verses
        lines = [line for line, book in self._outside.items() if book in books]
        warn_at(self.file.name, "text left out, as it stands in no verse", lines)
        self._books.warn()
        return [v._replace(text=without_gaps("".join(text))) for v, text in self._opened]


class _Marker(NamedTuple):
    """A marker and the text after it. A milestone has no name."""

    name: str
    closes: bool
    opens_line: bool
    text: str
    line: int


def parse_usfm(file: TextFile) -> list[Verse]:
    found = VerseCollector(file)
    numbered = {"id": found.open_book, "c": found.open_chapter, "v": found.open_verse}
    markers = list(_markers("\n".join(file.lines)))
    in_heading = False
    for name, closes, opens_line, text, line in _without_asides(file, markers):
        if closes:
            pass
        elif name in numbered:
            number, text = [*text.split(None, 1), "", ""][:2]
            numbered[name](number, line)
            in_heading = name == "id"
        elif HEADING.fullmatch(name):
            in_heading = True
        elif PARAGRAPH.fullmatch(name) or (opens_line and not _IN_LINE.fullmatch(name)):
            in_heading, text = False, " " + text
        if not in_heading:
            found.add(text.replace("~", " ").replace("//", " "), line)
    return found.verses()


def _without_asides(file: TextFile, markers: Sequence[_Marker]) -> Iterator[_Marker]:
    unclosed = []
    skipped_to = 0
    for place, marker in enumerate(markers):
        if place < skipped_to:
            continue
        if marker.closes or marker.name not in ASIDES:
            yield marker
            continue
        end, closed = _end_of_aside(markers, place)
        if closed:
            skipped_to, text = end + 1, markers[end].text
        elif marker.name in _NUMBERS:
            text = [*marker.text.split(None, 1), "", ""][1]
        elif marker.name == "fm":
            text = marker.text
        else:
            unclosed.append(marker.line)
            skipped_to, text = end if marker.name in _NOTES else 0, " "
        yield _Marker("", False, False, GAP + text, marker.line)
    warn_at(file.name, "notes that are never closed, which may hide verse text", unclosed)


def _end_of_aside(markers: Sequence[_Marker], start: int) -> tuple[int, bool]:
    """The marker that closes it, or else the first that cannot be inside it."""
    aside = markers[start].name
    for place in range(start + 1, len(markers)):
        name, closes = markers[place][:2]
        if (closes and name == aside) or name == f"{aside}e" == "esbe":
            return place, True
        if name in (aside, *_NUMBERED) or (aside != "esb" and PARAGRAPH.fullmatch(name)):
            return place, False
    return len(markers), False


def _markers(content: str) -> Iterator[_Marker]:
    parts = _MARKER.split(content)
    yield _Marker("", False, False, parts[0], 1)
    line, opens_line = 1 + parts[0].count("\n"), True
    for start in range(1, len(parts), 4):
        marker, name, star, written = parts[start : start + 4]
        text = written
        if "|" in text:
            following, ends_span = [*parts[start + 5 : start + 7], "", ""][:2]
            is_bare = ends_span and _WITH_BARE_ATTRIBUTE.fullmatch(following)
            text = text.partition("|")[0] if is_bare else _ATTRIBUTES.sub("", text)
        yield _Marker(name or "", bool(star), opens_line, text, line)
        line += marker.count("\n") + written.count("\n")
        opens_line = (written or marker).endswith("\n")
