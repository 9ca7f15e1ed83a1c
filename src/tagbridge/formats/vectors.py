"""Word vectors in the text format of fastText, word2vec and GloVe: a word, then its numbers."""

import hashlib
from itertools import chain
from pathlib import Path

import numpy as np
import regex

from tagbridge.errors import warn
from tagbridge.formats.textfile import TextFile, format_suffix
from tagbridge.memory import PathLike
from tagbridge.runtime.arrays import Floats

# These files list the commonest words first, and a model holds every vector that is read.
MOST_WORDS = 200_000
MOST_DIMENSIONS = 2048

_HEADER = regex.compile(r"([0-9]+) ([0-9]+)")
_GAP = regex.compile("[ \t]+")


def read_vectors(file: TextFile) -> tuple[list[str], Floats]:
    if format_suffix(file.path) == ".bin":
        raise file.error("is binary; give the vectors as text, such as fastText's .vec file")
    words: list[str] = []
    rows: list[Floats] = []
    promised, width = None, 0
    for number, line in enumerate(chain.from_iterable(file.batches()), 1):
        # Other kinds of space can be words, or parts of them.
        line = line.strip(" \t")
        fields = _GAP.split(line) if "\t" in line or "  " in line else line.split(" ")
        if not line:
            continue
        if not width:
            header = _HEADER.fullmatch(" ".join(fields))
            promised, width = map(int, header.groups()) if header else (None, _numbers(fields))
            if not 0 < width <= MOST_DIMENSIONS:
                cause = f"expected a word and 1 to {MOST_DIMENSIONS:,} numbers, or two sizes"
                raise file.error(cause, number)
            if header:
                continue
        if len(words) == MOST_WORDS:
            warn(f"{file.name}: only its first {MOST_WORDS:,} vectors are used")
            return words, np.stack(rows)
        rows.append(_vector(file, number, fields, width))
        words.append(" ".join(fields[:-width]))
    if not words:
        raise file.error("has no vectors")
    if promised is not None and len(words) < promised:
        warn(f"{file.name}: has {len(words):,} of the {promised:,} vectors that its header counts")
    return words, np.stack(rows)


def _vector(file: TextFile, line: int, fields: list[str], width: int) -> Floats:
    """A word may hold spaces, so the numbers are counted from the end."""
    if len(fields) != width + 1 and (found := _numbers(fields)) != width:
        raise file.error(f"expected a word and {width} numbers, found {found}", line)
    try:
        with np.errstate(over="ignore"):
            vector = np.array(fields[-width:], np.float32)
    except ValueError as error:
        raise file.error(f"expected a word and {width} numbers: {error}", line) from None
    if not np.isfinite(vector).all():
        raise file.error("holds a value that is not a finite number", line)
    return vector


def _numbers(fields: list[str]) -> int:
    """How many fields at the end are numbers, leaving one for the word."""
    for count, field in enumerate(reversed(fields[1:])):
        try:
            float(field)
        except ValueError:
            return count
    return len(fields) - 1


def describe_bytes(given: PathLike) -> dict[str, str]:
    """The hash is of the bytes, since such a file can be too large to hold as lines."""
    path = Path(given)
    if not path.is_file():
        return {"name": path.name}
    with path.open("rb") as stream:
        return {"name": path.name, "sha256": hashlib.file_digest(stream, "sha256").hexdigest()}
