"""What the ending of an output's name promises. It is honoured or refused."""

import os
from typing import Literal

from tagbridge.errors import UsageError
from tagbridge.formats.textfile import PathLike, format_suffix, is_compressed

OutputFormat = Literal["conllu", "columns", "jsonl"]
OutputKind = Literal["model", "report", "sheet", "table", "links", "tokens"]

FORMAT_ENDINGS: dict[OutputFormat, tuple[str, ...]] = {
    "conllu": (".conllu", ".conll", ".tsv"),
    "columns": (".tsv", ".conll"),
    "jsonl": (".jsonl", ".ndjson"),
}

_KINDS: dict[OutputKind, tuple[str, tuple[str, ...]]] = {
    "model": ("a model", (".tagger", ".aligner")),
    "report": ("a report", (".html", ".htm")),
    "sheet": ("a sheet", (".xlsx", ".csv", ".tsv", ".txt")),
    "table": ("a table", (".tsv", ".csv", ".txt")),
    "links": ("a file of links", (".links", ".txt")),
    "tokens": ("a file of words", (".tsv", ".txt")),
}
# Any other ending promises nothing.
_TELLING = """
.conllu .conll .tsv .csv .jsonl .ndjson .json .txt .tagger .aligner .html .htm .xml .tmx .md .yaml
.eaf .flextext .lift .usfm .sfm .usx .xlsx .xlsm .xls .ods .docx .doc .odt .rtf .pdf .zip .tar .7z
.parquet .spacy .pkl .pickle .png .svg
"""


def check_ending(path: PathLike, kind: OutputKind) -> None:
    what, endings = _KINDS[kind]
    _refuse_others(path, what, endings)
    if is_compressed(path) and (kind == "model" or format_suffix(path) == ".xlsx"):
        raise UsageError(f"{os.fspath(path)}: {what} is not compressed; end it in {endings[0]}")


def tagged_format(path: PathLike, format: OutputFormat | None) -> OutputFormat:
    """The format that is asked for, or else the one that the ending names, or else CoNLL-U."""
    if format:
        _refuse_others(path, f"--format {format}", (*FORMAT_ENDINGS[format], ".txt"))
        return format
    _refuse_others(path, "tagged text", (".conllu", ".tsv", ".jsonl", ".txt", ".conll", ".ndjson"))
    suffix = format_suffix(path)
    return (
        "columns"
        if suffix == ".tsv"
        else "jsonl"
        if suffix in FORMAT_ENDINGS["jsonl"]
        else "conllu"
    )


def _refuse_others(path: PathLike, what: str, endings: tuple[str, ...]) -> None:
    suffix = format_suffix(path)
    if suffix in _TELLING.split() and suffix not in endings:
        remedy = f"end the name in {' or '.join(endings[:3])}"
        raise UsageError(f"{os.fspath(path)}: {what} cannot be written as {suffix}; {remedy}")
