"""USX, the XML form of USFM, in versions 2 and 3."""

from tagbridge.formats.textfile import TextFile
from tagbridge.formats.usfm import ASIDES, HEADING, VerseCollector
from tagbridge.formats.verses import Verse
from tagbridge.formats.xmlfile import xml_events

_ASIDE_ELEMENTS = ("note", "figure", "sidebar")
_SPACED_ELEMENTS = ("para", "cell", "optbreak")


def parse_usx(file: TextFile) -> list[Verse]:
    found = VerseCollector(file)
    aside_depth = 0
    in_heading = False
    for path, line, attributes, text, closes in xml_events(file):
        if aside_depth:
            aside_depth = 0 if closes and len(path) == aside_depth else aside_depth
        elif attributes is not None:
            name, style = path[-1], attributes.get("style", "")
            if name in _ASIDE_ELEMENTS or style in ASIDES:
                aside_depth = len(path)
            elif name == "book":
                found.open_book(attributes.get("code", ""), line)
            elif name == "chapter" and "number" in attributes:
                found.open_chapter(attributes["number"], line)
            elif name == "verse" and "number" in attributes:
                found.open_verse(attributes["number"], line)
                in_heading = False
            elif name in _SPACED_ELEMENTS:
                found.pieces.append(" ")
                if name != "optbreak":
                    in_heading = HEADING.fullmatch(style) is not None
        elif not in_heading:
            found.pieces.append(text)
    return found.verses()
