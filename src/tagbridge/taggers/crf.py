"""A linear-chain CRF, trained on the likelihood of all paths that the evidence allows.

The objective is that of Täckström et al. (2013), with soft weights in place of hard constraints.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import log2
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Floats, Hashes, Ints, chunks
from tagbridge.runtime.progress import track
from tagbridge.runtime.simd import padded
from tagbridge.runtime.threads import ordered_map
from tagbridge.taggers import chain
from tagbridge.taggers.crf_checks import checked_arrays, stored_arrays
from tagbridge.taggers.feature_index import REACH, WINDOW, Described, KeyTable
from tagbridge.taggers.features import FEATURES, Features, StandardFeatures
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.tagset import TagSet

WORDS_PER_CHUNK = 1 << 13
VALUES_PER_CHUNK = 1 << 20
# A feature with no weight this large is dropped after training.
SMALLEST_WEIGHT = 0.02


@dataclass(frozen=True)
class Training:
    """A word seen `n` times is treated as unknown with the chance
    `word_dropout / (word_dropout + n)`. Any other feature is hidden at the rate `dropout`, which
    is rounded to a power of a half."""

    epochs: int = 6
    rate: float = 0.25
    damping: float = 0.5
    word_dropout: float = 0.5
    dropout: float = 0.25

    @property
    def halvings(self) -> int:
        return round(-log2(max(self.dropout, 2**-16)))


@dataclass(frozen=True, eq=False)
class CrfTagger:
    """`weights[k]` belongs to the feature `keys[k]`; both start with a row of zeros."""

    name: ClassVar[str] = "crf"

    tags: TagSet
    features: Features
    keys: Hashes
    weights: Floats
    transitions: Floats

    @classmethod
    def fit(
        cls,
        evidence: Evidence,
        seed: int,
        features: Features | None = None,
        training: Training | None = None,
    ) -> Self:
        features, training = features or StandardFeatures(), training or Training()
        keys, examples = _examples(evidence, features, training)
        tags = len(evidence.tags)
        model = chain.Parameters(
            np.zeros((len(keys), padded(tags)), np.float32),
            np.zeros((tags, padded(tags)), np.float32),
            np.full(len(keys), training.damping, np.float32),
            np.full(tags, training.damping, np.float32),
        )
        random = np.random.default_rng(seed)
        for _ in track("Training a tagger", range(training.epochs)):
            order = random.permutation(len(evidence.corpus))
            noise = random.integers(1, 1 << 63, dtype=np.uint64)
            chain.train_epoch(order, examples, model, training.rate, training.halvings, noise)
        parts = np.array_split(model.weights, model.weights.size // VALUES_PER_CHUNK + 1)
        kept: list[Any] = [(np.abs(part) > SMALLEST_WEIGHT).any(axis=1) for part in parts]
        kept[0][0] = True
        weights = np.empty((sum(map(np.count_nonzero, kept)), tags), np.float16)
        _fill(weights, (part[rows] for part, rows in zip(parts, kept, strict=True)))
        return cls(evidence.tags, features, keys[np.concatenate(kept)], weights, model.transitions)

    def predict(self, corpus: Corpus) -> Ints:
        return np.concatenate([np.zeros(0, np.int32), *self.decode(corpus, chain.viterbi)])

    def probabilities(self, corpus: Corpus) -> Floats:
        found = np.empty((corpus.word_count, len(self.tags)), np.float32)
        _fill(found, self._decoded(corpus, chain.marginals))
        return found

    def weights_of(self, keys: Hashes) -> Floats:
        """A padded row for each feature."""
        return self._weights.take(self._table.find(keys), axis=0)

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.keys)

    @cached_property
    def _weights(self) -> Floats:
        weights = np.zeros((len(self.keys), self.transitions.shape[1]), np.float32)
        weights[:, : len(self.tags)] = self.weights
        return weights

    def decode(
        self, corpus: Corpus, decode: Callable[[Floats, Ints, Floats], NDArray[Any]]
    ) -> list[NDArray[Any]]:
        """What `decode` makes of the scores, offsets and transitions of each chunk of sentences."""
        return list(self._decoded(corpus, decode))

    def _decoded(
        self, corpus: Corpus, decode: Callable[[Floats, Ints, Floats], NDArray[Any]]
    ) -> Iterator[NDArray[Any]]:
        text, table, weights = Described.of(corpus, self.features), self._table, self._weights
        types, width = len(text.attributes), weights.shape[1]
        # What each type adds to the word at each distance from it is summed once.
        single_rows = table.find(text.single_keys())
        by_type = np.zeros((WINDOW * types, width), np.float32)
        for slot in range(WINDOW):
            rows = np.ascontiguousarray(single_rows[:, text.slots == slot])
            chain.add_rows(weights, rows, by_type[slot * types :])
        slot_starts = np.arange(WINDOW, dtype=np.int32) * types

        def decoded(part: tuple[int, int]) -> NDArray[Any]:
            windows = text.windows(*part)
            scores = np.zeros((len(windows), width), np.float32)
            chain.add_rows(by_type, windows + slot_starts, scores)
            chain.add_rows(weights, table.find(text.pair_keys(windows)), scores)
            offsets = corpus.offsets[part[0] : part[1] + 1]
            return decode(scores, offsets - offsets[0], self.transitions)

        return ordered_map(decoded, chunks(corpus.offsets, WORDS_PER_CHUNK))

    def state(self) -> State:
        arrays = stored_arrays(self.keys, self.weights, self.transitions)
        own = State({"tags": list(self.tags)}, arrays)
        return own.with_part("features", self.features)

    @classmethod
    def from_state(cls, state: State) -> Self:
        name, part = state.part("features")
        return cls(state.tags, FEATURES.stored(name).from_state(part), *checked_arrays(state))


def _fill(matrix: Floats, parts: Iterable[Floats]) -> None:
    """With padded rows, a part at a time: for many tags, a second copy would be gigabytes."""
    done = 0
    for part in parts:
        matrix[done : done + len(part)] = part[:, : matrix.shape[1]]
        done += len(part)


def _examples(
    evidence: Evidence, features: Features, training: Training
) -> tuple[Hashes, chain.Examples]:
    """The features worth a row of weights, and the evidence in terms of those rows."""
    text = Described.of(evidence.corpus, features)
    windows = text.windows(0, len(evidence.corpus))
    single_keys, pair_keys = text.single_keys(), text.pair_keys(windows)
    table = KeyTable(np.concatenate([single_keys.ravel(), pair_keys.ravel()]))
    single_rows, pair_rows = np.split(table.rows, [single_keys.size])
    # A feature of the context that was seen once is noise; one of the word itself is knowledge.
    type_uses = np.bincount(text.ids, minlength=len(single_keys))
    type_uses[-1] = len(evidence.corpus) + 1
    single_uses = np.outer(type_uses, 1 + (text.slots == REACH)).ravel()
    uses = np.bincount(single_rows, single_uses, len(table.keys))
    kept = uses + np.bincount(pair_rows, minlength=len(table.keys)) >= 2
    kept[0] = True
    renumbered = ((np.cumsum(kept) - 1) * kept).astype(np.int32)
    word = (0, 0)
    names_word = [t == word for t in features.singles] + [word in t for t in features.pairs]
    word_of = np.unique(text.attributes[:, 0], return_inverse=True)[1]
    word_uses = np.maximum(np.bincount(word_of, type_uses), 1)[word_of]
    word_dropout = training.word_dropout / (training.word_dropout + word_uses)
    return table.keys[kept], chain.Examples(
        evidence.corpus.offsets,
        windows,
        text.slots,
        renumbered[single_rows].reshape(single_keys.shape),
        renumbered[pair_rows].reshape(pair_keys.shape),
        np.array(names_word, np.bool_),
        word_dropout.astype(np.float32)[text.ids],
        np.ascontiguousarray(evidence.tag_weights, np.float32),
        np.ascontiguousarray(evidence.word_weights, np.float32),
    )
