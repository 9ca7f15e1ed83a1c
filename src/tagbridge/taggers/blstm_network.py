"""The BLSTM's settings, inputs and weights, and its forward pass in NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tagbridge.runtime.arrays import Floats, Hashes, Ints, find_sorted
from tagbridge.taggers.attributes import shape_hashes, word_hashes
from tagbridge.taggers.vectors import Vectors

# The length of a part of a pretrained vector, as the network reads it.
VECTOR_LENGTH = 8.0


@dataclass(frozen=True)
class Settings:
    """Up to `held_out`, these are the settings of Huck et al. (2019).

    Pretrained vectors bring their own `width`. A word seen `n` times is treated as unknown with the
    chance `word_dropout / (word_dropout + n)`. A checkpoint comes every `checkpoint_batches`, and
    training stops once `patience` of them in a row have not removed `least_gain` of the errors.
    On projected tags, whose errors stay many, that stops before their noise is learned.
    """

    width: int = 300
    hidden: int = 100
    longest: int = 100
    batch: int = 32
    rate: float = 0.001
    held_out: float = 0.2
    most_held_out_words: int = 15_000
    word_dropout: float = 0.5
    dropout: float = 0.25
    checkpoint_batches: int = 100
    patience: int = 2
    least_gain: float = 0.02


def input_keys(types: Sequence[str]) -> Hashes:
    """For each canonical type, the keys of its lower-case spelling and of its shape."""
    return np.column_stack([word_hashes([word.lower() for word in types]), ~shape_hashes(types)])


class Inputs(NamedTuple):
    """A type's input is its `fixed` vector, if any, plus two `rows` of the embeddings."""

    rows: Ints
    fixed: Floats | None

    @classmethod
    def of(cls, types: Sequence[str], keys: Hashes, vectors: Vectors | None) -> "Inputs":
        fixed = VECTOR_LENGTH * vectors.of([word.lower() for word in types]) if vectors else None
        return cls(find_sorted(keys, input_keys(types)), fixed)


class Weights(NamedTuple):
    """The first embedding is zero, for what is unknown.

    The next three hold both directions, with gates in PyTorch's order: input, forget, cell, out.
    """

    embeddings: Floats
    from_input: Floats
    from_hidden: Floats
    bias: Floats
    output: Floats
    output_bias: Floats


def tag_scores(weights: Weights, inputs: Inputs, ids: Ints, offsets: Ints) -> Floats:
    """Each word's log odds. All sentences step together, and the shorter ones drop out."""
    by_type = weights.embeddings[inputs.rows].sum(axis=1, dtype=np.float32)
    if inputs.fixed is not None:
        by_type += inputs.fixed
    lengths = np.diff(offsets)
    order = np.argsort(-lengths, kind="stable")
    running = np.searchsorted(-lengths[order], -np.arange(lengths.max(initial=0)))
    size = weights.from_hidden.shape[2]
    states = np.empty((len(ids), 2, size), np.float32)
    for way, (starts, stride) in enumerate([(offsets[order], 1), (offsets[order + 1] - 1, -1)]):
        gates_by_type = by_type @ weights.from_input[way].T + weights.bias[way]
        hidden, cell = np.zeros((2, len(order), size), np.float32)
        for step, count in enumerate(running):
            words = starts[:count] + stride * step
            gates = gates_by_type[ids[words]] + hidden[:count] @ weights.from_hidden[way].T
            enter, keep, new, show = gates.reshape(count, 4, size).swapaxes(0, 1)
            cell = _sigmoid(keep) * cell[:count] + _sigmoid(enter) * np.tanh(new)
            states[words, way] = hidden = _sigmoid(show) * np.tanh(cell)
    scores: Floats = states.reshape(len(ids), 2 * size) @ weights.output.T + weights.output_bias
    return scores


def _sigmoid(values: Floats) -> Floats:
    squashed: Floats = 0.5 + 0.5 * np.tanh(0.5 * values)
    return squashed
