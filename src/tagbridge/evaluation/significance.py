"""Whether two taggers differ by more than chance, on the same sentences."""

import numpy as np

from tagbridge.runtime.arrays import Ints

SHUFFLES = 9_999


def paired_p_value(one: Ints, other: Ints, seed: int = 0) -> float:
    """A two-sided randomisation test on the number of right words in each sentence.

    It swaps the two taggers' results sentence by sentence, as errors within one are related.
    """
    gains = one - other
    # Sentences with the same gap are swapped as one kind, so a large file costs no more.
    gaps, uses = np.unique(np.abs(gains), return_counts=True)
    swapped = np.random.default_rng(seed).binomial(uses, 0.5, (SHUFFLES, len(uses)))
    as_large = np.abs((uses - 2 * swapped) @ gaps) >= abs(gains.sum())
    return (int(as_large.sum()) + 1) / (SHUFFLES + 1)
