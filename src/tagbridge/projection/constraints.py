"""Which tags a word type may take at all."""

from collections.abc import Sequence

import numpy as np

from tagbridge.runtime.arrays import Flags, Floats
from tagbridge.text.normalize import has_letter

# A tag with less than this share of the votes of a type's best tag is ruled out.
TYPE_SHARE = 0.3


def word_kinds(words: Sequence[str]) -> Flags:
    return np.fromiter(map(has_letter, words), np.bool_, len(words))


def allowed_by_votes(type_votes: Floats) -> Flags:
    """A type without votes may take any tag."""
    allowed: Flags = type_votes >= TYPE_SHARE * type_votes.max(axis=1, keepdims=True)
    return allowed
