"""What the two hidden Markov taggers share: tables keyed by hashes, and decoding."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tagbridge.formats.checks import ascending, require
from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Floats, Hashes, Ints, chunks
from tagbridge.runtime.simd import padded
from tagbridge.runtime.threads import ordered_map
from tagbridge.taggers import chain
from tagbridge.text.corpus import Corpus
from tagbridge.text.tagset import TagSet

WORDS_PER_CHUNK = 1 << 13
RULED_OUT = -1000.0

_ODD = np.uint64(0x9E3779B97F4A7C15)


def keyed(attributes: Hashes) -> Hashes:
    """Make equal attributes in different columns differ. Zero, for none, stays zero."""
    return attributes * (2 * np.arange(attributes.shape[1], dtype=np.uint64) * _ODD + np.uint64(1))


def numbered(attributes: Hashes) -> tuple[Hashes, Ints]:
    """The sorted keys, starting with zero, and the row of each attribute among them."""
    keys, rows = np.unique(np.append(attributes, np.uint64(0)), return_inverse=True)
    return keys, rows[:-1].reshape(attributes.shape)


@dataclass(frozen=True, eq=False)
class MarkovTagger(ABC):
    """`transitions` holds log probabilities; its last row and column are the sentence's edge."""

    tags: TagSet
    transitions: Floats

    @abstractmethod
    def emissions(self, words: list[str]) -> Floats:
        """log P(word | tag) for canonical words, give or take a constant for each word."""

    def predict(self, corpus: Corpus) -> Ints:
        return np.concatenate([np.zeros(0, np.int32), *self.decode(corpus, chain.viterbi)])

    def probabilities(self, corpus: Corpus) -> Floats:
        parts = [part[:, : len(self.tags)] for part in self.decode(corpus, chain.marginals)]
        return np.concatenate([np.zeros((0, len(self.tags)), np.float32), *parts])

    def decode(
        self, corpus: Corpus, decode: Callable[[Floats, Ints, Floats], NDArray[Any]]
    ) -> list[NDArray[Any]]:
        def widened(rows: Floats) -> Floats:
            padding = ((0, 0), (0, padded(len(self.tags)) - len(self.tags)))
            return np.ascontiguousarray(np.pad(rows, padding), np.float32)

        text = corpus.canonical
        by_type, moves = (
            widened(self.emissions(text.vocabulary)),
            widened(self.transitions[:-1, :-1]),
        )
        opening, closing = widened(np.stack([self.transitions[-1, :-1], self.transitions[:-1, -1]]))

        def decoded(part: tuple[int, int]) -> NDArray[Any]:
            offsets = text.offsets[part[0] : part[1] + 1]
            scores = by_type[text.ids[offsets[0] : offsets[-1]]]
            edges = np.unique(offsets) - offsets[0]
            scores[edges[:-1]] += opening
            scores[edges[1:] - 1] += closing
            return decode(scores, edges, moves)

        return list(ordered_map(decoded, chunks(text.offsets, WORDS_PER_CHUNK)))

    def state(self) -> State:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        return State({"tags": list(self.tags)}, arrays)

    @classmethod
    def from_state(cls, state: State) -> Self:
        tags = len(state.tags)
        state.array("transitions", np.floating, [tags + 1, tags + 1], RULED_OUT, 1e-3)
        keys = ascending("keys", state.array("keys", np.uint64, [None]))
        require(len(keys) and keys[0] == 0, "the first feature is not empty")
        cls.check(state, len(keys), tags)
        return cls(state.tags, **state.arrays)

    @staticmethod
    @abstractmethod
    def check(state: State, keys: int, tags: int) -> None:
        """Check the saved arrays that `emissions` reads."""
