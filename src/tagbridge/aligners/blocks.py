"""The HMM works on a block of a bitext at a time, so its memory does not grow with the corpus.

The indexes of the first blocks are kept from round to round. Those of the rest are made again.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tagbridge.aligners.bitext import Bitext, Cells
from tagbridge.aligners.cognates import pair_likeness
from tagbridge.runtime.arrays import Floats, Hashes, Ints
from tagbridge.runtime.heap import trim_heap

KEPT_BYTES = 250_000_000


class Block(NamedTuple):
    """`words` has each side's offsets and folded types, from the given words of the whole.

    `scores` is room for two figures a pair, shared by all blocks.
    """

    first_source: int
    first_target: int
    words: list[tuple[Ints, Ints]]
    cells: Cells
    likeness: Ints
    scores: Floats


@dataclass
class _Kept:
    indexes: dict[int, tuple[Cells, Ints]] = field(default_factory=dict)
    is_last_pass: bool = False
    size: int = 0
    scores: Floats = field(default_factory=lambda: np.zeros((0, 2), np.float32))


_KEPT: WeakKeyDictionary[Bitext, _Kept] = WeakKeyDictionary()


def blocks_of(bitext: Bitext, signatures: Callable[[], tuple[Hashes, Hashes]]) -> Iterator[Block]:
    """Each block has to be done with before the next is asked for."""
    kept = _KEPT.setdefault(bitext, _Kept())
    source, target = bitext.source.folded, bitext.target.folded
    for number, (first, end) in enumerate(bitext.blocks()):
        sides = source.part(first, end), target.part(first, end)
        if number in kept.indexes:
            cells, likeness = (
                kept.indexes.pop(number) if kept.is_last_pass else kept.indexes[number]
            )
        else:
            trim_heap()
            cells = Cells.of(*sides, bitext.alignable[first:end])
            likeness = pair_likeness(cells, *signatures())
            if kept.size < KEPT_BYTES and not kept.is_last_pass:
                kept.indexes[number] = cells, likeness
                kept.size += cells.pairs.nbytes + cells.pair_target.nbytes + likeness.nbytes
        trim_heap()
        if len(likeness) > len(kept.scores):
            kept.scores = np.empty((len(likeness), 2), np.float32)
        starts = int(source.offsets[first]), int(target.offsets[first])
        words = [(side.offsets, side.ids) for side in sides]
        yield Block(*starts, words, cells, likeness, kept.scores[: len(likeness)])


@contextmanager
def last_pass(bitext: Bitext) -> Iterator[None]:
    """Let go of each index once it is used, which makes room for the links."""
    _KEPT.setdefault(bitext, _Kept()).is_last_pass = True
    try:
        yield
    finally:
        _KEPT.pop(bitext, None)
