"""A part of a text, for work that is too slow for all of it."""

from zlib import crc32

import numpy as np

from tagbridge.runtime.arrays import Ints, offsets_of
from tagbridge.text.corpus import Corpus, intern


def distinct(corpus: Corpus) -> tuple[Ints, Ints]:
    """The first use of each distinct sentence, and which of those each sentence is."""
    numbers = intern(map("\0".join, corpus.canonical.sentences()))[0]
    return np.unique(numbers, return_index=True)[1], numbers


def sample(corpus: Corpus, words: int) -> Ints:
    """Distinct sentences of about that many words in all, wherever they stand in the text.

    A larger sample starts with a smaller one.
    """
    firsts = distinct(corpus)[0]
    firsts = firsts[corpus.lengths[firsts] > 0]
    sentences = corpus.canonical.select(firsts).sentences()
    lots = [crc32(" ".join(each).encode(errors="replace")) for each in sentences]
    order = firsts[np.argsort(lots, kind="stable")]
    return order[offsets_of(corpus.lengths[order])[:-1] < words]


def spread_sample(corpus: Corpus, words: int = 5_000) -> Corpus:
    """Evenly spaced sentences, of about that many words at most."""
    filled = np.flatnonzero(corpus.lengths)
    return corpus.select(filled[:: corpus.word_count // words + 1]).compacted()
