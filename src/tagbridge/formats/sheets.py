"""Tables that people edit in a spreadsheet: TSV, CSV and .xlsx. Every cell stays text."""

import csv
import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import regex

from tagbridge.formats.output import open_output, write_text
from tagbridge.formats.textfile import PathLike, TextFile, format_suffix

MAX_WORKBOOK_BYTES = 200_000_000
MAX_COLUMNS = 50
MAX_ROWS = 1 << 20

# What a spreadsheet would take for a formula, a number or a date, if need be already shielded.
_NOT_TEXT = regex.compile(r"'*(?:\s*[=+\-@]|\S*\d\S*$)")
_CONTROL = regex.compile(r"[\p{Cc}\uFFFE\uFFFF]")

Row = tuple[int, list[str]]
"""A row's number, from one, and its cells."""


@dataclass(frozen=True)
class Sheet:
    """A table whose second column is to be filled in from the first column of `key`."""

    header: Sequence[str]
    widths: Sequence[int]
    rows: Sequence[Sequence[str | int]]
    key: Sequence[Sequence[str]]
    instructions: str

    def save(self, path: PathLike) -> None:
        """The name's ending chooses the format: .xlsx, .csv, or else TSV."""
        suffix = format_suffix(path)
        if suffix == ".xlsx":
            self._save_workbook(path)
            return
        text = io.StringIO()
        # Without a byte order mark, Excel does not read CSV as UTF-8.
        text.write("\ufeff" if suffix == ".csv" else "")
        writer = csv.writer(text, delimiter="," if suffix == ".csv" else "\t", lineterminator="\n")
        writer.writerows([self.header, *([shielded(cell) for cell in row] for row in self.rows)])
        write_text(path, [text.getvalue()])

    def _save_workbook(self, path: PathLike) -> None:
        from openpyxl import Workbook
        from openpyxl.styles import Alignment, Font, PatternFill
        from openpyxl.worksheet.datavalidation import DataValidation

        book = Workbook()
        words, key = book.active, book.create_sheet("Key")
        words.title, words.freeze_panes = "Words", "C2"
        key_rows = [("tag", "name", "what it is"), *self.key, (), ("", "", self.instructions)]
        pages = (words, [self.header, *self.rows], self.widths), (key, key_rows, (10, 26, 90))
        wrapped = Alignment(wrap_text=True, vertical="top")
        for page, rows, widths in pages:
            for number, row in enumerate(rows, 1):
                for column, value in enumerate(row, 1):
                    cell = page.cell(number, column)
                    cell.alignment = wrapped
                    if isinstance(value, str):
                        cell.value, cell.number_format = _CONTROL.sub(" ", value), "@"
                        cell.data_type = "s"
                    else:
                        cell.value = value
            for cell, width in zip(page[1], widths, strict=True):
                cell.font = Font(bold=True)
                page.column_dimensions[cell.column_letter].width = width
        # No error is shown, so that several tags can be typed.
        choices = DataValidation("list", f"Key!$A$2:$A${len(self.key) + 1}", allow_blank=True)
        choices.prompt, choices.showInputMessage = self.instructions, True
        choices.add(f"B2:B{max(len(self.rows), 1) + 1}")
        words.add_data_validation(choices)
        for cell in words["B"][1:]:
            cell.fill = PatternFill("solid", fgColor="FFF8DC")
        with open_output(path) as stream:
            book.save(stream)


def shielded(cell: str | int) -> str | int:
    """With an apostrophe before what a spreadsheet would take for a formula, number or date."""
    if isinstance(cell, int):
        return cell
    cell = _CONTROL.sub(" ", cell)
    return f"'{cell}" if _NOT_TEXT.match(cell) else cell


def unshielded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from reading text as something else."""
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell) else cell


def is_workbook(file: TextFile) -> bool:
    return format_suffix(file.path) in (".xlsx", ".xlsm")


def workbook_pages(file: TextFile) -> list[list[Row]]:
    from openpyxl import load_workbook

    content = io.BytesIO(b"".join(file.limited_blocks()))
    try:
        with zipfile.ZipFile(content) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= MAX_WORKBOOK_BYTES:
            pages = load_workbook(content, read_only=True, data_only=True).worksheets
            return [list(_page_rows(page)) for page in pages]
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise file.error(f"is not a readable .xlsx workbook ({error})") from None
    raise file.error(f"holds more than the limit of {MAX_WORKBOOK_BYTES:,} bytes")


def _page_rows(page: Any) -> Iterator[Row]:
    page.reset_dimensions()  # some programs save a wrong size, which would cut the table short
    rows = page.iter_rows(max_col=MAX_COLUMNS, values_only=True)
    for number, row in enumerate(islice(rows, MAX_ROWS), 1):
        if any(cell is not None for cell in row):
            yield number, ["" if cell is None else str(cell) for cell in row]


def delimited_rows(file: TextFile, separator: str) -> list[Row]:
    """The rows of TSV or CSV. A quotation mark alone in a first cell is just that."""
    lone = f'"{separator}'
    lines = (
        f'"""{line}\n' if line.startswith(lone) and line.count('"') % 2 else f"{line}\n"
        for line in file.lines
    )
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    start = 1
    try:
        for cells in reader:
            rows.append((start, cells))
            start = reader.line_num + 1
    except csv.Error as error:
        raise file.error(f"cannot be read as a table; check its quotes ({error})", start) from None
    return rows
