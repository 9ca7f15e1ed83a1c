"""Parallel text: two documents, and which of their lines translate each other."""

from dataclasses import dataclass

import numpy as np

from tagbridge.errors import InputError
from tagbridge.formats.textfile import TextFile
from tagbridge.runtime.arrays import Ints


@dataclass(frozen=True, eq=False)
class Document:
    """One language's text. `record` names and hashes it, for the model file."""

    name: str
    lines: list[str]
    record: dict[str, str]

    @classmethod
    def read(cls, file: TextFile) -> "Document":
        return cls(file.name, file.lines, file.describe())


@dataclass(frozen=True, eq=False)
class ParallelText:
    """Pair `k` is the lines from `spans[k, 0]` up to `spans[k, 1]`, on each side."""

    source: Document
    target: Document
    source_spans: Ints
    target_spans: Ints


def pair_by_line(source: Document, target: Document) -> ParallelText:
    if len(source.lines) != len(target.lines):
        raise InputError(
            f"has {len(target.lines):,} lines, but {source.name} has {len(source.lines):,}; "
            "each line must translate the line of the same number",
            target.name,
        )
    spans = np.arange(len(source.lines))[:, None] + np.arange(2)
    return ParallelText(source, target, spans, spans)
