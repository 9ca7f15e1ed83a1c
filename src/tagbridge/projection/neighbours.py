"""Words with similar distributions tend to take the same tags."""

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints, normalized
from tagbridge.runtime.threads import ordered_map
from tagbridge.settings.projection import NeighbourSettings
from tagbridge.text.embeddings import Embeddings
from tagbridge.text.word_types import WordTypes

TYPES_PER_CHUNK = 512


def neighbour_prior(
    types: WordTypes, type_votes: Floats, embeddings: Embeddings, settings: NeighbourSettings
) -> Floats:
    """A factor for each tag of each type, from the votes of other words with similar embeddings."""
    factors = np.ones_like(type_votes)
    rows = embeddings.rows(types.words)
    askers = np.flatnonzero((rows >= 0) & types.is_common_word)
    lenders = askers[type_votes[askers].sum(axis=1) > 0.5]
    lenders = lenders[np.argsort(rows[lenders], kind="stable")[: settings.lenders]]
    if len(lenders) < 2:
        return factors
    vectors, tags = embeddings.vectors[rows[lenders]], normalized(type_votes[lenders])

    def lent(part: Ints) -> Floats:
        likeness = embeddings.vectors[rows[part]] @ vectors.T
        likeness[part[:, None] == lenders] = -1
        likeness -= likeness.max(axis=1, keepdims=True)
        likeness *= settings.inverse_temperature
        return normalized(np.exp(likeness, out=likeness) @ tags)

    parts = np.split(askers, range(TYPES_PER_CHUNK, len(askers), TYPES_PER_CHUNK))
    factors[askers] = (
        np.concatenate(list(ordered_map(lent, parts))) + settings.floor
    ) ** settings.strength
    return factors
