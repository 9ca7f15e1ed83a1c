"""Tag sets. A tag set is data: the sorted tags that a treebank uses."""

from typing import Literal

TagSet = tuple[str, ...]
Column = Literal["upos", "xpos"]

UNTAGGED = -1
MAX_TAGS = 500

UPOS: TagSet = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
