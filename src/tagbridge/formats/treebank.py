"""Read tagged text in either format, and settle its tag set."""

import unicodedata

import numpy as np

from tagbridge.errors import warn_at
from tagbridge.formats.columns import Columns, parse_columns
from tagbridge.formats.conllu import Conllu, looks_like_conllu, parse_conllu
from tagbridge.formats.quoting import unquoted
from tagbridge.formats.textfile import TextFile, format_suffix
from tagbridge.text.corpus import intern
from tagbridge.text.segmented import Treebank
from tagbridge.text.tagset import MAX_TAGS, UNTAGGED, UPOS, Column

# With this share of its words tagged from UPOS, a treebank is taken to mean UPOS throughout.
UPOS_SHARE = 0.8


def read_treebank(file: TextFile, column: Column = "upos") -> Treebank:
    parsed: Conllu | Columns
    if format_suffix(file.path) == ".conllu" or looks_like_conllu(file.lines):
        parsed = parse_conllu(file, file.lines, column)
    else:
        parsed = parse_columns(file, unquoted(file.lines))
    if not parsed.tags:
        raise file.error("has no words")
    ids, written = intern(parsed.tags)
    names = [unicodedata.normalize("NFC", tag.strip()) or "_" for tag in written]
    is_upos = np.array([name.upper() in UPOS for name in names])[ids]
    is_tagged = np.array([name != "_" for name in names])[ids]
    if not is_tagged.any():
        other = "xpos" if column == "upos" else "upos"
        raise file.error(f"has no {column.upper()} tags; for another column, use --column {other}")
    if is_upos.mean() < UPOS_SHARE and set(parsed.text.corpus.vocabulary) <= {*UPOS}:
        raise file.error("has each tag before its word; the word comes first", parsed.rows[0] + 1)
    line_of = np.array(parsed.rows) + 1
    warn_at(file.name, "words without a tag", line_of[~is_tagged].tolist())
    if is_upos.sum() >= UPOS_SHARE * is_tagged.sum():
        names = [name.upper() if name.upper() in UPOS else name for name in names]
        strays = ", ".join(sorted(set(names) - {*UPOS, "_"})[:10])
        lines = line_of[is_tagged & ~is_upos].tolist()
        warn_at(file.name, f"words with a tag that is not UPOS ({strays})", lines)
    tags = tuple(sorted(set(names) - {"_"}))
    if len(tags) > MAX_TAGS:
        raise file.error(f"has {len(tags):,} different tags; the limit is {MAX_TAGS}")
    labels = np.array([UNTAGGED if name == "_" else tags.index(name) for name in names], np.int32)
    return Treebank(parsed.text, tags, labels[ids])
