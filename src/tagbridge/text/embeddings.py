"""Word embeddings and clusters, from counts of the words right beside each."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints, sum_rows, unit_rows
from tagbridge.settings.projection import EmbeddingSettings
from tagbridge.text.corpus import Corpus, intern


@dataclass(frozen=True, eq=False)
class Embeddings:
    """A unit vector for each folded word that is used often enough, commonest first."""

    words: list[str]
    vectors: Floats

    @classmethod
    def of(cls, corpus: Corpus, settings: EmbeddingSettings) -> Self:
        text = corpus.folded
        order = np.argsort(-text.counts, kind="stable")
        rank = np.argsort(order).astype(np.int32)
        size = min(int((text.counts >= settings.fewest_uses).sum()), settings.most_words)
        width = settings.context_words + settings.context_endings + 1
        rows = np.minimum(rank, size)[text.ids]
        columns = context_classes(text, settings.context_words, settings.context_endings)[text.ids]
        counts = np.zeros((size + 1) * 2 * width, np.float32)
        np.add.at(counts, rows[1:] * 2 * width + columns[:-1], np.float32(1))
        np.add.at(counts, rows[:-1] * 2 * width + width + columns[1:], np.float32(1))
        profiles = np.sqrt(counts, out=counts).reshape(-1, 2 * width)[:size]
        profiles /= np.maximum(profiles.sum(axis=0), 1) ** 0.25
        sample = unit_rows(profiles[: settings.sample])
        axes = np.linalg.eigh(sample.T @ sample)[1][:, -settings.dimensions :]
        return cls([text.vocabulary[word] for word in order[:size]], unit_rows(profiles @ axes))

    def rows(self, words: list[str]) -> Ints:
        """Where each word's vector is, or -1."""
        numbers = {word: row for row, word in enumerate(self.words)}
        return np.array([numbers.get(word, -1) for word in words], np.int32)

    def clusters(self, count: int, settings: EmbeddingSettings) -> Ints:
        """The cluster of each word, by spherical k-means."""
        if not self.words:
            return np.zeros(0, np.int64)
        sample = self.vectors[: settings.sample]
        centres = sample[: 3 * count : 3]
        for _ in range(settings.clustering_rounds):
            centres = unit_rows(sum_rows((sample @ centres.T).argmax(axis=1), sample, len(centres)))
        nearest: Ints = (self.vectors @ centres.T).argmax(axis=1)
        return nearest


def context_classes(text: Corpus, words: int, endings: int) -> Ints:
    """What each type counts as when it is a neighbour: itself if it is among the commonest `words`,
    else its last two letters if they are among the commonest `endings`, else one last class."""
    rank = _ranks(text.counts)
    ending = intern([word[-2:] for word in text.vocabulary])[0]
    by_ending = np.minimum(_ranks(np.bincount(ending, text.counts * (rank >= words))), endings)
    return np.where(rank < words, rank, words + by_ending[ending])


def _ranks(counts: Ints | Floats) -> Ints:
    return np.argsort(np.argsort(-counts, kind="stable"))
