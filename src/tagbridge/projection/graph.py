"""The similarity graph over trigram types of Das and Petrov (2011)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from tagbridge.runtime.arrays import Floats, Ints, chunks
from tagbridge.runtime.jit import inner, kernel
from tagbridge.runtime.progress import track
from tagbridge.runtime.threads import ordered_map
from tagbridge.text.corpus import Corpus

NEIGHBOURS = 5
SUFFIX_LENGTH = 3
# Of the vertices that share a feature with one, only this many on each side of it are looked at,
# which keeps the search linear. The most promising CANDIDATES are then compared in full.
REACH = 24
CANDIDATES = 12
ENTRIES_PER_CHUNK = 1 << 18

# The places in x1 x2 x3 x4 x5 that each feature reads. The ninth feature is the suffix of x3.
TEMPLATES = ((1, 2, 3, 4, 5), (2, 3, 4), (1, 2), (4, 5), (3,), (2, 4), (2, 4, 5), (1, 2, 4))


@dataclass(frozen=True, eq=False)
class TrigramGraph:
    """Word `w` is the middle of the trigram `vertex_of[w]`. `edges` holds similarities."""

    vertex_of: Ints
    edges: csr_array

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        vertex_of, features = context_features(corpus)
        return cls(vertex_of, nearest_neighbours(pmi_vectors(vertex_of, features)))


def context_features(corpus: Corpus) -> tuple[Ints, list[Ints]]:
    """Each word's trigram, and its value of each of the nine features, all as numbers.

    Trigrams are numbered by their middle word read backwards, so that close numbers end alike.
    """
    backwards = [word[::-1] for word in corpus.vocabulary]
    ranks = np.argsort(sorted(range(len(backwards)), key=backwards.__getitem__))
    places = np.arange(corpus.word_count) + 2 * corpus.sentence_of + 2
    spaced = np.zeros(corpus.word_count + 2 * len(corpus) + 2, np.int64)
    spaced[places] = 1 + ranks[corpus.ids]

    def numbers(template: tuple[int, ...]) -> Ints:
        found: Ints = spaced[places + template[0] - 3]
        for place in template[1:]:
            codes = found * (len(ranks) + 1) + spaced[places + place - 3]
            found = np.unique(codes, return_inverse=True)[1]
        return found.astype(np.int32)

    suffixes = corpus.map_types(lambda word: word[-SUFFIX_LENGTH:]).ids
    return numbers((3, 2, 4)), [*map(numbers, TEMPLATES), suffixes]


def pmi_vectors(vertex_of: Ints, features: list[Ints]) -> csr_array:
    """A row of unit length for each vertex: its positive PMI with each value of each feature."""
    uses, ones = np.bincount(vertex_of), np.ones(len(vertex_of), np.float32)
    blocks = []
    for values in features:
        block = csr_array((ones, (vertex_of, values)))
        chance = np.repeat(uses, np.diff(block.indptr)) * np.bincount(values)[block.indices]
        block.data[:] = np.maximum(np.log(block.data / chance * len(values)), 0)
        blocks.append(block)
    vectors = hstack(blocks, format="csr")
    vectors.eliminate_zeros()
    vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(vectors.indptr))
    return vectors


def nearest_neighbours(vectors: csr_array) -> csr_array:
    """Join two vertices by their cosine if either is among the nearest of the other."""
    shared = vectors[:, np.bincount(vectors.indices, minlength=vectors.shape[1]) > 1]
    holders = shared.tocsc()
    arrays = [(each.indptr, each.indices, each.data) for each in (shared, holders)]
    parts = track("Building the graph", chunks(shared.indptr, ENTRIES_PER_CHUNK))
    found = list(ordered_map(lambda part: _nearest(part[0], part[1], arrays[0], arrays[1]), parts))
    ends, cosines = (np.concatenate(column).ravel() for column in zip(*found, strict=True))
    size = vectors.shape[0]
    edges = csr_array((cosines, (np.arange(size).repeat(NEIGHBOURS), ends)), (size, size))
    return edges.maximum(edges.T)


@inner
def _offer(best: Ints, scores: Floats, vertex: int, score: np.float32) -> None:
    """Put a vertex in its place in a list sorted by falling score, in place of the last."""
    place = len(best) - 1
    while place and scores[place - 1] < score:
        best[place], scores[place] = best[place - 1], scores[place - 1]
        place -= 1
    best[place], scores[place] = vertex, score


@kernel
def _nearest(
    first: int,
    end: int,
    by_vertex: tuple[Ints, Ints, Floats],
    by_feature: tuple[Ints, Ints, Floats],
) -> tuple[Ints, Floats]:
    first_feature, features, weights = by_vertex
    first_holder, holders, held = by_feature
    nearest = np.zeros((end - first, NEIGHBOURS), np.int32)
    cosines = np.zeros((end - first, NEIGHBOURS), np.float32)
    partial = np.zeros(len(first_feature), np.float32)
    met = np.empty(len(first_feature), np.int32)
    own = np.zeros(len(first_holder), np.float32)
    candidates, promise = np.zeros(CANDIDATES, np.int32), np.zeros(CANDIDATES, np.float32)
    for vertex in range(first, end):
        count = 0
        for entry in range(first_feature[vertex], first_feature[vertex + 1]):
            feature = features[entry]
            own[feature] = weights[entry]
            low, high = first_holder[feature], first_holder[feature + 1]
            middle = low + np.searchsorted(holders[low:high], vertex)
            for place in range(max(low, middle - REACH), min(high, middle + REACH + 1)):
                other = holders[place]
                met[count] = other
                count += partial[other] == 0
                partial[other] += weights[entry] * held[place]
        promise[:] = partial[vertex] = 0
        for other in met[:count]:
            if partial[other] > promise[-1]:
                _offer(candidates, promise, other, partial[other])
            partial[other] = 0
        for other in candidates[: np.count_nonzero(promise)]:
            cosine = np.float32(0)
            for entry in range(first_feature[other], first_feature[other + 1]):
                cosine += weights[entry] * own[features[entry]]
            if cosine > cosines[vertex - first, -1]:
                _offer(nearest[vertex - first], cosines[vertex - first], other, cosine)
        for entry in range(first_feature[vertex], first_feature[vertex + 1]):
            own[features[entry]] = 0
    return nearest, cosines
