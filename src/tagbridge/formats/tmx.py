"""TMX, the exchange format of translation memories."""

from typing import NamedTuple

import regex

from tagbridge.formats.markup import GAP, without_gaps
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.xmlfile import xml_events

# These hold the formatting codes of the original document, which are not text.
_CODES = frozenset({"bpt", "ept", "it", "ph", "ut"})
# A pair of codes may lie within a word, as bold letters do, unless it is one of these.
_PARTS_WORDS = regex.compile(r"(?i)</?(?:br|p|div|li|t[dhr]|h\d)\b|\\(?:par|line|tab|cell)\b")
LANGUAGES_SHOWN = 12


class Memory(NamedTuple):
    """Each unit's text by language code, the line on which it opens, and the source language."""

    units: list[dict[str, str]]
    lines: list[int]
    source: str

    def languages(self) -> list[str]:
        return list(dict.fromkeys(code for unit in self.units for code in unit))


def _code(written: str) -> str:
    return written.strip().lower().replace("_", "-")


def parse_tmx(file: TextFile) -> Memory:
    units: list[dict[str, str]] = []
    lines: list[int] = []
    source = language = ""
    pieces: list[str] = []
    for path, line, attributes, text, closes in xml_events(file):
        in_variant = path[-2:] == ("tu", "tuv")
        if attributes is not None:
            if path[-1] == "header":
                source = _code(attributes.get("srclang", ""))
            elif path[-1] in _CODES - {"bpt", "ept"}:
                pieces.append(GAP)
            elif path[-1] == "tu":
                if source in ("", "*all*"):
                    source = _code(attributes.get("srclang", ""))
                units.append({})
                lines.append(line)
            elif in_variant:
                language, pieces = _code(attributes.get("xml:lang", attributes.get("lang", ""))), []
                if not language:
                    raise file.error("a <tuv> has no xml:lang", line)
        elif closes and in_variant:
            units[-1].setdefault(language, without_gaps("".join(pieces)))
        elif "seg" in path and _CODES.isdisjoint(path):
            pieces.append(text)
        elif "seg" in path and _PARTS_WORDS.search(text):
            pieces.append(GAP)
    if not units:
        raise file.error("has no <tu> translation units")
    return Memory(units, lines, source)


def choose_languages(file: TextFile, memory: Memory, wanted: list[str]) -> list[str]:
    """`en` names `en-US` if that is the only English. Of two languages, none need be named."""
    present = memory.languages()
    listing = ", ".join(present[:LANGUAGES_SHOWN])
    if not wanted:
        if len(present) != 2:
            raise file.error(f"has the languages {listing}; name two, as in --sides en,fr")
        sources = _matching(memory.source, present)
        return present[::-1] if sources == present[1:] else present
    chosen = []
    for name in wanted:
        matches = _matching(_code(name), present)
        if len(matches) != 1:
            problem = "is ambiguous among" if matches else "is not one of"
            raise file.error(f"the language {name!r} {problem} {listing}")
        chosen += matches
    return chosen


def _matching(code: str, present: list[str]) -> list[str]:
    if code in present:
        return [code]
    return [each for each in present if each.startswith(f"{code}-") or code.startswith(f"{each}-")]
