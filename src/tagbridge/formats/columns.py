"""`word TAG` columns: a word a line, and a blank line after each sentence."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from tagbridge.formats.textfile import TextFile
from tagbridge.text.corpus import Corpus, intern
from tagbridge.text.segmented import Segmented
from tagbridge.text.tagset import UPOS

_CONFIDENCE = regex.compile(r"[01]\.[0-9]+")
_ROW = regex.compile(r"(?:[^\t]++\t\ *+|\s*+\S++\ ++)(\S++)\ *+(?:\t[01]\.[0-9]++)?\s*+")
_TAG_LIKE = regex.compile(r"[A-Z][A-Z0-9$_:+-]{1,11}")


def looks_like_columns(lines: Sequence[str], tags: Collection[str] = ()) -> bool:
    """Whether each line is a word, with or without a tag, and most of the tags look like tags."""
    rows = [_ROW.fullmatch(line) for line in lines if "\t" in line.strip() or line.split()[1:]]
    known = [
        row[1] in tags
        or row[1] in (*UPOS, "_")
        or ("\t" in row[0] and (row[1].upper() in UPOS or _TAG_LIKE.fullmatch(row[1]) is not None))
        for row in rows
        if row
    ]
    if len(known) < 0.9 * len(rows):
        return False
    # Under any other tag set, a few short labels follow many words, in sentences.
    labels = {row[1] for row in rows if row and "\t" in row[0]}
    are_few = "" in lines[:-1] and 1 < len(labels) < len(rows) / 3 and max(map(len, labels)) < 16
    return are_few or 3 * sum(known) > 2 * len(rows)


@dataclass(frozen=True, eq=False)
class Columns:
    """Word `w` has the tag `tags[w]` and stands on line `rows[w]`, counted from zero."""

    rows: list[int]
    text: Segmented
    tags: list[str]


def parse_columns(
    file: TextFile, lines: Sequence[str], skipped: int = 0, *, gaps: bool = False
) -> Columns:
    """A tab or spaces part the word from its tag. With a tab, a word may hold spaces.

    With `gaps`, a word may stand alone, and has the tag `_`.
    """
    rows, words, tags = [], [], []
    offsets = [0]
    for row, line in enumerate([*lines, ""]):
        fields = line.split()
        if len(fields) > 2:
            fields = [field.strip() for field in line.split("\t") if field.strip()]
            if len(fields) == 3 and _CONFIDENCE.fullmatch(fields[2]):
                del fields[2]
        if (
            gaps
            and fields
            and (len(fields) == 1 or line.rstrip(" ").partition("\t")[1:] == ("\t", ""))
        ):
            fields = [line.strip(), "_"]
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
