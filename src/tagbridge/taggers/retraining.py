"""Go on training a CRF from its weights, towards given marginals. Its transitions stay."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagbridge.runtime.arrays import Floats, Hashes, Ints
from tagbridge.taggers import chain
from tagbridge.taggers.crf import SMALLEST_WEIGHT, CrfTagger, Training
from tagbridge.taggers.editing import shifted
from tagbridge.taggers.feature_index import Described, KeyTable
from tagbridge.taggers.features import Features
from tagbridge.text.corpus import Corpus

_NOISE = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Featured:
    """A text as features. Word `w` has those of `keys[rows[w]]`: the singles, then the pairs."""

    offsets: Ints
    keys: Hashes
    rows: Ints

    @classmethod
    def of(cls, corpus: Corpus, features: Features) -> Self:
        text = Described.of(corpus, features)
        windows = text.windows(0, len(corpus))
        singles = text.single_keys()[windows[:, text.slots], np.arange(len(text.slots))]
        keys = np.hstack([singles, text.pair_keys(windows)])
        table = KeyTable(keys.ravel())
        return cls(corpus.offsets, table.keys, table.rows.reshape(keys.shape))

    def followed_by(self, other: "Featured") -> "Featured":
        table = KeyTable(np.concatenate([self.keys, other.keys]))
        offsets = np.concatenate([self.offsets[:-1], self.offsets[-1] + other.offsets])
        rows = table.rows[len(self.keys) :][other.rows]
        return Featured(offsets, table.keys, np.concatenate([self.rows, rows]))


class Retraining:
    """A tagger's weights for the features of one text, as they change."""

    def __init__(self, tagger: CrfTagger, text: Featured) -> None:
        self._tagger, self.text = tagger, text
        self._start = tagger.weights_of(text.keys)
        self.weights = self._start.copy()

    def marginals(self) -> Floats:
        scores = np.zeros((len(self.text.rows), self.weights.shape[1]), np.float32)
        chain.add_rows(self.weights, self.text.rows, scores)
        found = chain.marginals(scores, self.text.offsets, self._tagger.transitions)
        return found[:, : len(self._tagger.tags)]

    def train(
        self,
        order: Ints,
        marginals: Floats,
        word_weights: Floats,
        training: Training,
        inertia: Floats | float = 1,
    ) -> None:
        """A step for each sentence of `order`. `inertia` multiplies each feature's damping."""
        offsets, rows = self.text.offsets, self.text.rows
        # Every feature is looked up for its word, as pairs are.
        examples = chain.Examples(
            offsets,
            np.zeros((len(rows), 1), np.int32),
            np.zeros(0, np.int64),
            np.zeros((1, 0), np.int32),
            rows,
            np.zeros(rows.shape[1], np.bool_),
            np.zeros(len(rows), np.float32),
            np.ascontiguousarray(marginals, np.float32),
            np.ascontiguousarray(word_weights, np.float32),
            are_marginals=True,
        )
        transitions = self._tagger.transitions.copy()
        damping = np.full(len(self.weights), training.damping * inertia, np.float32)
        model = chain.Parameters(
            self.weights, transitions, damping, np.ones(len(transitions), np.float32)
        )
        halvings = training.halvings if training.dropout else 0
        chain.train_epoch(order, examples, model, training.rate, halvings, _NOISE)

    def tagger(self) -> CrfTagger:
        change = self.weights - self._start
        moved = np.flatnonzero(np.einsum("ij,ij->i", change, change) > SMALLEST_WEIGHT**2)
        tagger = self._tagger
        return shifted(tagger, [(self.text.keys[moved], change[moved, : len(tagger.tags)])])
