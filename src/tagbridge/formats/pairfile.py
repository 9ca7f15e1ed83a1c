"""Both languages in one file: a table, TMX, JSON Lines, CoNLL-U or an interlinear text."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import islice
from statistics import median, mode

import numpy as np
import regex

from tagbridge.errors import InputError, UsageError, warn_at
from tagbridge.formats.detect import INTERLINEAR, Format, format_of, wrong_format
from tagbridge.formats.documents import Document
from tagbridge.formats.folders import opened_folder
from tagbridge.formats.jsonpairs import parse_json_pairs
from tagbridge.formats.parallel import Finding, ParallelText, pair_by_line
from tagbridge.formats.quoting import unescaped, unquoted
from tagbridge.formats.tables import TABLES, Row, sheet_rows
from tagbridge.formats.textfile import TextFile, format_suffix
from tagbridge.formats.tiers import NAMES_SHOWN, Tiers
from tagbridge.formats.tmx import Memory, choose_languages, parse_tmx
from tagbridge.text.normalize import has_letter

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
        """`sides` is two column numbers, or two names of columns, languages, tiers or markers."""
        if self._format in (*INTERLINEAR, "conllu"):
            return self._from_tiers(sides)
        if self._format in ("folder", "zip"):
            return self._from_folder(sides)
        wanted = [name.strip() for name in sides.split(",")] if sides else []
        if sides and (len(wanted) != 2 or not all(wanted)):
            raise UsageError(f"--sides takes two columns or languages, as in 1,3; found {sides!r}")
        if self._format in ("tmx", "jsonl"):
            return self._from_units(wanted)
        if self._format not in TABLES:
            raise wrong_format(self.file, self._format, "a text with its translation")
        return self._from_table(wanted)

    @cached_property
    def _format(self) -> Format:
        format = format_of(self.file)
        if format == "verses":  # a table whose rows open with a reference
            return "csv" if format_suffix(self.file.path) == ".csv" else "text"
        return format

    @cached_property
    def _tiers(self) -> Tiers:
        from tagbridge.formats.comments import Comments
        from tagbridge.formats.interlinear import read_tiers

        return Comments(self.file) if self._format == "conllu" else read_tiers(self.file)

    def _from_tiers(self, sides: str | None) -> ParallelText:
        from tagbridge.formats.comments import Comments
        from tagbridge.formats.interlinear import Interlinear, choose_pair

        tiers = self._tiers
        if len(tiers.names) == 1:
            raise self.file.error(f"has no translations, only the {tiers.unit} {tiers.names[0]}")
        choice = choose_pair(self.file, tiers, sides)
        # The file's own text may be the source, as where a treebank is tagged already.
        is_reversed = choice.translation in tiers.texts and choice.text not in tiers.texts
        if is_reversed:
            choice = choice._replace(text=choice.translation, translation=choice.text)
        read = Interlinear(self.file, tiers, choice)
        text = read.document()
        if isinstance(tiers, Comments) and choice.text == "text":
            text = tiers.document
        pair = (
            self._documents.setdefault(choice[:2], read.translation()),
            self._documents.setdefault(choice.text, text),
        )
        return pair_by_line(*(pair[::-1] if is_reversed else pair))

    def _from_folder(self, sides: str | None) -> ParallelText:
        with opened_folder(self.file) as contents:
            members = [each for each in contents.texts if each.format in (*INTERLINEAR, "conllu")]
            read = {name: PairFile(file).parallel(sides) for name, file, _ in members}
        if not read:
            raise self.file.error(
                "holds no interlinear texts; give two folders as --source and --target"
            )
        others = [each.name for each in contents.texts if each.name not in read]
        warn_at(self.file.name, "files left out, as they are not interlinear", others, "file")
        source = Document.joined(self.file.name, {name: each.source for name, each in read.items()})
        target = Document.joined(self.file.name, {name: each.target for name, each in read.items()})
        return pair_by_line(source, self._documents.setdefault(tuple(target.lines), target))

    def _document(self, key: object, read: Callable[[], list[str]], numbers: list[int]) -> Document:
        if key not in self._documents:
            self._documents[key] = Document(self.file.name, read(), numbers)
        return self._documents[key]

    @cached_property
    def _memory(self) -> Memory:
        return parse_tmx(self.file) if self._format == "tmx" else parse_json_pairs(self.file)

    def _from_units(self, wanted: list[str]) -> ParallelText:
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
    def _rows(self) -> list[Row]:
        if self._format in ("csv", "xlsx"):
            rows = sheet_rows(self.file)
            if not any(cell.strip() for _, cells in rows for cell in cells):
                raise self.file.error("no pair is usable: it has no text")
            return [(line, [" ".join(cell.split()) for cell in cells]) for line, cells in rows]
        lines, separator = unquoted(self.file.lines), self._separator
        cells = ([unescaped(cell.strip()) for cell in line.split(separator)] for line in lines)
        return list(enumerate(cells, 1))

    def _from_table(self, wanted: list[str]) -> ParallelText:
        lines, rows = [line for line, _ in self._rows], [cells for _, cells in self._rows]
        names = [name.lower() for name in wanted if not name.isdecimal()]
        is_sheet = self._format in ("csv", "xlsx")
        start = _first_pair(rows, names) if is_sheet or self._separator != BARS else 0
        header = next(filter(any, reversed(rows[:start])), [])
        columns = [self._column(name, header) for name in wanted]
        if is_sheet:
            self._check_widths(self._rows[start:], len(header))
        if is_sheet and not wanted:
            columns = _with_text(rows[start:])
            if len(columns) != 2:
                raise self._unclear(f"found {len(columns)} with text, expected 2 columns", header)
        width = max(columns or [1]) + 1
        numbers = lines[start:]
        for number, row in zip(numbers, rows[start:], strict=True):
            if any(row) and (len(row) < width or (not columns and any(row[width:]))):
                remedy = "; choose two with --sides, as in --sides 2,3" * (len(row) > width)
                cause = f"found {len(row)} column{'s' * (len(row) > 1)}, expected {width}{remedy}"
                raise self.file.error(cause, number)

        def side(column: int) -> Document:
            return self._document(
                (column, start),
                lambda: [r[column] if any(r) else "" for r in rows[start:]],
                numbers,
            )

        parallel = pair_by_line(*map(side, columns or [0, 1]))
        titles = np.flatnonzero([any(row) for row in rows[:start]])
        whole = Document(self.file.name, [""] * start, lines)
        skipped = Finding.at("source", whole, "rows taken for a title or header", titles)
        return replace(parallel, findings=() if names else (skipped,))

    def _check_widths(self, rows: list[Row], header: int) -> None:
        usual = header or mode([len(cells) for _, cells in rows if any(cells)] or [0])
        for line, cells in rows:
            if any(cells[usual:]):
                cause = f"found {len(cells)} columns, expected {usual}"
                raise self.file.error(f"{cause}; a cell that holds a separator needs quotes", line)

    def _unclear(self, problem: str, header: list[str]) -> InputError:
        cells = header or next(cells for _, cells in self._rows if any(cells))
        shown = [f"{column} ({cell[:20]})" for column, cell in enumerate(cells, 1) if cell]
        listed = ", ".join(shown[:NAMES_SHOWN])
        return self.file.error(
            f"{problem}; it has {listed}; choose two with --sides, as in --sides 2,3"
        )

    def _column(self, name: str, header: list[str]) -> int:
        if name.isdecimal() and int(name) > 0:
            return int(name) - 1
        heads = [cell.lower() for cell in header]
        if heads.count(name.lower()) != 1:
            raise self._unclear(f"has no one column named {name!r}", header)
        return heads.index(name.lower())


def _with_text(rows: list[list[str]]) -> list[int]:
    """The columns that are neither empty nor just numbers."""
    found: set[int] = set()
    for row in rows:
        found.update(k for k, cell in enumerate(row) if k not in found and has_letter(cell))
    return sorted(found)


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
    filled = [cell for cell in row if cell]
    return len(filled) == 1 and (len(row) > 2 or bool(row[0])) and not _STOP.search(filled[0])


def _has_only_labels(row: list[str]) -> bool:
    return sum(map(bool, row)) > 1 and all(
        len(cell.split()) <= LONGEST_LABEL and not _STOP.search(cell) for cell in row
    )
