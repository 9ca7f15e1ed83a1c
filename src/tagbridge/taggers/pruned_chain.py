"""Forward-backward and CRF training for large tag sets, on a beam (Pal et al. 2006).

The forward pass scores every tag of a word, but only the likely ones go on, and all else is done on
those. Time grows with the number of tags, and not with its square.
"""

from typing import Any, NamedTuple

import numpy as np

from tagbridge.runtime.arrays import Flags, Floats, Ints
from tagbridge.runtime.jit import in_place
from tagbridge.runtime.simd import WIDTH, largest, load, maximum, splat, store, total
from tagbridge.taggers.chain_parts import (
    LEAST_POWER,
    Examples,
    Parameters,
    Room,
    exponentiate,
    longest_of,
    score_sentence,
    step_weights,
)

# A tag stays if the words so far make it this likely beside the likeliest, and so many at most.
DECODING_BEAM, TRAINING_BEAM = (1e-4, 48), (3e-3, 16)
# A tag or a pair of tags with a smaller share of a word's gradient is not worth a step.
NEGLIGIBLE = 1e-3


class Beam(NamedTuple):
    """Word `w` keeps the tags `kept[w, : sizes[w]]`, each with its `alpha`, `ahead` and marginal,
    which mean what they do in `chain`. `weights` is room for a row over all tags."""

    sizes: Ints
    kept: Ints
    alpha: Floats
    ahead: Floats
    marginals: Floats
    weights: Floats

    @classmethod
    def of(cls, longest: int, width: int) -> "Beam":
        alpha, ahead, marginals = np.empty((3, longest, width), np.float32)
        sizes, kept = np.empty(longest, np.int64), np.empty((longest, width), np.uint32)
        return cls(sizes, kept, alpha, ahead, marginals, np.empty((1, width), np.float32))


class _Moves(NamedTuple):
    """The exponentials of the transitions, and their gradient, whose entries in use are flagged and
    listed."""

    weights: Floats
    gradient: Floats
    is_listed: Flags
    listed: Ints


def marginals(scores: Floats, offsets: Ints, transitions: Floats) -> Floats:
    """Like `chain.marginals`, with zero for a pruned tag."""
    beam, found = Beam.of(longest_of(offsets), scores.shape[1]), np.zeros_like(scores)
    moves = np.exp(np.maximum(transitions - transitions.max(), LEAST_POWER))
    _marginals(scores, offsets, moves, np.empty_like(beam.alpha), beam, found)
    return found


def train_epoch(
    order: Ints,
    examples: Examples,
    model: Parameters,
    step: np.float32,
    halvings: int,
    noise: np.uint64,
    room: Room,
) -> None:
    shape = model.transitions.shape
    moves = _Moves(
        np.exp(np.maximum(model.transitions, LEAST_POWER)),
        np.zeros(shape, np.float32),
        np.zeros(shape, np.bool_),
        np.empty((model.transitions.size, 2), np.uint32),
    )
    work = moves, np.empty_like(room.scores), Beam.of(*room.scores.shape)
    _train_epoch(order, examples, model, step, halvings, noise, room, *work)


@in_place
def _likeliest(
    row: Floats, tags: int, floor: np.float32, most: int, kept: Ints, weights: Floats
) -> int:
    """List the `most` heaviest tags of a row that reach the `floor`, in order, and count them."""
    size = 0
    for column in range(0, tags, WIDTH):
        if largest(load(row, 0, column)) < floor:
            continue
        for tag in range(column, min(column + WIDTH, tags)):
            weight, place = row[0, tag], size
            if weight < floor:
                continue
            while place and weights[place - 1] < weight:
                kept[place], weights[place] = kept[place - 1], weights[place - 1]
                place -= 1
            kept[place], weights[place] = tag, weight
            size += size < most
            if size == most:
                floor = weights[most - 1]
    return size


@in_place
def _forward_backward(
    words: int, potentials: Floats, moves: Floats, limits: tuple[float, int], beam: Beam
) -> None:
    sizes, kept, alpha, ahead, marginals, weights = beam
    tags, width = moves.shape
    for word in range(words):
        top = splat(0)
        for column in range(0, width, WIDTH):
            arrive = splat(0) if word else splat(1)
            for k in range(sizes[word - 1] if word else 0):
                arrive += load(moves, kept[word - 1, k], column) * alpha[word - 1, k]
            weighted = arrive * load(potentials, word, column)
            store(weights, 0, column, weighted)
            top = maximum(weighted, top)
        floor, mass = np.float32(limits[0]) * largest(top), np.float32(0)
        size = sizes[word] = _likeliest(weights, tags, floor, limits[1], kept[word], alpha[word])
        for k in range(size):
            mass += alpha[word, k]
        for k in range(size):
            alpha[word, k] /= mass
            ahead[word, k] = potentials[word, kept[word, k]] / mass
    for word in range(words - 1, -1, -1):
        is_last = word == words - 1
        for k in range(sizes[word]):
            beta, onward = np.float32(is_last), moves[kept[word, k]]
            for after in range(0 if is_last else sizes[word + 1]):
                beta += onward[kept[word + 1, after]] * ahead[word + 1, after]
            marginals[word, k] = beta * alpha[word, k]
            ahead[word, k] *= beta


