"""Read XML as a stream of events. Entities are refused, and nothing is fetched."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat

from tagbridge.formats.textfile import TextFile

MAX_DEPTH = 200
MAX_ELEMENT_BYTES = 20_000_000


class Event(NamedTuple):
    """`path` names the open elements, innermost last. Text has no attributes and is no edge."""

    path: tuple[str, ...]
    line: int
    attributes: dict[str, str] | None = None
    text: str = ""
    closes: bool = False


def xml_events(file: TextFile) -> Iterator[Event]:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    events: list[Event] = []
    path: tuple[str, ...] = ()

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal path
        path = (*path, name)
        if len(path) > MAX_DEPTH:
            raise file.error(f"elements nest over {MAX_DEPTH} deep", parser.CurrentLineNumber)
        events.append(Event(path, parser.CurrentLineNumber, attributes))

    def end(_: str) -> None:
        nonlocal path
        events.append(Event(path, parser.CurrentLineNumber, closes=True))
        path = path[:-1]

    def refuse(name: str, *_: object) -> None:
        cause = f"uses the XML entity {name[:20]!r}; write its text out"
        raise file.error(cause, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: events.append(Event(path, 0, text=text))
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    unbroken = 0
    try:
        for block in file.limited_blocks():
            parser.Parse(block)
            unbroken = 0 if any(not event.text for event in events) else unbroken + len(block)
            if unbroken > MAX_ELEMENT_BYTES:
                cause = f"an element is longer than the limit of {MAX_ELEMENT_BYTES:,} bytes"
                raise file.error(cause, parser.CurrentLineNumber)
            yield from events
            events.clear()
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise file.error(f"broken XML: {expat.ErrorString(error.code)}", error.lineno) from None
    except (LookupError, ValueError):
        raise file.error("its XML encoding cannot be read; save it as UTF-8", 1) from None
    yield from events
