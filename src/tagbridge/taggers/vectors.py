"""Word vectors, put together from the vectors of a word and of its subwords."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from tagbridge.formats.checks import require, typed
from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Floats, Hashes, find_sorted, unit_rows
from tagbridge.taggers.attributes import affix_hashes, word_hashes
from tagbridge.text.corpus import intern
from tagbridge.text.normalize import fold

Parts = Sequence[Sequence[int]]
"""For each part of a vector, the subwords that it sums: lengths of beginnings if positive and of
endings if negative, or zero for the whole word."""

WHOLE_WORDS: Parts = ((0,),)
LONGEST_SUBWORD = 100


def subword_keys(words: Sequence[str], lengths: Sequence[int]) -> Hashes:
    """A column for each length, with zero where a word is too short."""
    # Odd factors keep a beginning, an ending and a word of the same letters apart.
    keys: Hashes = affix_hashes(words, lengths) * (2 * np.array(lengths) + 1).astype(np.uint64)
    return keys


@dataclass(frozen=True, eq=False)
class Vectors:
    """`table[k + 1]` belongs to the subword `keys[k]`. The first row is zero."""

    name: ClassVar[str] = "vectors"

    parts: Parts
    keys: Hashes
    table: Floats

    @classmethod
    def from_rows(cls, parts: Parts, keys: Hashes, rows: Floats) -> Self:
        order = np.argsort(keys)
        return cls(parts, keys[order], np.pad(rows.astype(np.float16)[order], ((1, 0), (0, 0))))

    @classmethod
    def from_words(cls, words: Sequence[str], rows: Floats) -> Self:
        """Words come commonest first. Those that fold to one are averaged by Zipf's law."""
        from scipy.sparse import csr_array  # tagging starts sooner without it

        ids, folded = intern(map(fold, words))
        ranks = np.arange(len(ids))
        merge = csr_array((1 / (ranks.astype(np.float32) + 1), (ids, ranks)))
        return cls.from_rows(WHOLE_WORDS, word_hashes(folded), unit_rows(merge @ rows))

    @property
    def width(self) -> int:
        return len(self.parts) * int(self.table.shape[1])

    def of(self, words: Sequence[str]) -> Floats:
        """A row for each folded word. A part has unit length, or is zero if nothing is known."""
        blocks = []
        for lengths in self.parts:
            block = np.zeros((len(words), self.table.shape[1]), np.float32)
            for rows in find_sorted(self.keys, subword_keys(words, lengths)).T:
                block += self.table[rows]
            blocks.append(unit_rows(block))
        return np.hstack(blocks)

    def state(self) -> State:
        parts = [list(lengths) for lengths in self.parts]
        return State({"parts": parts}, {"keys": self.keys, "table": self.table})

    @classmethod
    def from_state(cls, state: State) -> Self:
        parts = typed("parts", state.values["parts"], list)
        lengths = [typed("parts", length, int) for part in parts for length in part]
        require(all(parts) and max(map(abs, lengths)) <= LONGEST_SUBWORD, "parts is out of range")
        keys = state.array("keys", np.uint64, [None])
        require((keys[1:] >= keys[:-1]).all(), "keys is out of order")
        return cls(parts, keys, state.array("table", np.floating, [len(keys) + 1, None]))