@in_place
def _marginals(
    scores: Floats, offsets: Ints, moves: Floats, potentials: Floats, beam: Beam, found: Floats
) -> None:
    for sentence in range(len(offsets) - 1):
        start, words = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        exponentiate(scores[start:], words, len(moves), potentials)
        _forward_backward(words, potentials, moves, DECODING_BEAM, beam)
        for word in range(words):
            for k in range(beam.sizes[word]):
                found[start + word, beam.kept[word, k]] = beam.marginals[word, k]


@in_place
def _add_moves(word: int, beam: Beam, weight: np.float32, moves: _Moves, count: int) -> int:
    """Add the expected moves into `word` to the gradient, of which `count` entries are listed."""
    for k in range(beam.sizes[word - 1]):
        if beam.marginals[word - 1, k] < NEGLIGIBLE:
            continue
        before, alpha = beam.kept[word - 1, k], beam.alpha[word - 1, k]
        for after in range(beam.sizes[word]):
            tag = beam.kept[word, after]
            chance = alpha * moves.weights[before, tag] * beam.ahead[word, after]
            if chance < NEGLIGIBLE:
                continue
            moves.gradient[before, tag] += weight * chance
            if not moves.is_listed[before, tag]:
                moves.is_listed[before, tag] = True
                moves.listed[count, 0], moves.listed[count, 1] = before, tag
                count += 1
    return count


@in_place
def _step_moves(count: int, moves: _Moves, model: Parameters, step: np.float32) -> None:
    for k in range(count):
        before, tag = moves.listed[k, 0], moves.listed[k, 1]
        model.transition_squares[before] += (
            moves.gradient[before, tag] * moves.gradient[before, tag]
        )
    for k in range(count):
        before, tag = moves.listed[k, 0], moves.listed[k, 1]
        pace = step / np.sqrt(model.transition_squares[before])
        model.transitions[before, tag] += pace * moves.gradient[before, tag]
        moves.weights[before, tag] = np.exp(model.transitions[before, tag])
        moves.gradient[before, tag], moves.is_listed[before, tag] = 0, False


@in_place
def _train_epoch(
    order: Ints,
    examples: Examples,
    model: Parameters,
    step: np.float32,
    halvings: int,
    noise: np.uint64,
    room: Room,
    moves: _Moves,
    potentials: Floats,
    beam: Beam,
) -> None:
    """The gradient is that of `chain.gradient`: all paths, then those that the evidence allows."""
    (tags, width), gradient = model.transitions.shape, room.scores
    for place in range(len(order)):
        start = examples.offsets[order[place]]
        words = examples.offsets[order[place] + 1] - start
        noise = score_sentence(order, place, examples, model, halvings, noise, room)
        exponentiate(room.scores, words, tags, potentials)
        tag_weights, word_weights = examples.tag_weights[start:], examples.word_weights[start:]
        for word in range(words):
            for column in range(0, width, WIDTH):
                store(gradient, word, column, splat(0))
            for tag in range(tags if examples.are_marginals else 0):
                gradient[word, tag] = tag_weights[word, tag] * word_weights[word]
        count: Any = np.int64(0)  # a literal zero would compile `_add_moves` twice
        for is_held in range(1 if examples.are_marginals else 2):
            for word in range(words if is_held else 0):
                for tag in range(tags):
                    potentials[word, tag] *= tag_weights[word, tag]
            _forward_backward(words, potentials, moves.weights, TRAINING_BEAM, beam)
            sign = np.float32(2 * is_held - 1)
            for word in range(words):
                weight = word_weights[word]
                for k in range(beam.sizes[word]):
                    gradient[word, beam.kept[word, k]] += sign * weight * beam.marginals[word, k]
                if word and not examples.are_marginals:
                    count = _add_moves(
                        word, beam, sign * min(weight, word_weights[word - 1]), moves, count
                    )
        for word in range(words):
            size = 0
            for column in range(0, width, WIDTH):
                room.columns[size] = column
                size += (
                    total(load(gradient, word, column) * load(gradient, word, column))
                    > NEGLIGIBLE**2
                )
            step_weights(word, room.columns[:size], model, step, room)
        _step_moves(count, moves, model, step)
