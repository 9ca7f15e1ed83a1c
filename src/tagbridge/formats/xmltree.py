"""XML as a tree whose elements know their lines, for files that are written back."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder, indent, tostring

from tagbridge.formats.textfile import TextFile
from tagbridge.formats.xmlfile import xml_events

MAX_ELEMENTS = 5_000_000


class XmlTree:
    def __init__(self, file: TextFile) -> None:
        builder = TreeBuilder()
        self.lines: dict[Element, int] = {}
        for path, line, attributes, text, closes in xml_events(file):
            if attributes is not None:
                self.lines[builder.start(path[-1], attributes)] = line
                if len(self.lines) > MAX_ELEMENTS:
                    raise file.error(f"has more than the limit of {MAX_ELEMENTS:,} elements", line)
            elif closes:
                builder.end(path[-1])
            else:
                builder.data(text)
        self.root = builder.close()

    def written(self) -> str:
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(self.root, "unicode")}\n'


def text_of(element: Element | None) -> str:
    """All the text inside, on one line."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def typed(parent: Element, path: str, **attributes: str) -> Iterator[Element]:
    for element in parent.iterfind(path):
        if attributes.items() <= element.attrib.items():
            yield element


def insert(parent: Element, place: int, child: Element) -> None:
    """Add a child, indented as the others are."""
    margin = parent.text or ""
    if len(parent) and margin.isspace():
        indent(child, margin[-1], len(margin) - margin.rfind("\n") - 1)
        child.tail = margin
        if place >= len(parent):
            child.tail, parent[-1].tail = parent[-1].tail, margin
    parent.insert(place, child)
