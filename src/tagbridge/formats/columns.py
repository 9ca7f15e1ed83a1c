"""`word TAG` columns: a word a line, and a blank line after each sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from tagbridge.formats.textfile import TextFile
from tagbridge.text.corpus import Corpus, intern
from tagbridge.text.segmented import Segmented

_CONFIDENCE = regex.compile(r"[01]\.[0-9]+")


@dataclass(frozen=True, eq=False)
class Columns:
    """Word `w` has the tag `tags[w]` and stands on line `rows[w]`, counted from zero."""

    rows: list[int]
    text: Segmented
    tags: list[str]


def parse_columns(file: TextFile, lines: Sequence[str], skipped: int = 0) -> Columns:
    """A tab or spaces part the word from its tag. With a tab, a word may hold spaces."""
    rows, words, tags = [], [], []
    offsets = [0]
    for row, line in enumerate([*lines, ""]):
        fields = line.split()
        if len(fields) > 2:
            fields = [field.strip() for field in line.split("\t") if field.strip()]
            if len(fields) == 3 and _CONFIDENCE.fullmatch(fields[2]):
                del fields[2]
        if len(fields) == 2:
            rows.append(row)
            words.append(fields[0])
            tags.append(fields[1])
        elif fields:
            cause = f"expected a word and its tag (or CoNLL-U), found {line.strip()[:40]!r}"
            raise file.error(cause, skipped + row + 1)
        elif len(words) > offsets[-1]:
            offsets.append(len(words))
    ids, vocabulary = intern(words)
    corpus = Corpus(ids, np.array(offsets, np.int64), vocabulary)
    return Columns(rows, Segmented.spaced(corpus), tags)


def format_columns(corpus: Corpus, *columns: Sequence[str]) -> str:
    rows = list(map("\t".join, zip(corpus.words(), *columns, strict=True)))
    sentences = (rows[start:stop] for start, stop in pairwise(corpus.offsets.tolist()))
    return "".join(["\n".join(sentence) + "\n\n" for sentence in sentences if sentence])
