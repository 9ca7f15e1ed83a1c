"""Both languages in one file: columns parted by tabs or by `|||`, or TMX."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import islice
from statistics import median

import numpy as np
import regex

from tagbridge.errors import UsageError
from tagbridge.formats.documents import Document
from tagbridge.formats.parallel import Finding, ParallelText, pair_by_line
from tagbridge.formats.quoting import unescaped, unquoted
from tagbridge.formats.textfile import TextFile, format_suffix
from tagbridge.formats.tmx import Memory, choose_languages, parse_tmx

BARS = "|||"
ROWS_SAMPLED = 200
MOST_TITLE_ROWS = 5
LONGEST_LABEL = 3

_STOP = regex.compile(r"\p{Sentence_Terminal}\W*$")


class PairFile:
    """A column that serves several pairs of sides is one document."""

    def __init__(self, file: TextFile) -> None:
        self.file = file
        self._documents: dict[object, Document] = {}

    def parallel(self, sides: str | None = None) -> ParallelText:
        """`sides` is two column numbers, two names from the header, or two language codes."""
        wanted = [name.strip() for name in sides.split(",")] if sides else []
        if sides and (len(wanted) != 2 or not all(wanted)):
            raise UsageError(f"--sides takes two columns or languages, as in 1,3; found {sides!r}")
        if format_suffix(self.file.path) in (".tmx", ".xml"):
            return self._from_tmx(wanted)
        return self._from_table(wanted)

    def _document(self, key: object, read: Callable[[], list[str]], numbers: list[int]) -> Document:
        if key not in self._documents:
            self._documents[key] = Document(self.file.name, read(), numbers)
        return self._documents[key]

    @cached_property
    def _memory(self) -> Memory:
        return parse_tmx(self.file)

    def _from_tmx(self, wanted: list[str]) -> ParallelText:
        units, lines, _ = self._memory

        def side(code: str) -> Document:
            return self._document(code, lambda: [unit.get(code, "") for unit in units], lines)

        return pair_by_line(*map(side, choose_languages(self.file, self._memory, wanted)))

    @cached_property
    def _separator(self) -> str:
        lines = self.file.lines
        sample = list(islice(filter(str.strip, lines), ROWS_SAMPLED))
        tabs, bars = (sum(mark in line for line in sample) for mark in ("\t", BARS))
        if not sample:
            raise self.file.error("no pair is usable: it has no text")
        if 2 * max(tabs, bars) < len(sample):
            cause = f"expected a sentence, a tab or {BARS}, and its translation"
            plain = next(line for line in sample if "\t" not in line and BARS not in line)
            raise self.file.error(f"{cause}; found {plain[:40]!r}", lines.index(plain) + 1)
        return "\t" if tabs > bars else BARS

    @cached_property
    def _rows(self) -> list[list[str]]:
        lines, separator = unquoted(self.file.lines), self._separator
        return [[unescaped(cell.strip()) for cell in line.split(separator)] for line in lines]

    def _from_table(self, wanted: list[str]) -> ParallelText:
        rows = self._rows
        names = [name.lower() for name in wanted if not name.isdecimal()]
        start = 0 if self._separator == BARS else _first_pair(rows, names)
        header = [cell.lower() for cell in next(filter(any, reversed(rows[:start])), [])]
        columns = [self._column(name, header) for name in wanted] or [0, 1]
        width = max(columns) + 1
        numbers = list(range(start + 1, len(rows) + 1))
        for number, row in zip(numbers, rows[start:], strict=True):
            if any(row) and (len(row) < width or (not wanted and any(row[width:]))):
                remedy = "; choose two with --sides, as in --sides 2,3" * (len(row) > width)
                cause = f"found {len(row)} column{'s' * (len(row) > 1)}, expected {width}{remedy}"
                raise self.file.error(cause, number)

        def side(column: int) -> Document:
            return self._document(
                (column, start),
                lambda: [r[column] if any(r) else "" for r in rows[start:]],
                numbers,
            )

        parallel = pair_by_line(*map(side, columns))
        titles = np.flatnonzero([any(row) for row in rows[:start]])
        whole = Document(self.file.name, self.file.lines)
        skipped = Finding.at("source", whole, "rows taken for a title or header", titles)
        return replace(parallel, findings=() if names else (skipped,))

    def _column(self, name: str, header: list[str]) -> int:
        if name.isdecimal() and int(name) > 0:
            return int(name) - 1
        if header.count(name.lower()) != 1:
            raise self.file.error(f"has no one column named {name!r}; columns count from 1")
        return header.index(name.lower())


def _first_pair(rows: list[list[str]], names: list[str]) -> int:
    """Past the title rows, which have one cell, and past a header, which has only labels."""
    filled = list(islice((k for k, row in enumerate(rows) if any(row)), ROWS_SAMPLED))
    for row in filled[: MOST_TITLE_ROWS + 1]:
        if names and set(names) <= {cell.lower() for cell in rows[row]}:
            return row + 1
    titles = 0
    while titles < min(MOST_TITLE_ROWS, len(filled) - 1) and _is_title(rows[filled[titles]]):
        titles += 1
    first, *others = (rows[row] for row in filled[titles:])
    # In a word list every row looks like a header, and none is taken for one.
    if others and _has_only_labels(first) and not median(map(_has_only_labels, others)):
        return filled[titles] + 1
    # With no header below it, a row that has a tab is a pair with an empty side.
    return filled[titles - 1] + 1 if titles and len(rows[filled[titles - 1]]) == 1 else 0


def _is_title(row: list[str]) -> bool:
    return bool(row[0]) and not any(row[1:]) and not _STOP.search(row[0])


def _has_only_labels(row: list[str]) -> bool:
    return sum(map(bool, row)) > 1 and all(
        len(cell.split()) <= LONGEST_LABEL and not _STOP.search(cell) for cell in row
    )
