"""The small network that turns an encoder's vectors into tags. Only training it needs PyTorch."""

from typing import Any, NamedTuple

import numpy as np

from tagbridge.runtime.arrays import Floats, normalized
from tagbridge.runtime.threads import serial_algebra
from tagbridge.text.evidence import Evidence

HIDDEN = 128
DROPOUT = 0.3
BATCH = 128
RATE = 2e-3
DECAY = 0.05
EPOCHS = 4
FEWEST_STEPS = 400
RIDGE = 0.15
# Turns the regression's estimates into scores whose softmax is about as sure as it is right.
INVERSE_TEMPERATURE = 8.0
# A product's rounding can depend on its shape, so every block has the same.
BLOCK = 256


class Head(NamedTuple):
    """Vectors are standardised, then pass one hidden layer. Its arrays may also be tensors."""

    mean: Any
    scale: Any
    hidden: Any
    hidden_bias: Any
    output: Any
    output_bias: Any

    def scores(self, vectors: Any, mask: Any = 1) -> Any:
        inputs = (vectors - self.mean) * self.scale * mask
        return (inputs @ self.hidden + self.hidden_bias).clip(
            min=0
        ) @ self.output + self.output_bias

    def probabilities(self, vectors: Floats) -> Floats:
        scores = np.empty((len(vectors), len(self.output_bias)), np.float32)
        block = np.zeros((BLOCK, len(self.mean)), np.float32)
        with serial_algebra():
            for start in range(0, len(vectors), BLOCK):
                rows = vectors[start : start + BLOCK]
                block[: len(rows)] = rows
                scores[start : start + BLOCK] = self.scores(block)[: len(rows)]
        return normalized(np.exp(scores - scores.max(axis=1, keepdims=True)))

    def tempered(self, inverse_temperature: float) -> "Head":
        output, bias = self.output * inverse_temperature, self.output_bias * inverse_temperature
        return self._replace(output=output, output_bias=bias)

    def tensors(self, device: str) -> "Head":
        """A copy whose layers can be trained."""
        import torch

        head = Head(*(torch.tensor(array, dtype=torch.float32, device=device) for array in self))
        for layer in head.layers:
            layer.requires_grad_()
        return head

    def arrays(self) -> "Head":
        return Head(*(tensor.detach().cpu().numpy() for tensor in self))

    @property
    def layers(self) -> tuple[Any, ...]:
        return self[2:]


def loss(scores: Any, tag_weights: Floats, word_weights: Floats) -> Any:
    """The cross-entropy with the evidence, as a tensor."""
    wanted = normalized(tag_weights) * word_weights[:, None]
    return -(scores.log_softmax(dim=1) * scores.new_tensor(wanted)).sum() / len(wanted)


def linear_head(vectors: Floats, evidence: Evidence) -> Head:
    """Ridge regression. It fits its own language less well than `train_head`, and others better."""
    tags, weights = len(evidence.tags), evidence.word_weights
    wanted = normalized(evidence.tag_weights)
    some = vectors[:: len(vectors) // 4096 + 1].astype(np.float32)
    mean, scale = some.mean(axis=0), 1 / (some.std(axis=0) + 1e-3)
    usual = np.average(wanted, axis=0, weights=weights)
    squares = np.eye(len(mean)) * RIDGE * weights.sum()
    products = np.zeros((len(mean), tags))
    with serial_algebra():
        for start in range(0, len(vectors), 4096):
            words = slice(start, start + 4096)
            roots = np.sqrt(weights[words, None])
            inputs = (vectors[words] - mean) * scale * roots
            squares += inputs.T @ inputs
            products += inputs.T @ ((wanted[words] - usual) * roots)
        slopes = np.linalg.solve(squares, products)
    # The hidden layer cuts off at zero what the regression takes for less than impossible.
    layers = slopes, usual, INVERSE_TEMPERATURE * np.eye(tags), np.zeros(tags)
    return Head(mean, scale, *(layer.astype(np.float32) for layer in layers))


def train_head(vectors: Floats, evidence: Evidence, seed: int) -> Head:
    """`vectors` has a row for each word of the evidence."""
    import torch

    from tagbridge.runtime.pytorch import one_thread

    random = np.random.default_rng(seed)
    words = np.flatnonzero(evidence.word_weights)
    some = vectors[random.choice(words, 4096)].astype(np.float32)
    width, tags = vectors.shape[1], len(evidence.tags)
    head = Head(
        some.mean(axis=0),
        1 / (some.std(axis=0) + 1e-3),
        random.normal(0, 0.5 / width**0.5, (width, HIDDEN)),
        np.zeros(HIDDEN),
        random.normal(0, 0.5 / HIDDEN**0.5, (HIDDEN, tags)),
        np.zeros(tags),
    ).tensors("cpu")
    steps = max(EPOCHS * len(words) // BATCH, FEWEST_STEPS)
    epochs = -(-steps * BATCH // len(words))
    order = np.concatenate([random.permutation(words) for _ in range(epochs)])
    masks = torch.from_numpy(random.random((8 * BATCH, width), np.float32) > DROPOUT) / (
        1 - DROPOUT
    )
    optimizer = torch.optim.AdamW(head.layers, RATE, weight_decay=DECAY, fused=True)
    with one_thread():
        for step in range(steps):
            batch, first = order[step * BATCH : (step + 1) * BATCH], random.integers(7 * BATCH)
            rows = torch.from_numpy(vectors[batch]).float()
            scores = head.scores(rows, masks[first : first + BATCH])
            optimizer.param_groups[0]["lr"] = RATE * (1 - step / steps)
            optimizer.zero_grad()
            loss(scores, evidence.tag_weights[batch], evidence.word_weights[batch]).backward()
            optimizer.step()
    return head.arrays()
