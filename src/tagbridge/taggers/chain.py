"""Kernels for a first-order chain of tags: Viterbi, forward-backward and CRF training.

Every matrix has a column for each tag, padded to whole lanes. A path's score is the sum of its
words' scores and of `transitions[tag before, tag]`.
"""

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.runtime.jit import in_place
from tagbridge.runtime.simd import (
    WIDTH,
    Lanes,
    largest,
    load,
    maximum,
    splat,
    store,
    total,
)
from tagbridge.taggers import pruned_chain
from tagbridge.taggers.chain_parts import Examples as Examples
from tagbridge.taggers.chain_parts import Parameters as Parameters
from tagbridge.taggers.chain_parts import (
    Room,
    exp,
    exponentiate,
    longest_of,
    score_sentence,
    squared,
    step_weights,
)
from tagbridge.taggers.chain_parts import add_rows as add_rows

IMPOSSIBLE = np.float32(-1e30)
# Time grows with the square of the tags, so with more, unlikely ones are pruned.
MOST_DENSE_TAGS = 64


@in_place
def _moves(transitions: Floats, moves: Floats, moves_back: Floats) -> None:
    """Exponentiate the transitions, and lay them out in both directions."""
    tags, top = len(transitions), splat(0)
    for before in range(tags):
        for column in range(0, transitions.shape[1], WIDTH):
            top = maximum(load(transitions, before, column), top)
    best = largest(top)
    for before in range(tags):
        for column in range(0, transitions.shape[1], WIDTH):
            store(moves, before, column, exp(load(transitions, before, column) - best))
    for before in range(tags):
        for tag in range(tags):
            moves_back[tag, before] = moves[before, tag]


@in_place
def _step(vectors: Floats, row: int, matrix: Floats, column: int) -> Lanes:
    even, odd = splat(0), splat(0)
    for tag in range(0, len(matrix) - 1, 2):
        even += load(matrix, tag, column) * vectors[row, tag]
        odd += load(matrix, tag + 1, column) * vectors[row, tag + 1]
    if len(matrix) % 2:
        even += load(matrix, len(matrix) - 1, column) * vectors[row, len(matrix) - 1]
    return even + odd


@in_place
def _forward_backward(
    words: int,
    potentials: Floats,
    moves: Floats,
    moves_back: Floats,
    alpha: Floats,
    ahead: Floats,
    marginals: Floats,
) -> None:
    """Tags `a`, `b` at `word - 1`, `word` have the chance `alpha[word - 1, a] * moves[a, b]`
    times `ahead[word, b]`."""
    width = potentials.shape[1]
    for word in range(words):
        mass = splat(0)
        for column in range(0, width, WIDTH):
            arrive = _step(alpha, word - 1, moves, column) if word else splat(1)
            weighted = arrive * load(potentials, word, column)
            store(alpha, word, column, weighted)
            mass += weighted
        scale = np.float32(1) / total(mass)
        for column in range(0, width, WIDTH):
            store(alpha, word, column, load(alpha, word, column) * scale)
            store(ahead, word, column, load(potentials, word, column) * scale)
    for word in range(words - 1, -1, -1):
        for column in range(0, width, WIDTH):
            beta = _step(ahead, word + 1, moves_back, column) if word < words - 1 else splat(1)
            store(marginals, word, column, beta * load(alpha, word, column))
            store(ahead, word, column, beta * load(ahead, word, column))


def marginals(scores: Floats, offsets: Ints, transitions: Floats) -> Floats:
    """The probability of each tag of each word. `offsets` starts at zero."""
    if len(transitions) > MOST_DENSE_TAGS:
        return pruned_chain.marginals(scores, offsets, transitions)
    work = np.zeros((3, longest_of(offsets), scores.shape[1]), np.float32)
    moves, found = np.zeros((2, *transitions.shape), np.float32), np.empty_like(scores)
    _marginals(scores, offsets, transitions, work, moves[0], moves[1], found)
    return found


@in_place
def _marginals(
    scores: Floats,
    offsets: Ints,
    transitions: Floats,
    work: Floats,
    moves: Floats,
    moves_back: Floats,
    found: Floats,
) -> None:
    _moves(transitions, moves, moves_back)
    for sentence in range(len(offsets) - 1):
        start, words = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        exponentiate(scores[start:], words, len(transitions), work[0])
        _forward_backward(words, work[0], moves, moves_back, work[1], work[2], found[start:])


def viterbi(scores: Floats, offsets: Ints, transitions: Floats) -> Ints:
    """The best path through each sentence. `offsets` starts at zero; `scores` is overwritten."""
    tags, path = len(transitions), np.empty(len(scores), np.int32)
    moves = transitions[:, :tags]
    bounds = moves.min(axis=1) - np.float32(0.01), moves.max(axis=1)
    arrivals = np.ascontiguousarray(moves.T)
    _viterbi(scores, offsets, transitions, arrivals, *bounds, np.empty(tags, np.uint32), path)
    return path


