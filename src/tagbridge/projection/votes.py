"""Carry source tags across links."""

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.runtime.jit import kernel


@kernel
def add_votes(
    source: Ints, target: Ints, strengths: Floats, opinions: Floats, votes: Floats
) -> None:
    """For each link, add its source word's `opinions` to its target word's `votes`."""
    for link in range(len(source)):
        for tag in range(votes.shape[1]):
            votes[target[link], tag] += np.float32(strengths[link]) * opinions[source[link], tag]
