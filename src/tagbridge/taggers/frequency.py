"""The baseline: each word's commonest tag, and for an unknown word the commonest of all."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from tagbridge.formats.modelfile import State, pack_strings, unpack_strings
from tagbridge.runtime.arrays import Floats, Ints, normalized, sum_rows
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.tagset import TagSet

# The weight, in uses of a word, with which the overall counts break its ties.
TIE_BREAK = 1e-3


@dataclass(frozen=True, eq=False)
class FrequencyTagger:
    """`shares` has a row for each of `words`, then one for unknown words."""

    name: ClassVar[str] = "frequency"

    tags: TagSet
    words: list[str]
    shares: Floats

    @classmethod
    def fit(cls, evidence: Evidence, seed: int) -> Self:
        corpus = evidence.corpus.canonical
        votes = normalized(evidence.tag_weights) * evidence.word_weights[:, None]
        counts = sum_rows(corpus.ids, votes, len(corpus.vocabulary) + 1)
        overall = normalized(counts.sum(axis=0) + np.float32(TIE_BREAK))
        return cls(evidence.tags, corpus.vocabulary, normalized(counts + TIE_BREAK * overall))

    def predict(self, corpus: Corpus) -> Ints:
        labels: Ints = self.probabilities(corpus).argmax(axis=1)
        return labels

    def probabilities(self, corpus: Corpus) -> Floats:
        rows = [self._rows.get(word, -1) for word in corpus.canonical.vocabulary]
        return self.shares[np.array(rows, np.int64)[corpus.canonical.ids]]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def state(self) -> State:
        arrays = {"words": pack_strings(self.words), "shares": self.shares}
        return State({"tags": list(self.tags)}, arrays)

    @classmethod
    def from_state(cls, state: State) -> Self:
        words = unpack_strings(state.arrays["words"])
        return cls(tuple(state.values["tags"]), words, state.arrays["shares"])
