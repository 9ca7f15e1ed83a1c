"""Train word vectors on untagged text, by factorising what stands beside each subword.

Skip-gram implicitly factorises pointwise mutual information (Levy and Goldberg 2014). Doing so
outright takes seconds, and gives the same vectors every time.
"""

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array, hstack

from tagbridge.runtime.arrays import Floats, Hashes, unit_rows
from tagbridge.runtime.threads import serial_algebra
from tagbridge.taggers.vectors import Parts, Vectors, subword_keys
from tagbridge.text.corpus import Corpus
from tagbridge.text.embeddings import context_classes

PARTS: Parts = ((0,), (-1, -2, -3, -4, -5), (3, 4, 5, 6))
PART_WIDTH = 100
FEWEST_USES = 2
MOST_SUBWORDS = 200_000
# For each distance, how many of the commonest words, then endings of other words, are told apart.
CONTEXTS = {1: 200, 2: 50}
# How much of a direction's strength is taken out of it.
WHITENING = 0.5
ROWS_PER_BLOCK = 1 << 12


def train_vectors(text: Corpus) -> Vectors:
    words = text.folded
    keys, members = _subwords(words)
    uses = members @ words.counts
    kept = np.argsort(-uses, kind="stable")[:MOST_SUBWORDS]
    kept = kept[uses[kept] >= FEWEST_USES]
    sides = [_beside(words, offset) for distance in CONTEXTS for offset in (-distance, distance)]
    beside = hstack(sides, format="csr")
    with serial_algebra():
        rows = _factorized(_association(members[kept], beside))
    return Vectors.from_rows(PARTS, keys[kept], rows)


def _subwords(words: Corpus) -> tuple[Hashes, csr_array]:
    """Each subword's key, and a row of the types that have it."""
    table = subword_keys(words.vocabulary, [length for part in PARTS for length in part])
    types, columns = np.nonzero(table)
    keys, rows = np.unique(table[types, columns], return_inverse=True)
    ones = np.ones(len(rows), np.float32)
    return keys, csr_array((ones, (rows, types)), (len(keys), len(table)))


def _beside(words: Corpus, offset: int) -> csr_array:
    """How often each type has each context at an offset. Context zero is a sentence's edge."""
    size = CONTEXTS[abs(offset)]
    contexts = 1 + context_classes(words, size, size)
    others = np.arange(words.word_count) + offset
    starts, ends = words.offsets[words.sentence_of], words.offsets[words.sentence_of + 1]
    inside = (others >= starts) & (others < ends)
    columns = contexts[words.ids[others * inside]] * inside
    ones = np.ones(words.word_count, np.float32)
    return csr_array((ones, (words.ids, columns)), (len(words.vocabulary), 2 * size + 2))


def _association(members: csr_array, beside: csr_array) -> csr_array:
    """The log of one plus how much likelier than chance each subword has each context."""
    # A common word would otherwise speak for all the words that end like it.
    damped = beside.multiply(1 / np.sqrt(np.maximum(beside.sum(axis=1), 1))[:, None]).tocsr()
    counts = members @ damped
    chance = damped.sum(axis=0) / max(damped.sum(), 1e-9)
    totals = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    counts.data = np.log1p(counts.data / (totals * chance[counts.indices])).astype(np.float32)
    return counts


def _factorized(matrix: csr_array) -> Floats:
    """A truncated SVD of the rows at unit length. Columns are few, so their Gram matrix serves."""
    rows, columns = matrix.shape
    gram = np.zeros((columns, columns))
    for start in range(0, rows, ROWS_PER_BLOCK):
        block = unit_rows(matrix[start : start + ROWS_PER_BLOCK].toarray())
        gram += block.T @ block
    squares, directions = eigh(gram, subset_by_index=(columns - PART_WIDTH, columns - 1))
    # A tiny text has fewer directions than are asked for; the rest are rounding noise.
    scales = (squares > 1e-3) * np.maximum(squares, 1e-3) ** (-WHITENING / 2)
    return unit_rows(matrix @ (directions * scales).astype(np.float32))
