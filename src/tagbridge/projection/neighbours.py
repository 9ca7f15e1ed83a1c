"""Words that keep the same company tend to take the same tags."""

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints, normalized
from tagbridge.runtime.threads import ordered_map
from tagbridge.text.contexts import Contexts
from tagbridge.text.word_types import WordTypes

# How many of the commonest words lend their tags.
LENDERS = 1000
SHARPNESS = 20
FLOOR = 0.03
STRENGTH = 0.8
TYPES_PER_CHUNK = 512


def neighbours_opinion(types: WordTypes, type_votes: Floats, contexts: Contexts) -> Floats:
    """A factor for each tag of each type, from the votes of other words with like contexts."""
    factors = np.ones_like(type_votes)
    rows = contexts.rows(types.words)
    askers = np.flatnonzero((rows >= 0) & types.is_common_word)
    lenders = askers[type_votes[askers].sum(axis=1) > 0.5]
    lenders = lenders[np.argsort(rows[lenders], kind="stable")[:LENDERS]]
    if len(lenders) < 2:
        return factors
    vectors, tags = contexts.vectors[rows[lenders]], normalized(type_votes[lenders])

    def opinion(part: Ints) -> Floats:
        likeness = contexts.vectors[rows[part]] @ vectors.T
        likeness[part[:, None] == lenders] = -1
        likeness -= likeness.max(axis=1, keepdims=True)
        likeness *= SHARPNESS
        return normalized(np.exp(likeness, out=likeness) @ tags)

    parts = np.split(askers, range(TYPES_PER_CHUNK, len(askers), TYPES_PER_CHUNK))
    factors[askers] = (np.concatenate(list(ordered_map(opinion, parts))) + FLOOR) ** STRENGTH
    return factors
