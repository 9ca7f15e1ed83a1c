"""Spread tag distributions through a graph, and read a tag dictionary off it."""

import numpy as np
from scipy.sparse import csr_array

from tagbridge.runtime.arrays import Flags, Floats, Ints, normalized, sum_rows

ROUNDS = 10
# The pull of every vertex towards the uniform distribution.
PULL = 2e-6
# A word may take the tags that have at least this share of its trigrams' belief.
THRESHOLD = 0.2
NEAR_BEST = 0.7


def propagate(edges: csr_array, seeds: Floats, rounds: int = ROUNDS, pull: float = PULL) -> Floats:
    """Lower the squared differences between neighbours. A vertex with a seed keeps it."""
    tags, free = seeds.shape[1], np.flatnonzero(~seeds.any(axis=1))
    posteriors = normalized(seeds)
    posteriors[free] = 1 / tags
    edges = edges[free]
    totals = edges.sum(axis=1)[:, None] + pull
    for _ in range(rounds):
        posteriors[free] = (edges @ posteriors + pull / tags) / totals
    return posteriors


def word_posteriors(posteriors: Floats, vertex_of: Ints, types: Ints, type_count: int) -> Floats:
    """The mean belief of the trigrams that have each type in the middle."""
    middles = np.zeros(len(posteriors), np.int32)
    middles[vertex_of] = types
    return normalized(sum_rows(middles, posteriors, type_count))


def tag_dictionary(posteriors: Floats) -> Flags:
    """The tags that reach the threshold or, for a word with none that does, come near its best."""
    best = posteriors.max(axis=1, keepdims=True)
    allowed: Flags = posteriors >= np.where(best >= THRESHOLD, THRESHOLD, NEAR_BEST * best)
    return allowed
