"""The standard features, and the clusters that untagged text puts a word in."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Hashes, Ints
from tagbridge.settings.projection import EmbeddingSettings
from tagbridge.taggers.attributes import word_hashes
from tagbridge.taggers.feature_index import KeyTable
from tagbridge.taggers.features import STANDARD_COLUMNS, StandardFeatures, Template
from tagbridge.text.corpus import Corpus
from tagbridge.text.embeddings import Embeddings


@dataclass(frozen=True, eq=False)
class ClusterFeatures(StandardFeatures):
    """The word that hashes to `words[k]` is in the clusters `clusters[k]`, coarse to fine."""

    name: ClassVar[str] = "clusters"

    words: Hashes
    clusters: Ints

    @classmethod
    def of(cls, embeddings: Embeddings, settings: EmbeddingSettings) -> Self:
        counts = settings.coarse_clusters, settings.fine_clusters
        clusters = np.column_stack([embeddings.clusters(count, settings) for count in counts])
        return cls(word_hashes(embeddings.words), clusters.astype(np.uint8))

    @property
    def singles(self) -> list[Template]:
        levels = range(self.clusters.shape[1])
        return [*super().singles, *((STANDARD_COLUMNS + level, 0) for level in levels)]

    def describe(self, corpus: Corpus) -> tuple[Ints, Hashes]:
        ids, attributes = super().describe(corpus)
        table, clusters = self._lookup
        return ids, np.column_stack([attributes, clusters[table.find(attributes[:, 0])]])

    @cached_property
    def _lookup(self) -> tuple[KeyTable, Hashes]:
        table = KeyTable(self.words)
        clusters = np.zeros((len(table.keys), self.clusters.shape[1]), np.uint64)
        clusters[table.rows] = self.clusters + 1
        return table, clusters

    def state(self) -> State:
        order = np.argsort(self.words)  # their own order tells of the text
        return State({}, {"words": self.words[order], "clusters": self.clusters[order]})

    @classmethod
    def from_state(cls, state: State) -> Self:
        words = state.array("words", np.uint64, [None])
        return cls(words, state.array("clusters", np.uint8, [len(words), 2]))
