"""Train the BLSTM with PyTorch, on a GPU if there is one. All chance comes from one seed."""

from itertools import count
from typing import Any

import numpy as np
import torch

from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.runtime.progress import track
from tagbridge.runtime.pytorch import device, one_thread
from tagbridge.runtime.threads import serial_algebra
from tagbridge.taggers.blstm_batches import batches, hold_out, pieces
from tagbridge.taggers.blstm_network import Inputs, Settings, Weights, tag_scores
from tagbridge.text.evidence import Evidence

# RMSprop's memory of squared gradients, and what keeps it from dividing by zero.
DECAY, EPSILON = 0.9, 1e-7
# A checkpoint holds a running average of the dense weights, over about this many batches.
AVERAGED_BATCHES = 50
# A checkpoint comes no later than after this many epochs, which matters to a tiny text.
CHECKPOINT_EPOCHS = 8
RANDOM_EMBEDDING = 0.05


def train(evidence: Evidence, inputs: Inputs, rows: int, settings: Settings, seed: int) -> Weights:
    """The checkpoint that did best on held-out sentences."""
    random = np.random.default_rng(seed)
    training, held_out = hold_out(evidence, settings, random)
    starts, lengths = pieces(evidence.corpus.offsets, training, settings.longest)
    interval = min(
        settings.checkpoint_batches, CHECKPOINT_EPOCHS * -(-len(starts) // settings.batch)
    )
    stream = batches(lengths, settings.batch, random)
    validation = _Validation(evidence, inputs, held_out)
    with one_thread(), serial_algebra():
        network = _Network(evidence, inputs, rows, training, settings, random)
        best, best_accuracy, idle = network.checkpoint(), -1.0, 0
        for number in count(1):
            for _ in track(f"Training a BLSTM, checkpoint {number}", range(interval)):
                batch = next(stream)
                network.learn(starts[batch], lengths[batch])
            weights = network.checkpoint()
            accuracy = validation.accuracy(weights)
            has_gained = accuracy - best_accuracy > settings.least_gain * (1 - best_accuracy)
            idle = 0 if has_gained else idle + 1
            if accuracy >= best_accuracy:
                best, best_accuracy = weights, accuracy
            if idle == settings.patience:
                break
    return best


class _Validation:
    def __init__(self, evidence: Evidence, inputs: Inputs, sentences: Ints) -> None:
        self.held = evidence.select(sentences)
        words = evidence.corpus.canonical.select(sentences)
        types, self.ids = np.unique(words.ids, return_inverse=True)
        fixed = None if inputs.fixed is None else inputs.fixed[types]
        self.inputs = Inputs(inputs.rows[types], fixed)

    def accuracy(self, weights: Weights) -> float:
        held = self.held
        labels = tag_scores(weights, self.inputs, self.ids, held.corpus.offsets).argmax(axis=1)
        credit = held.tag_weights[np.arange(len(labels)), labels] / held.tag_weights.max(axis=1)
        return float((credit * held.word_weights).sum() / max(held.word_weights.sum(), 1e-9))


class _Network:
    """The weights, and RMSprop's state."""

    def __init__(
        self,
        evidence: Evidence,
        inputs: Inputs,
        rows: int,
        training: Ints,
        settings: Settings,
        random: np.random.Generator,
    ) -> None:
        self.evidence, self.inputs, self.settings, self.random = evidence, inputs, settings, random
        self.device = device()
        self.ids = evidence.corpus.canonical.ids
        met = inputs.rows[self.ids[evidence.corpus.positions(training)]]
        uses = np.bincount(met.ravel(), minlength=rows)
        self.word_dropout = settings.word_dropout / (settings.word_dropout + uses + 1e-9)
        width = settings.width if inputs.fixed is None else inputs.fixed.shape[1]
        embeddings = np.zeros((rows, width), np.float32)
        if inputs.fixed is None:
            embeddings[uses > 0] = self._uniform((int((uses > 0).sum()), width), RANDOM_EMBEDDING)
        self.embeddings = self._tensor(embeddings)
        self.embedding_squares = torch.zeros_like(self.embeddings)
        self.last_step = np.zeros(rows, np.int64)
        # One LSTM for each direction lets both have their padding last, with no packing.
        self.ways = [torch.nn.LSTM(width, settings.hidden).to(self.device) for _ in range(2)]
        self.output = torch.nn.Linear(2 * settings.hidden, len(evidence.tags)).to(self.device)
        self.dense = [each for layer in (*self.ways, self.output) for each in layer.parameters()]
        for each in self.dense:
            each.data.copy_(self._tensor(self._uniform(each.shape, settings.hidden**-0.5)))
        self.squares = [torch.zeros_like(each) for each in self.dense]
        self.averages = [each.detach().clone() for each in self.dense]
        self.steps = 0

    def learn(self, starts: Ints, lengths: Ints) -> None:
        """One step on the likelihood of the tags that the evidence allows."""
        steps = np.arange(lengths.max())[:, None]
        real = steps < lengths
        words = starts + steps * real
        rows = self.inputs.rows[self.ids[words]]
        rows *= self.random.random(rows.shape) >= self.word_dropout[rows]
        touched, places = np.unique(rows * real[..., None], return_inverse=True)
        embeddings = self.embeddings.index_select(0, self._tensor(touched)).requires_grad_()
        given = torch.nn.functional.embedding_bag(
            self._tensor(places.reshape(-1, 2)), embeddings, mode="sum"
        )
        if self.inputs.fixed is not None:
            given = given + self._tensor(self.inputs.fixed[self.ids[words].ravel()])
        given = self._dropped(given)
        mirrored = np.where(real, lengths - 1 - steps, steps) * len(starts) + np.arange(len(starts))
        mirror, kept = self._tensor(mirrored.ravel()), np.flatnonzero(real)
        forward = self.ways[0](given.view(*real.shape, -1))[0]
        backward = self.ways[1](given.index_select(0, mirror).view(*real.shape, -1))[0]
        states = [
            way.flatten(0, 1).index_select(0, self._tensor(order))
            for way, order in ((forward, kept), (backward, mirrored.ravel()[kept]))
        ]
        logs = self.output(self._dropped(torch.cat(states, 1))).log_softmax(1)
        allowed = self._tensor(self.evidence.tag_weights[words[real]]).log()
        weights = self._tensor(self.evidence.word_weights[words[real]])
        # Not divided by the batch's words, or a word would count more in a short sentence.
        loss = -((logs + allowed).logsumexp(1) * weights).sum() / self.settings.batch
        *dense, sparse = torch.autograd.grad(loss, [*self.dense, embeddings])
        self._update(dense, touched, sparse)

    def _update(self, gradients: list[Any], touched: Ints, row_gradients: Any) -> None:
        self.steps += 1
        share = 1 / min(1 + self.steps / 4, AVERAGED_BATCHES)
        for weight, square, average, gradient in zip(
            self.dense, self.squares, self.averages, gradients, strict=True
        ):
            weight.data.sub_(self._step(square.mul_(DECAY), gradient))
            average.lerp_(weight.data, share)
        # Only the batch's rows move. They catch up on the decay of the steps that they missed.
        missed = np.minimum(self.steps - self.last_step[touched], 200)
        self.last_step[touched] = self.steps
        rows = self._tensor(touched)
        squares = self.embedding_squares.index_select(0, rows)
        squares.mul_(self._tensor((DECAY**missed).astype(np.float32)[:, None]))
        self.embeddings.index_add_(0, rows, self._step(squares, row_gradients).neg_())
        self.embedding_squares.index_copy_(0, rows, squares)
        self.embeddings[0] = 0

    def _step(self, decayed_squares: Any, gradient: Any) -> Any:
        size = decayed_squares.addcmul_(gradient, gradient, value=1 - DECAY).sqrt().add_(EPSILON)
        return gradient.div_(size).mul_(self.settings.rate)

    def checkpoint(self) -> Weights:
        arrays = [each.cpu().numpy().copy() for each in (self.embeddings, *self.averages)]
        embeddings, *ways, output, output_bias = arrays
        from_input, from_hidden, bias, other_bias = (np.stack(ways[k::4]) for k in range(4))
        return Weights(embeddings, from_input, from_hidden, bias + other_bias, output, output_bias)

    def _dropped(self, values: Any) -> Any:
        chance = self.settings.dropout
        noise = np.frombuffer(self.random.bytes(values.numel()), np.uint8).reshape(values.shape)
        return values * self._tensor((noise >= int(256 * chance)) * np.float32(1 / (1 - chance)))

    def _uniform(self, shape: tuple[int, ...], bound: float) -> Floats:
        return (2 * self.random.random(shape, np.float32) - 1) * np.float32(bound)

    def _tensor(self, array: Ints | Floats) -> Any:
        return torch.from_numpy(array).to(self.device)
