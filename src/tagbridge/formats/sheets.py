"""Write tables that people edit in a spreadsheet: TSV, CSV and .xlsx. Every cell stays text."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import regex

from tagbridge.formats.endings import check_ending
from tagbridge.formats.output import open_output, write_text
from tagbridge.formats.textfile import PathLike, format_suffix

# What a spreadsheet would take for a formula, a number or a date, if need be already shielded.
_NOT_TEXT = regex.compile(r"'*(?:\s*[=+\-@]|\S*\d\S*$)")
_CONTROL = regex.compile(r"[\p{Cc}\uFFFE\uFFFF]")


@dataclass(frozen=True)
class Sheet:
    """A table. With a `key`, its second column is to be filled in from the key's first."""

    header: Sequence[str]
    widths: Sequence[int]
    rows: Sequence[Sequence[str | int]]
    key: Sequence[Sequence[str]] = ()
    instructions: str = ""

    def save(self, path: PathLike) -> None:
        """The name's ending chooses the format: .xlsx, .csv, or else TSV."""
        check_ending(path, "sheet")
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
        from openpyxl.styles import PatternFill
        from openpyxl.worksheet.datavalidation import DataValidation

        book = Workbook()
        words = book.active
        words.title, words.freeze_panes = "Words", "C2" if self.key else "A2"
        _fill(words, [self.header, *self.rows], self.widths)
        if self.key:
            rows = [("tag", "name", "what it is"), *self.key, (), ("", "", self.instructions)]
            _fill(book.create_sheet("Key"), rows, (10, 26, 90))
            # No error is shown, so that several tags can be typed.
            choices = DataValidation("list", f"Key!$A$2:$A${len(self.key) + 1}", allow_blank=True)
            choices.prompt, choices.showInputMessage = self.instructions, True
            choices.add(f"B2:B{max(len(self.rows), 1) + 1}")
            words.add_data_validation(choices)
            for cell in words["B"][1:]:
                cell.fill = PatternFill("solid", fgColor="FFF8DC")
        with open_output(path) as stream:
            book.save(stream)


def _fill(page: Any, rows: Sequence[Sequence[str | int]], widths: Sequence[int]) -> None:
    from openpyxl.styles import Alignment, Font

    wrapped = Alignment(wrap_text=True, vertical="top")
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


def shielded(cell: str | int) -> str | int:
    """With an apostrophe before what a spreadsheet would take for a formula, number or date."""
    if isinstance(cell, int):
        return cell
    cell = _CONTROL.sub(" ", cell)
    return f"'{cell}" if _NOT_TEXT.match(cell) else cell


def unshielded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from reading text as something else."""
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell) else cell
