"""A vocabulary's characters as flat arrays, for kernels that read spellings."""

from collections.abc import Sequence

import numpy as np

from tagbridge.runtime.arrays import Ints, offsets_of


def code_points(words: Sequence[str]) -> tuple[Ints, Ints]:
    """Every character of the words, end to end, and where each word starts."""
    characters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32)
    return characters, offsets_of(np.fromiter(map(len, words), np.int64, len(words)))