@in_place
def _viterbi(
    scores: Floats,
    offsets: Ints,
    transitions: Floats,
    arrivals: Floats,
    worst_move: Floats,
    best_move: Floats,
    rivals: Ints,
    path: Ints,
) -> None:
    """A tag is passed over if its best move is worse than another tag's worst. That is exact."""
    tags = len(transitions)
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        for word in range(start + 1, end):
            before = scores[word - 1]
            floor = IMPOSSIBLE
            for tag in range(tags):
                floor = max(floor, before[tag] + worst_move[tag])
            count = 0
            for tag in range(tags):
                rivals[count] = tag
                count += before[tag] + best_move[tag] >= floor
            # Taking off the floor keeps the sums of a long sentence small and exact.
            shift = floor if word % 64 == start % 64 and floor > IMPOSSIBLE else np.float32(0)
            for column in range(0, scores.shape[1], WIDTH):
                best = splat(IMPOSSIBLE)
                for k in range(count):
                    best = maximum(load(transitions, rivals[k], column) + before[rivals[k]], best)
                store(scores, word, column, best + load(scores, word, column) - shift)
        for word in range(end - 1, start - 1, -1):
            chosen, highest = 0, -np.inf
            for tag in range(tags):
                score = scores[word, tag]
                if word + 1 < end:
                    score += arrivals[path[word + 1], tag]
                if score > highest:
                    chosen, highest = tag, score
            path[word] = chosen


@in_place
def gradient(
    words: int,
    scores: Floats,
    transitions: Floats,
    tag_weights: Floats,
    word_weights: Floats,
    work: Floats,
    move_work: Floats,
    are_marginals: bool,
) -> None:
    """The gradient of the log of the share of all paths that the evidence allows.

    It replaces `scores`; the gradient of the transitions is left in `move_work[2]`. Marginals say
    nothing of transitions, so for them it is just their distance from the chain's own.
    """
    tags, width = transitions.shape
    potentials, moves, moves_back, move_gradient = work[0], move_work[0], move_work[1], move_work[2]
    exponentiate(scores, words, tags, potentials)
    _moves(transitions, moves, moves_back)
    alpha, ahead, free = work[1], work[2], work[3]
    _forward_backward(words, potentials, moves, moves_back, alpha, ahead, free)
    if are_marginals:
        for word in range(words):
            for tag in range(width):
                miss = tag_weights[word, tag] - free[word, tag] if tag < tags else np.float32(0)
                scores[word, tag] = miss * word_weights[word]
        return
    for word in range(words):
        for tag in range(tags):
            potentials[word, tag] *= tag_weights[word, tag]
    held_alpha, held_ahead = work[4], work[5]
    _forward_backward(words, potentials, moves, moves_back, held_alpha, held_ahead, scores)
    for word in range(words):
        weight = word_weights[word]
        move_weight = min(weight, word_weights[word - 1]) if word else np.float32(0)
        for column in range(0, width, WIDTH):
            store(
                scores,
                word,
                column,
                (load(scores, word, column) - load(free, word, column)) * weight,
            )
            store(ahead, word, column, load(ahead, word, column) * move_weight)
            store(held_ahead, word, column, load(held_ahead, word, column) * move_weight)
    for before in range(tags):
        for column in range(0, width, WIDTH):
            held, expected = splat(0), splat(0)
            for word in range(1, words):
                held += load(held_ahead, word, column) * held_alpha[word - 1, before]
                expected += load(ahead, word, column) * alpha[word - 1, before]
            store(move_gradient, before, column, (held - expected) * load(moves, before, column))


def train_epoch(
    order: Ints, examples: Examples, model: Parameters, rate: float, halvings: int, noise: np.uint64
) -> None:
    """Take an AdaGrad step for each sentence. One feature in `2 ** halvings` is dropped out, or
    none if `halvings` is zero."""
    tags, width = model.transitions.shape
    room = Room.of(examples, width)
    given = order, examples, model, np.float32(rate), halvings, noise, room
    if tags > MOST_DENSE_TAGS:
        pruned_chain.train_epoch(*given)
    else:
        work = np.zeros((6, *room.scores.shape), np.float32)
        _train_epoch(*given, work, np.zeros((3, tags, width), np.float32))


@in_place
def _train_epoch(
    order: Ints,
    examples: Examples,
    model: Parameters,
    step: np.float32,
    halvings: int,
    noise: np.uint64,
    room: Room,
    work: Floats,
    move_work: Floats,
) -> None:
    transitions, transition_squares = model.transitions, model.transition_squares
    (tags, width), scores, move_gradient = transitions.shape, room.scores, move_work[2]
    for place in range(len(order)):
        start = examples.offsets[order[place]]
        words = examples.offsets[order[place] + 1] - start
        noise = score_sentence(order, place, examples, model, halvings, noise, room)
        evidence = examples.tag_weights[start:], examples.word_weights[start:]
        gradient(words, scores, transitions, *evidence, work, move_work, examples.are_marginals)
        for word in range(words):
            step_weights(word, room.columns, model, step, room)
        for row in range(tags):
            transition_squares[row] += squared(move_gradient, row)
            pace = step / np.sqrt(transition_squares[row])
            for column in range(0, width, WIDTH):
                moved = load(transitions, row, column) + load(move_gradient, row, column) * pace
                store(transitions, row, column, moved)
