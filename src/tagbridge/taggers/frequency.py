"""The baseline: each word's commonest tag, and for an unknown word the commonest of all."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from tagbridge.formats.checks import ascending, require
from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Floats, Hashes, Ints, find_sorted, normalized, sum_rows
from tagbridge.taggers.attributes import word_hashes
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.tagset import TagSet

# The weight, in uses of a word, with which the overall counts break its ties.
TIE_BREAK = 1e-3


@dataclass(frozen=True, eq=False)
class FrequencyTagger:
    """`shares` has a row for the word that hashes to each of `keys`, then one for unknown words."""

    name: ClassVar[str] = "frequency"

    tags: TagSet
    keys: Hashes
    shares: Floats

    @classmethod
    def fit(cls, evidence: Evidence, seed: int) -> Self:
        corpus = evidence.corpus.canonical
        votes = normalized(evidence.tag_weights) * evidence.word_weights[:, None]
        counts = sum_rows(corpus.ids, votes, len(corpus.vocabulary) + 1)
        overall = normalized(counts.sum(axis=0) + np.float32(TIE_BREAK))
        return cls.of(evidence.tags, corpus.vocabulary, normalized(counts + TIE_BREAK * overall))

    @classmethod
    def of(cls, tags: TagSet, words: list[str], shares: Floats) -> Self:
        keys, rows = np.unique(word_hashes(words), return_index=True)
        return cls(tags, keys, shares[np.append(rows, -1)])

    def predict(self, corpus: Corpus) -> Ints:
        labels: Ints = self.probabilities(corpus).argmax(axis=1)
        return labels

    def probabilities(self, corpus: Corpus) -> Floats:
        rows = find_sorted(self.keys, word_hashes(corpus.canonical.vocabulary)) - 1
        return self.shares[rows[corpus.canonical.ids]]

    def state(self) -> State:
        return State({"tags": list(self.tags)}, {"keys": self.keys, "shares": self.shares})

    @classmethod
    def from_state(cls, state: State) -> Self:
        is_spelt = "words" in state.arrays  # format 1
        words = state.strings("words") if is_spelt else state.array("keys", np.uint64, [None])
        shares = state.array("shares", np.floating, [len(words) + 1, len(state.tags)], 0, 1.001)
        require(shares.any(axis=1).all(), "a word has no tag")
        if isinstance(words, list):
            return cls.of(state.tags, words, shares)
        return cls(state.tags, ascending("keys", words), shares)
