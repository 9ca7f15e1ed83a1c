"""Read tables as spreadsheets save them and people type them: TSV, CSV and .xlsx."""

import csv
import io
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import regex

from tagbridge.errors import warn
from tagbridge.formats.detect import Format, format_of, wrong_format
from tagbridge.formats.textfile import TextFile

MAX_WORKBOOK_BYTES = 200_000_000
MAX_COLUMNS = 256
MAX_ROWS = 1 << 20
ROWS_SAMPLED = 200
# How far down a header may stand, below titles and notes.
HEADER_ROWS = 30

# What a table may be taken for, by its opening.
TABLES: tuple[Format, ...] = ("csv", "xlsx", "text", "columns", "markdown", "ebible")

_FIRST_SEPARATOR = regex.compile(r'\s*(?:"(?:[^"]|"")+"|\S[^\s,;]*)(?: *([,;])| )')
_WORD_HEADS = ("word", "words", "form", "token", "headword")
_TAG_HEADS = ("tags", "tag", "upos", "xpos", "pos", "part of speech", "label")
# How Excel writes a control character, such as the CR of a line break.
_ESCAPED = regex.compile(r"_x00[01][0-9A-F]_")
_NAMED_SEPARATOR = regex.compile(r'"?sep=([,;|\t])"?')

Row = tuple[int, list[str]]
"""A row's number, from one, and its cells."""


def is_workbook(file: TextFile) -> bool:
    return format_of(file) == "xlsx"


def workbook_pages(file: TextFile) -> dict[str, list[Row]]:
    """The rows that are not empty, on each page that has some."""
    from openpyxl import load_workbook

    content = io.BytesIO(b"".join(file.limited_blocks()))
    try:
        with zipfile.ZipFile(content) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= MAX_WORKBOOK_BYTES:
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # of styles
                pages = load_workbook(content, read_only=True, data_only=True).worksheets
                return {page.title: rows for page in pages if (rows := list(_page_rows(page)))}
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise file.error(f"is not a readable .xlsx workbook ({error})") from None
    raise file.error(f"holds more than the limit of {MAX_WORKBOOK_BYTES:,} bytes")


def _page_rows(page: Any) -> Iterator[Row]:
    page.reset_dimensions()  # some programs save a wrong size, which would cut the table short
    rows = page.iter_rows(max_col=MAX_COLUMNS, values_only=True)
    for number, row in enumerate(islice(rows, MAX_ROWS), 1):
        filled = len(row) - row.count(None)
        cells = []
        for cell in row:
            if not filled:
                break
            filled -= cell is not None
            cells.append("" if cell is None else _ESCAPED.sub(" ", str(cell)))
        if any(map(str.strip, cells)):
            yield number, cells


def sheet_rows(file: TextFile) -> list[Row]:
    """The one table of a workbook, or of CSV or TSV. Empty columns at the left stay."""
    if not is_workbook(file):
        return delimited_rows(file, separator_of(file))
    pages = workbook_pages(file)
    if not pages:
        raise file.error("has no text")
    main = max(pages.values(), key=lambda rows: sum(len(cells) > 1 for _, cells in rows))
    alike = [rows for rows in pages.values() if rows[0][1] == main[0][1]]
    if others := [repr(name) for name, rows in pages.items() if rows[0][1] != main[0][1]]:
        what = "pages that lack the header of the longest one are not read"
        warn(f"{file.name}: {what}: {', '.join(others)}")
    table = alike[0]
    for rows in alike[1:]:  # their rows are numbered on from those before
        last = table[-1][0]
        table += [(last + number, cells) for number, cells in rows[1:]]
    width = max(len(cells) for _, cells in table)
    return [(number, cells + [""] * (width - len(cells))) for number, cells in table]


def separator_of(file: TextFile) -> str:
    """The one that gives most rows the same number of cells. Excel's depends on the locale."""
    sample = list(islice(filter(str.strip, file.lines), ROWS_SAMPLED))
    if sample and (named := _NAMED_SEPARATOR.fullmatch(sample[0])):
        return named[1]

    def fit(separator: str) -> int:
        widths: Counter[int] = Counter()
        rows = csv.reader(sample, delimiter=separator, skipinitialspace=True, strict=True)
        with suppress(csv.Error):
            for row in rows:
                widths[len(row)] += len(row) > 1
        return max(widths.values(), default=0)

    return max("\t;,", key=lambda each: (fit(each), sum(each in line for line in sample)))


def delimited_rows(file: TextFile, separator: str) -> list[Row]:
    """The rows of TSV or CSV. A quotation mark alone in a first cell is just that."""
    rows: list[Row] = []
    start = 1

    def lines() -> Iterator[str]:
        for number, line in enumerate(file.lines, 1):
            is_lone = number == start and line.startswith(f'"{separator}') and line.count('"') % 2
            yield f'"""{line}\n' if is_lone else f"{line}\n"

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if start > 1 or not _NAMED_SEPARATOR.fullmatch(file.lines[0]):
                rows.append((start, cells))
            start = reader.line_num + 1
    except csv.Error as error:
        raise file.error(f"cannot be read as a table; check its quotes ({error})", start) from None
    return rows


def typed_rows(file: TextFile, *, phrases: bool = False) -> list[Row]:
    """A word or label and what follows it. A typed list may change its ways on any line.

    With `phrases`, a separator that every line has counts before a space does.
    """
    format = format_of(file)
    if format not in TABLES:
        raise wrong_format(file, format, "a table")
    if format == "xlsx":
        return sheet_rows(file)
    usual = separator_of(file) if format == "csv" or phrases else "\t"
    if format != "csv" and not all(usual in line for line in file.lines if line.strip()):
        usual = "\t"
    rows: list[Row] = []
    for number, line in enumerate(file.lines, 1):
        found = _FIRST_SEPARATOR.match(line)
        separator = "\t" if "\t" in line or not found else found[1] or " "
        separator = usual if usual in line[1:] else separator
        quote = None if line.count('"') % 2 else '"'
        cells = csv.reader([line.lstrip(" ")], delimiter=separator, quotechar=quote)
        try:
            rows.append((number, [] if _NAMED_SEPARATOR.fullmatch(line) else next(cells)))
        except csv.Error as error:
            raise file.error(f"cannot be read as a word and its tags ({error})", number) from None
    return rows


def header_of(rows: Sequence[Row]) -> tuple[int, list[str]] | None:
    """The place and the cells of a header that names a column of words and one of tags."""
    for place, (_, cells) in enumerate(rows[:HEADER_ROWS]):
        if word_and_tags(cells):
            return place, [cell.strip().lower() for cell in cells]
    return None


def word_and_tags(header: Sequence[str]) -> tuple[int, int] | None:
    heads = [cell.strip().lower() for cell in header]
    found = [[heads.index(h) for h in names if h in heads] for names in (_WORD_HEADS, _TAG_HEADS)]
    return (found[0][0], found[1][0]) if all(found) else None


def headed_separator(file: TextFile) -> str | None:
    """The separator of a text whose header names words and tags."""
    opening = list(islice(filter(str.strip, file.lines), HEADER_ROWS))
    for separator in "\t,;":
        if any(word_and_tags(line.replace('"', "").split(separator)) for line in opening):
            return separator
    return None
