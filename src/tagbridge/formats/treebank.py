"""Read tagged text in any format, and settle its tag set."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from tagbridge.errors import warn_at
from tagbridge.formats.columns import Columns, parse_columns
from tagbridge.formats.conllu import Conllu, parse_conllu
from tagbridge.formats.detect import INTERLINEAR, format_of, wrong_format
from tagbridge.formats.labels import Labelled
from tagbridge.formats.quoting import unquoted
from tagbridge.formats.tables import TABLES, headed_separator
from tagbridge.formats.taggedsheet import parse_tagged_sheet
from tagbridge.formats.textfile import TextFile
from tagbridge.text.corpus import intern
from tagbridge.text.segmented import Treebank
from tagbridge.text.tagset import MAX_TAGS, UNTAGGED, UPOS, Column

# With this share of its words tagged from UPOS, a treebank is taken to mean UPOS throughout.
UPOS_SHARE = 0.8


def read_labelled(file: TextFile, column: Column, sides: Sequence[str] = ()) -> Labelled:
    """The words with their labels as typed."""
    format = format_of(file)
    if format in INTERLINEAR:
        from tagbridge.formats.interlinear import Interlinear

        return Interlinear.read(file, sides).labelled()
    if format not in ("conllu", *TABLES):
        raise wrong_format(file, format, "tagged text")
    parsed: Conllu | Columns
    if format == "conllu":
        parsed = parse_conllu(file, file.lines, column)
    elif format in ("csv", "xlsx") or headed_separator(file):
        parsed = parse_tagged_sheet(file, column)
    else:
        parsed = parse_columns(file, unquoted(file.lines))
    if not parsed.tags:
        raise file.error("has no words")
    labels = {label.strip() or "_" for label in set(parsed.tags)}
    if labels == {"_"}:
        other = "xpos" if column == "upos" else "upos"
        raise file.error(f"has no {column.upper()} tags; for another column, use --column {other}")
    if set(parsed.text.corpus.vocabulary) <= {*UPOS} and not labels <= {*UPOS}:
        raise file.error("has each tag before its word; the word comes first", parsed.rows[0] + 1)
    return Labelled(file, parsed.text, parsed.tags, np.array(parsed.rows) + 1)


def read_treebank(file: TextFile, column: Column = "upos") -> Treebank:
    """The tag set is whatever the file uses, but an interlinear text's labels are made UPOS."""
    words = read_labelled(file, column)
    if not words.strict:
        return words.in_upos()
    ids, written = intern(words.labels)
    names = [unicodedata.normalize("NFC", tag.strip()) or "_" for tag in written]
    is_upos = np.array([name.upper() in UPOS for name in names])[ids]
    is_tagged = np.array([name != "_" for name in names])[ids]
    warn_at(file.name, "words without a tag", words.lines[~is_tagged].tolist())
    if is_upos.sum() >= UPOS_SHARE * is_tagged.sum():
        names = [name.upper() if name.upper() in UPOS else name for name in names]
        strays = ", ".join(sorted(set(names) - {*UPOS, "_"})[:10])
        lines = words.lines[is_tagged & ~is_upos].tolist()
        warn_at(file.name, f"words with a tag that is not UPOS ({strays})", lines)
    tags = tuple(sorted(set(names) - {"_"}))
    if len(tags) > MAX_TAGS:
        raise file.error(f"has {len(tags):,} different tags; the limit is {MAX_TAGS}")
    labels = np.array([UNTAGGED if name == "_" else tags.index(name) for name in names], np.int32)
    return Treebank(words.text, tags, labels[ids])
