"""Results on standard output: plain tables for people, JSON for programs."""

import json
from collections.abc import Sequence

from tagbridge.cli.messages import printable

Cell = str | int | float | None


def show(*blocks: str) -> None:
    from tagbridge.formats.output import write_text

    write_text("-", ["\n\n".join(filter(None, blocks)) + "\n"])


def show_json(value: object) -> None:
    show(json.dumps(value, ensure_ascii=False, indent=2))


def table(header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    """Aligned columns: text to the left, numbers to the right."""
    from rich.cells import cell_len

    cells = [header, *([_cell(value) for value in row] for row in rows)]
    columns = []
    for number, column in enumerate(zip(*cells, strict=True)):
        width = max(map(cell_len, column))
        is_text = all(isinstance(row[number], str) for row in rows)
        gaps = [" " * (width - cell_len(cell)) for cell in column]
        columns.append([c + g if is_text else g + c for c, g in zip(column, gaps, strict=True)])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _cell(value: Cell) -> str:
    if value is None:
        return "-"
    if isinstance(value, str):
        return printable(value)
    return f"{value:,}" if isinstance(value, int) else f"{value:.2f}"
