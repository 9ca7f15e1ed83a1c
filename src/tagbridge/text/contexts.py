"""The company that words keep: vectors and clusters from the words right beside them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints, sum_rows, unit_rows
from tagbridge.text.corpus import Corpus, intern

FEWEST_USES = 3
MOST_WORDS = 30_000
# A neighbour counts as itself if it is among the commonest words, and else as its ending.
CONTEXT_WORDS = 150
CONTEXT_ENDINGS = 100
DIMENSIONS = 40
# The commonest words settle the axes and the centres of the clusters.
SAMPLE = 6000
CLUSTERING_ROUNDS = 6


@dataclass(frozen=True, eq=False)
class Contexts:
    """A unit vector for each folded word that is used often enough, commonest first."""

    words: list[str]
    vectors: Floats

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        text = corpus.folded
        order = np.argsort(-text.counts, kind="stable")
        rank = np.argsort(order).astype(np.int32)
        size = min(int((text.counts >= FEWEST_USES).sum()), MOST_WORDS)
        width = CONTEXT_WORDS + CONTEXT_ENDINGS + 1
        rows, columns = np.minimum(rank, size)[text.ids], _as_context(text, rank)[text.ids]
        counts = np.zeros((size + 1) * 2 * width, np.float32)
        np.add.at(counts, rows[1:] * 2 * width + columns[:-1], np.float32(1))
        np.add.at(counts, rows[:-1] * 2 * width + width + columns[1:], np.float32(1))
        profiles = np.sqrt(counts, out=counts).reshape(-1, 2 * width)[:size]
        profiles /= np.maximum(profiles.sum(axis=0), 1) ** 0.25
        sample = unit_rows(profiles[:SAMPLE])
        axes = np.linalg.eigh(sample.T @ sample)[1][:, -DIMENSIONS:]
        return cls([text.vocabulary[word] for word in order[:size]], unit_rows(profiles @ axes))

    def rows(self, words: list[str]) -> Ints:
        """Where each word's vector is, or -1."""
        numbers = {word: row for row, word in enumerate(self.words)}
        return np.array([numbers.get(word, -1) for word in words], np.int32)

    def clusters(self, count: int) -> Ints:
        """The cluster of each word, by spherical k-means."""
        if not self.words:
            return np.zeros(0, np.int64)
        sample = self.vectors[:SAMPLE]
        centres = sample[: 3 * count : 3]
        for _ in range(CLUSTERING_ROUNDS):
            centres = unit_rows(sum_rows((sample @ centres.T).argmax(axis=1), sample, len(centres)))
        nearest: Ints = (self.vectors @ centres.T).argmax(axis=1)
        return nearest


def _as_context(text: Corpus, rank: Ints) -> Ints:
    endings = intern([word[-2:] for word in text.vocabulary])[0]
    uses = np.bincount(endings, text.counts * (rank >= CONTEXT_WORDS))
    ending_rank = np.minimum(np.argsort(np.argsort(-uses, kind="stable")), CONTEXT_ENDINGS)
    return np.where(rank < CONTEXT_WORDS, rank, CONTEXT_WORDS + ending_rank[endings])
