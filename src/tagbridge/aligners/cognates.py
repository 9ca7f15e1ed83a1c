"""How alike two words look once romanised: the Dice overlap of their letter pairs."""

from collections.abc import Sequence

import numpy as np

from tagbridge.aligners.bitext import Cells, shares
from tagbridge.runtime.arrays import Hashes, Ints
from tagbridge.runtime.jit import in_place
from tagbridge.runtime.threads import run_all
from tagbridge.text.normalize import romanized

IDENTICAL = 255


def signatures(words: Sequence[str]) -> Hashes:
    """Each word's letter pairs, edges included, as a set of 128 bits."""
    bits = np.zeros((len(words), 2), np.uint64)
    _signatures(*romanized(words), bits)
    return bits


def pair_likeness(cells: Cells, source: Hashes, target: Hashes) -> Ints:
    """A figure from zero to `IDENTICAL` for each pair, given the `signatures` of the types."""
    likeness = np.empty(len(cells.pair_target), np.uint8)
    run_all(
        lambda part: _likeness(
            *part, cells.first_pair, cells.pair_target, source, target, likeness
        ),
        shares(cells.first_pair),
    )
    return likeness


@in_place
def _signatures(letters: Ints, starts: Ints, bits: Hashes) -> None:
    for word in range(len(bits)):
        before = 0
        for place in range(starts[word], starts[word + 1] + 1):
            letter = letters[place] if place < starts[word + 1] else 0
            bit = ((before * 131 + letter) * 2654435761 >> 15) & 127
            bits[word, bit >> 6] |= np.uint64(1) << np.uint64(bit & 63)
            before = letter


@in_place
def _ones(bits: np.uint64) -> int:
    # The compiler turns this loop into one instruction.
    count = 0
    while bits:
        bits &= bits - np.uint64(1)
        count += 1
    return count


@in_place
def _likeness(
    first: int,
    end: int,
    first_pair: Ints,
    pair_target: Ints,
    source: Hashes,
    target: Hashes,
    likeness: Ints,
) -> None:
    for word in range(first, end):
        low, high = source[word, 0], source[word, 1]
        size = _ones(low) + _ones(high)
        for pair in range(first_pair[word], first_pair[word + 1]):
            other_low, other_high = target[pair_target[pair], 0], target[pair_target[pair], 1]
            shared = _ones(low & other_low) + _ones(high & other_high)
            # One shared pair is chance. Between common words, as `the` and `e`, it would stick.
            shared *= shared > 1
            both = size + _ones(other_low) + _ones(other_high)
            likeness[pair] = np.uint8(np.float32(2 * IDENTICAL * shared) / np.float32(both))
