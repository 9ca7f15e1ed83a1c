"""Words with their tags: a filled-in review sheet, or any list."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

from tagbridge.errors import warn
from tagbridge.formats.detect import format_of, wrong_format
from tagbridge.formats.labels import Labels
from tagbridge.formats.sheets import unshielded
from tagbridge.formats.tables import (
    TABLES,
    Row,
    delimited_rows,
    headed_separator,
    header_of,
    typed_rows,
    word_and_tags,
    workbook_pages,
)
from tagbridge.formats.textfile import TextFile
from tagbridge.text.tagset import UPOS


class Listed(NamedTuple):
    """`cells` hold the tags, and `extra` is the cell of one more column."""

    line: int
    word: str
    cells: list[str]
    extra: str = ""


@dataclass(frozen=True, eq=False)
class WordList:
    """The rows are as typed. Their tags are not yet checked."""

    file: TextFile
    rows: list[Listed]

    @classmethod
    def read(cls, file: TextFile, extra: str = "") -> Self:
        if isinstance(file.memory, Mapping):
            given = ([tags] if isinstance(tags, str) else [*tags] for tags in file.memory.values())
            return cls(file, list(map(Listed, count(1), file.memory, given)))
        format = format_of(file)
        if format not in TABLES:
            raise wrong_format(file, format, "a list of words or a lexicon")
        if format == "xlsx":
            pages = [*workbook_pages(file).values()] or [[]]
        else:
            separator = headed_separator(file)
            pages = [delimited_rows(file, separator) if separator else typed_rows(file)]
        found = (_below_header(page, extra, format != "xlsx") for page in pages)
        if tables := [table for table in found if table is not None]:
            return cls(file, [row for table in tables for row in table])
        rows = []
        for number, cells in pages[0]:
            if len(cells) == 1 and cells[0].strip() and format != "xlsx":
                raise file.error(f"expected a word and its tags, found {cells[0][:60]!r}", number)
            # A count after the tags is common, and says nothing of them.
            tags = [cell for cell in cells[1:] if not cell.strip().isdigit()]
            rows.append(Listed(number, cells[0] if cells else "", tags))
        return cls(file, rows)

    def entries(self, labels: Labels) -> list[tuple[str, frozenset[str]]]:
        """Each word as typed, with the tags that its row names."""
        entries, is_blank = [], True
        for line, word, cells, _ in self.rows:
            given = frozenset[str]().union(*(labels.tags_of(c, self.file, line) for c in cells))
            glued = not cells and word != word.upper() and word.endswith(UPOS)
            if (given and not word.strip()) or glued:
                raise self.file.error("expected a word and its tags, each in its column", line)
            if word.strip():
                entries.append((word, given))
            is_blank &= not any(map(str.strip, cells))
        if is_blank:
            warn(f"{self.file.name}: no word has a tag; a proposal counts once it is under `tags`")
        return entries

    def describe(self) -> dict[str, str]:
        """The file's name, and the SHA-256 of its words and tags."""
        content = json.dumps([row[1:3] for row in self.rows if row.word]).encode()
        return {"name": Path(self.file.name).name, "sha256": hashlib.sha256(content).hexdigest()}


def _below_header(rows: list[Row], extra: str, is_text: bool) -> list[Listed] | None:
    rows = [row for row in rows if any(row[1])]
    if (found := header_of(rows)) is None:
        return None
    place, header = found
    word, tags = word_and_tags(header) or (0, 1)
    more = header.index(extra) if extra and extra in header else None
    # Commas between tags spill over where they also part the columns.
    end = None if is_text and tags == len(header) - 1 else tags + 1

    def cell(cells: list[str], column: int | None) -> str:
        text = "" if column is None else "".join(cells[column : column + 1])
        return unshielded(text) if is_text else text

    return [
        Listed(number, cell(cells, word), cells[tags:end], cell(cells, more))
        for number, cells in rows[place + 1 :]
        if cells != rows[place][1]
    ]
