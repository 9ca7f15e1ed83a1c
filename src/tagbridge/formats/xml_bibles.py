"""Bibles in XML: USX, USFX, OSIS, Zefania and CES. They differ only in what each element means."""

from collections.abc import Callable
from typing import Literal

import regex

from tagbridge.formats.books import book_code
from tagbridge.formats.markup import GAP
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.usfm import ASIDES, HEADING, PARAGRAPH, VerseCollector
from tagbridge.formats.verses import Verse
from tagbridge.formats.xmlfile import xml_events

# A `verse` ends with its element, and a `start` marks where one begins and may hold its number.
# Nothing in an `aside` is text, nor in a `heading` until a verse starts. A `block` parts words.
Role = Literal["verse", "start", "aside", "heading", "block", "inline"]
Dialect = Callable[[VerseCollector, str, dict[str, str], int], Role]
"""Gives an element's role, from its name, attributes and line, and opens what it numbers."""

_USFX_ASIDES = ASIDES | {"generated", "languagecode", "milestone", "sectionboundary", "ve"}
_OSIS_ASIDES = frozenset({"note", "header", "figure", "index", "rdg", "titlepage"})
_OSIS_BLOCKS = frozenset({"div", "p", "l", "lg", "lb", "list", "item", "row", "cell", "milestone"})
_OSIS_NOT_SCRIPTURE = frozenset({"introduction", "preface", "front", "back", "glossary"})
_ZEFANIA_ASIDES = frozenset(
    {"information", "note", "div", "caption", "remark", "xref", "prolog", "media", "appendix"}
)
_DOTTED = regex.compile(r"(?:[^\s:]++:|b\.)?+(\w++)\.(\d++)\.(\d++[a-z]?+)(?:[!.]([a-z])\b)?")


def parse_xml_bible(file: TextFile, dialect: Dialect) -> list[Verse]:
    found = VerseCollector(file)
    roles: list[Role] = []
    aside_depth = heading_depth = last_line = 0
    for path, line, attributes, text, closes in xml_events(file):
        last_line = line or last_line
        if aside_depth:
            aside_depth *= not closes or len(path) > aside_depth
        elif attributes is not None:
            role = dialect(found, path[-1].rpartition(":")[2].lower(), attributes, line)
            if role == "aside":
                aside_depth = len(path)
                found.add(GAP, line)
                continue
            roles.append(role)
            if role in ("verse", "start"):
                heading_depth = 0
            elif role != "inline":
                heading_depth = heading_depth or len(path) * (role == "heading")
                found.add(" ", line)
        elif closes:
            role = roles.pop()
            heading_depth *= len(path) > heading_depth
            if role == "verse":
                found.close_verse()
            elif role in ("heading", "block"):
                found.add(" ", line)
        elif not heading_depth and (roles[-1] != "start" or any(map(str.isalpha, text))):
            found.add(text, last_line)
    return found.verses()


def usx(found: VerseCollector, name: str, attributes: dict[str, str], line: int) -> Role:
    style = attributes.get("style", "")
    if name == "book":
        found.open_book(attributes.get("code", ""), line)
    elif name == "chapter" and "number" in attributes:
        found.open_chapter(attributes["number"], line)
    elif name == "verse" and "number" in attributes:
        found.open_verse(attributes["number"], line)
        return "start"
    if name in ("book", "note", "figure", "sidebar") or style in ASIDES:
        return "aside"
    if name == "para" and HEADING.fullmatch(style):
        return "heading"
    return "block" if name in ("para", "cell", "optbreak") else "inline"


def usfx(found: VerseCollector, name: str, attributes: dict[str, str], line: int) -> Role:
    """An element is named for its USFM marker, or gives that as `sfm`."""
    marker = attributes.get("sfm", name)
    if name in ("book", "id") and "id" in attributes:
        found.open_book(attributes["id"], line)
    elif name == "c":
        found.open_chapter(attributes.get("id", str(found.chapter + 1)), line)
    elif name == "v":
        found.open_verse(attributes.get("id", ""), line)
        return "start"
    if name in ("c", *_USFX_ASIDES) or marker in ASIDES:
        return "aside"
    if HEADING.fullmatch(marker):
        return "heading"
    is_block = PARAGRAPH.fullmatch(name) or name in ("tc", "tcr", "th", "thr", "optionallinebreak")
    return "block" if is_block else "inline"


def osis(found: VerseCollector, name: str, attributes: dict[str, str], line: int) -> Role:
    """A verse is an element, or lies between two empty ones that have `sID` and `eID`."""
    if name == "verse":
        if "eID" in attributes:
            found.close_verse()
            return "inline"
        _open_dotted(found, attributes.get("osisID") or attributes.get("sID", ""), line)
        return "start" if "sID" in attributes else "verse"
    if name in _OSIS_ASIDES:
        return "aside"
    if name == "q" and attributes.keys() & {"sID", "eID"}:
        found.add(attributes.get("marker", ""), line)
    if name in ("title", "head", "speaker") or attributes.get("type") in _OSIS_NOT_SCRIPTURE:
        return "heading"
    return "block" if name in _OSIS_BLOCKS else "inline"


def zefania(found: VerseCollector, name: str, attributes: dict[str, str], line: int) -> Role:
    if name == "biblebook":
        names = [attributes[key] for key in ("bnumber", "bname", "bsname") if key in attributes]
        found.open_book(next(filter(book_code, names), names[-1] if names else ""), line)
    elif name == "chapter":
        found.open_chapter(attributes.get("cnumber", ""), line)
    elif name == "vers":
        found.open_verse(attributes.get("vnumber", "") + attributes.get("aix", ""), line)
        return "verse"
    return "aside" if name in _ZEFANIA_ASIDES else "block" if name == "br" else "inline"


def ces(found: VerseCollector, name: str, attributes: dict[str, str], line: int) -> Role:
    if name == "seg" and attributes.get("type", "verse") == "verse":
        _open_dotted(found, attributes.get("id", ""), line)
        return "verse"
    return "aside" if name in ("cesheader", "head", "note") else "block"


def _open_dotted(found: VerseCollector, written: str, line: int) -> None:
    """`Mark.1.2`, or several such, which are a bridge."""
    places = _DOTTED.findall(written)
    if not places:
        raise found.file.error(f"expected a verse such as Mark.1.2, found {written[:30]!r}", line)
    book, chapter, first, part = places[0]
    last = [place[2] for place in places if place[:2] == (book, chapter)][-1]
    found.open_book(book, line)
    found.open_chapter(chapter, line)
    found.open_verse(first + part if last == first else f"{first}-{last}", line)


DIALECTS: dict[str, Dialect] = {each.__name__: each for each in (usx, usfx, osis, zefania, ces)}
