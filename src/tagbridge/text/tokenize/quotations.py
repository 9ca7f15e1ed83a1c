"""Tell the single quotation mark from the letter that looks like it, by its partner."""

from collections.abc import Callable

import regex

from tagbridge.text.normalize import fold
from tagbridge.text.tokenize.plain import ZERO_WIDTH_SPACE, Letters

_MARK = "['‘’`]"
_WORD = rf"(?:[\p{{L}}\p{{M}}\p{{Sm}}-]|{_MARK}(?=[\p{{L}}\p{{Sm}}-])){{1,64}}+"
_INSIDE = r"\p{L}\p{M}\p{N}\p{Sm}"
_OPENER = rf"(?<![{_INSIDE}'‘’-]){_MARK}(?=(?P<opened>{_WORD}))"
_CLOSER = rf"(?<=(?P<closed>[{_INSIDE}'‘’-]{{1,64}}+)|[.,;:!?]){_MARK}(?![{_INSIDE}-])"
_EDGE = regex.compile(f"(?={_MARK})(?:{_OPENER}|{_CLOSER})")
_ANY_OPENER = regex.compile(rf"{_MARK}(?<![{_INSIDE}-].)\p{{L}}")
_ANY_CLOSER = regex.compile(rf"{_MARK}(?![{_INSIDE}-])")


def with_quotes_apart(line: str, letters: Letters, is_word: Callable[[str], bool]) -> str:
    """Part from its word each apostrophe that answers a quotation mark, unless it is known there.

    A mark is surely a quotation mark at an edge of words where the language has no such letter.
    """
    opens, closes = ("'" in edge for edge in (letters.start, letters.end))
    if not (_ANY_CLOSER if opens else _ANY_OPENER).search(line):
        return line
    cuts: list[int] = []
    is_open, doubtful = False, None
    for mark in _EDGE.finditer(line):
        opened, closed = mark["opened"], (mark["closed"] or "").lstrip("'‘’")
        if is_word(fold(mark[0] + opened if opened else closed + mark[0])):
            continue
        if opened and opens:
            doubtful = mark.end()
        elif opened:
            cuts += [doubtful] if is_open and doubtful else []
            is_open, doubtful = True, None
        elif closed and closes and closed[-1] not in "'‘’":
            doubtful = doubtful or (mark.start() if is_open else None)
        else:
            cuts += [doubtful] if doubtful and not is_open else []
            is_open, doubtful = False, None
    cuts += [doubtful] if is_open and doubtful else []
    edges = zip([0, *cuts], [*cuts, len(line)], strict=True)
    return ZERO_WIDTH_SPACE.join(line[start:end] for start, end in edges)
