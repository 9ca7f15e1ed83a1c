"""Undo a spreadsheet's quoting of tab-separated cells. Any other quote is an ordinary character."""

import regex

_QUOTED = regex.compile(r'(?<=^|\t)"((?:[^"\t]++|"")*+)"(?=\t|$)')
_ALL_QUOTED = regex.compile(
    r'(?:"(?:[^"\t]++|"")*+"|[0-9]*+)(?:\t(?:"(?:[^"\t]++|"")*+"|[0-9]*+))++'
)


def unquoted(lines: list[str]) -> list[str]:
    """Without the quotes, if every cell that is not a number has them."""
    if all(_ALL_QUOTED.fullmatch(line) for line in lines if line.strip('" ')):
        return [_QUOTED.sub(_content, line) for line in lines]
    return lines


def unescaped(cell: str) -> str:
    """Most spreadsheets quote only a cell that holds a quote, which they double."""
    match = _QUOTED.fullmatch(cell) if '""' in cell[1:-1] else None
    return _content(match) if match else cell


def _content(match: regex.Match[str]) -> str:
    return match[1].replace('""', '"')
