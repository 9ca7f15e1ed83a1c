"""Recognise a sentence again, however it was split into words, cased or punctuated."""

import numpy as np

from tagbridge.runtime.arrays import Hashes, Ints
from tagbridge.text.segmented import Segmented
from tagbridge.text.spelling import code_points

# Shorter sentences, such as "Thank you", recur by chance.
FEWEST_LETTERS = 20


def fingerprints(text: Segmented) -> Hashes:
    """A hash of the bag of each sentence's letters, or zero for a short sentence."""
    tokens = text.tokens.folded
    characters, starts = code_points(tokens.vocabulary)
    is_letter = np.strings.isalpha(characters.view("<U1"))
    hashes = characters.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    hashes = (hashes ^ (hashes >> np.uint64(31))) ** np.uint64(3) * is_letter
    letters, bags = (
        _run_sums(_run_sums(values, starts)[tokens.ids], tokens.offsets)
        for values in (is_letter.astype(np.uint64), hashes)
    )
    return bags * (letters >= FEWEST_LETTERS)


def _run_sums(values: Hashes, offsets: Ints) -> Hashes:
    return np.diff(np.concatenate([np.zeros(1, np.uint64), np.cumsum(values)])[offsets])
