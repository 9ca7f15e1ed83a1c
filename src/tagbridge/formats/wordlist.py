"""Words with their tags: a filled-in review sheet, or any list."""

import csv
import difflib
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

import regex

from tagbridge.errors import warn, warn_at
from tagbridge.formats.sheets import Row, delimited_rows, is_workbook, unshielded, workbook_pages
from tagbridge.formats.textfile import TextFile
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.normalize import fold
from tagbridge.text.tagset import UPOS, UPOS_KEY, TagSet, is_mostly_upos

# How far down a header may stand, below titles and notes.
HEADER_ROWS = 30

_WORD_HEADS, _TAG_HEADS = ("word", "words", "form"), ("tags", "tag", "upos", "xpos", "pos")
_BETWEEN_TAGS = regex.compile(r"\s*(?:[,;/|]|\bor\b)\s*")
_FIRST_SEPARATOR = regex.compile(r'\s*(?:"(?:[^"]|"")+"|\S[^\s,;]*)(?: *([,;])| )')


@dataclass(frozen=True, eq=False)
class WordList:
    """Rows of (number, word, cells that hold tags), as typed. The tags are not yet checked."""

    file: TextFile
    rows: list[tuple[int, str, list[str]]]

    @classmethod
    def read(cls, file: TextFile) -> Self:
        if isinstance(file.memory, Mapping):
            given = ([tags] if isinstance(tags, str) else [*tags] for tags in file.memory.values())
            return cls(file, list(zip(count(1), file.memory, given)))
        pages = workbook_pages(file) if is_workbook(file) else [_text_rows(file)]
        tables = [rows for page in pages if (rows := _below_header(file, page)) is not None]
        if tables:
            return cls(file, [row for table in tables for row in table])
        rows = []
        for number, cells in pages[0]:
            if len(cells) == 1 and cells[0].strip():
                raise file.error(f"expected a word and its tags, found {cells[0][:60]!r}", number)
            # A count after the tags is common, and says nothing of them.
            tags = [cell for cell in cells[1:] if not cell.strip().isdigit()]
            rows.append((number, cells[0] if cells else "", tags))
        return cls(file, rows)

    def entries(self, tags: TagSet) -> list[tuple[str, frozenset[str]]]:
        """Each folded word, with those of `tags` that its row names."""
        names = {name: tag for tag, (name, _) in UPOS_KEY.items() if tag in tags}
        names |= {tag.lower(): tag for tag in tags} | {tag: tag for tag in tags}
        entries, phrases = [], []
        for number, typed, cells in self.rows:
            word = fold(typed.strip())
            given = [tag for cell in cells for tag in self._tags(cell.strip(), names, number)]
            glued = not cells and typed != typed.upper() and typed.endswith(tags)
            if (given and not word) or glued:
                raise self.file.error("expected a word and its tags, each in its column", number)
            if word:
                entries.append((word, frozenset(given)))
            if given and " " in word:
                phrases.append(number)
        warn_at(self.file.name, "entries of several words, which raw text never matches", phrases)
        if not any(given for _, given in entries):
            warn(f"{self.file.name}: no word has a tag; a proposal counts once it is under `tags`")
        return entries

    def describe(self) -> dict[str, str]:
        """The file's name, and the SHA-256 of its words and tags."""
        content = json.dumps([row[1:] for row in self.rows if row[1]]).encode()
        return {"name": Path(self.file.name).name, "sha256": hashlib.sha256(content).hexdigest()}

    def _tags(self, cell: str, names: dict[str, str], number: int) -> list[str]:
        if tag := names.get(cell) or names.get(cell.lower()):
            return [tag]
        parts = _BETWEEN_TAGS.split(cell) if _BETWEEN_TAGS.search(cell) else cell.split()
        if parts != [cell]:
            return [tag for part in parts for tag in self._tags(part, names, number)]
        (nearest,) = difflib.get_close_matches(cell.lower(), names, 1, 0)
        raise self.file.error(
            f"{cell[:60]!r} is not a tag; the nearest is {names[nearest]}", number
        )


def dictionary_of(lists: Sequence[WordList], tags: TagSet) -> Dictionary:
    """A word that is listed more than once may take all its tags."""
    if is_mostly_upos(tags):
        tags = tuple(sorted({*tags, *UPOS}))
    entries: dict[str, frozenset[str]] = {}
    for each in lists:
        for word, given in each.entries(tags):
            entries[word] = entries.get(word, frozenset()) | given
    return Dictionary(entries)


def _text_rows(file: TextFile) -> list[Row]:
    opening = [line for line in file.lines if line.strip()][:HEADER_ROWS]
    for separator in "\t,;":
        if any(_columns(line.replace('"', "").split(separator)) for line in opening):
            return delimited_rows(file, separator)
    rows: list[Row] = []
    for number, line in enumerate(file.lines, 1):  # a typed list may change its ways on any line
        found = _FIRST_SEPARATOR.match(line)
        separator = "\t" if "\t" in line or not found else found[1] or " "
        quote = None if line.count('"') % 2 else '"'
        cells = csv.reader([line.lstrip(" ")], delimiter=separator, quotechar=quote)
        try:
            rows.append((number, next(cells)))
        except csv.Error as error:
            raise file.error(f"cannot be read as a word and its tags ({error})", number) from None
    return rows


def _columns(cells: list[str]) -> tuple[int, int] | None:
    """Where a header has its words and its tags."""
    heads = [cell.strip().lower() for cell in cells]
    found = [[heads.index(h) for h in names if h in heads] for names in (_WORD_HEADS, _TAG_HEADS)]
    return (found[0][0], found[1][0]) if all(found) else None


def _below_header(file: TextFile, rows: list[Row]) -> list[tuple[int, str, list[str]]] | None:
    rows = [row for row in rows if any(row[1])]
    for place, (_, header) in enumerate(rows[:HEADER_ROWS]):
        if columns := _columns(header):
            word, tags = columns
            return [
                (
                    number,
                    "".join(cells[word : word + 1]) if is_workbook(file) else _word(cells, word),
                    # Commas between tags spill over where they also part the columns.
                    cells[tags:] if tags == len(header) - 1 else cells[tags : tags + 1],
                )
                for number, cells in rows[place + 1 :]
                if not _columns(cells)
            ]
    return None


def _word(cells: list[str], column: int) -> str:
    return unshielded("".join(cells[column : column + 1]))
