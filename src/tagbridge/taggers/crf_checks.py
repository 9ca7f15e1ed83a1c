"""A CRF's arrays on their way into a file and out of it."""

import numpy as np

from tagbridge.formats.checks import require
from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Floats, Hashes
from tagbridge.runtime.simd import padded

# Beyond this, a transition's exponential leaves the range of single precision.
LARGEST_TRANSITION = 40


def stored_arrays(keys: Hashes, weights: Floats, transitions: Floats) -> dict[str, Floats | Hashes]:
    """Training numbers features by first use, and that order would retell the text."""
    order = np.argsort(keys)
    return {"keys": keys[order], "weights": weights[order], "transitions": transitions}


def checked_arrays(state: State) -> tuple[Hashes, Floats, Floats]:
    """The keys, the weights and the transitions."""
    tags, bound = len(state.tags), LARGEST_TRANSITION
    keys = state.array("keys", np.uint64, [None])
    ordered = keys if (keys[1:] > keys[:-1]).all() else np.sort(keys)
    require(len(keys) and (ordered[1:] > ordered[:-1]).all(), "keys are missing or repeated")
    weights = state.array("weights", np.floating, [len(keys), tags])
    require(keys[0] == 0 and not weights[0].any(), "the first feature is not empty")
    transitions = state.array("transitions", np.float32, [tags, padded(tags)], -bound, bound)
    return keys, weights, transitions
