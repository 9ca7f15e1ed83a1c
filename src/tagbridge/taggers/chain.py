"""Kernels for a first-order chain of tags: Viterbi, forward-backward and CRF training.

Every matrix has a column for each tag, padded to whole lanes. A path's score is the sum of its
words' scores and of `transitions[tag before, tag]`.
"""

from typing import Any, NamedTuple

import numpy as np

from tagbridge.runtime.arrays import Flags, Floats, Ints
from tagbridge.runtime.jit import in_place
from tagbridge.runtime.simd import (
    WIDTH,
    Lanes,
    largest,
    load,
    maximum,
    prefetch,
    splat,
    store,
    total,
)

IMPOSSIBLE = np.float32(-1e30)
# A word whose tags are this nearly right (squared error) is not worth an update.
SETTLED = 1e-4


@in_place
def _exp(power: Lanes) -> Lanes:
    """Within 1 in 1,000, and never below exp(-25), so that no path's weight underflows."""
    small = maximum(power, splat(-25)) * (1 / 128)
    result = (((small * (1 / 24) + 1 / 6) * small + 0.5) * small + 1) * small + 1
    for _ in range(7):
        result = result * result
    return result


@in_place
def _exponentiate(scores: Floats, rows: int, tags: int, potentials: Floats) -> None:
    """Exponentiate each row, relative to its largest. The padding becomes zero."""
    for row in range(rows):
        best = scores[row, 0]
        for tag in range(1, tags):
            best = max(best, scores[row, tag])
        for column in range(0, scores.shape[1], WIDTH):
            store(potentials, row, column, _exp(load(scores, row, column) - best))
        for column in range(tags, scores.shape[1]):
            potentials[row, column] = 0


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
            store(moves, before, column, _exp(load(transitions, before, column) - best))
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


def _longest(offsets: Ints) -> int:
    return int(np.diff(offsets).max(initial=0))


def marginals(scores: Floats, offsets: Ints, transitions: Floats) -> Floats:
    """The probability of each tag of each word. `offsets` starts at zero."""
    work = np.zeros((3, _longest(offsets), scores.shape[1]), np.float32)
    moves, found = np.zeros((2, *transitions.shape), np.float32), np.empty_like(scores)
    _marginals(scores, offsets, transitions, work, *moves, found)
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
        _exponentiate(scores[start:], words, len(transitions), work[0])
        _forward_backward(words, work[0], moves, moves_back, work[1], work[2], found[start:])


def viterbi(scores: Floats, offsets: Ints, transitions: Floats) -> Ints:
    """The best path through each sentence. `offsets` starts at zero; `scores` is overwritten."""
    path = np.empty(len(scores), np.int32)
    _viterbi(scores, offsets, transitions, path)
    return path


@in_place
def _viterbi(scores: Floats, offsets: Ints, transitions: Floats, path: Ints) -> None:
    tags = len(transitions)
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        for word in range(start + 1, end):
            top = splat(IMPOSSIBLE)
            for column in range(tags, scores.shape[1]):
                scores[word, column] = IMPOSSIBLE
            for column in range(0, scores.shape[1], WIDTH):
                best = splat(IMPOSSIBLE)
                for before in range(tags):
                    best = maximum(
                        load(transitions, before, column) + scores[word - 1, before], best
                    )
                best += load(scores, word, column)
                store(scores, word, column, best)
                top = maximum(best, top)
            if word % 64 == start % 64:  # keeps the sums of a long sentence small and exact
                for column in range(0, scores.shape[1], WIDTH):
                    store(scores, word, column, load(scores, word, column) - largest(top))
        for word in range(end - 1, start - 1, -1):
            chosen, highest = 0, -np.inf
            for tag in range(tags):
                score = scores[word, tag]
                if word + 1 < end:
                    score += transitions[tag, path[word + 1]]
                if score > highest:
                    chosen, highest = tag, score
            path[word] = chosen


@in_place
def add_rows(weights: Floats, rows: Ints, sums: Floats) -> None:
    """Add the weights of `rows[k]` to `sums[k]`."""
    for k in range(len(rows)):
        for column in range(0, weights.shape[1], WIDTH):
            added = load(sums, k, column)
            for feature in range(rows.shape[1]):
                added += load(weights, rows[k, feature], column)
            store(sums, k, column, added)


class Examples(NamedTuple):
    """Evidence, in terms of rows of weights.

    Word `w` has the rows `single_rows[windows[w, slots[k]], k]` and `pair_rows[w]`. With the chance
    `word_dropout[w]` it loses those that `names_word`, and so stands in for an unknown word.
    `tag_weights` that `are_marginals` are to be matched; others only weigh the paths.
    """

    offsets: Ints
    windows: Ints
    slots: Ints
    single_rows: Ints
    pair_rows: Ints
    names_word: Flags
    word_dropout: Floats
    tag_weights: Floats
    word_weights: Floats
    are_marginals: bool = False


class Parameters(NamedTuple):
    """The weights, and the sums of squared gradients by which AdaGrad slows each row."""

    weights: Floats
    transitions: Floats
    weight_squares: Floats
    transition_squares: Floats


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
    _exponentiate(scores, words, tags, potentials)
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


@in_place
def _squared(matrix: Floats, row: int) -> np.float32:
    squares = splat(0)
    for column in range(0, matrix.shape[1], WIDTH):
        squares += load(matrix, row, column) * load(matrix, row, column)
    return np.float32(total(squares))


@in_place
def _random(state: np.uint64) -> np.uint64:
    state ^= state << np.uint64(13)
    state ^= state >> np.uint64(7)
    return state ^ (state << np.uint64(17))


@in_place
def _fetch_sentence(examples: Examples, sentence: int) -> None:
    for word in range(examples.offsets[sentence], examples.offsets[sentence + 1]):
        prefetch(examples.windows, word * examples.windows.shape[1])
        prefetch(examples.pair_rows, word * examples.pair_rows.shape[1])
        prefetch(examples.tag_weights, word * examples.tag_weights.shape[1])
        prefetch(examples.word_dropout, word)
        prefetch(examples.word_weights, word)


@in_place
def _fetch_types(examples: Examples, sentence: int) -> None:
    size = examples.single_rows.shape[1]
    for word in range(examples.offsets[sentence], examples.offsets[sentence + 1]):
        kind = examples.windows[word, examples.windows.shape[1] // 2]
        for column in (0, size // 2, size - 1):
            prefetch(examples.single_rows, kind * size + column)


def train_epoch(
    order: Ints, examples: Examples, model: Parameters, rate: float, halvings: int, noise: np.uint64
) -> None:
    """Take an AdaGrad step for each sentence. One feature in `2 ** halvings` is dropped out, or
    none if `halvings` is zero."""
    tags, width = model.transitions.shape
    longest, features = _longest(examples.offsets), len(examples.names_word)
    room = (
        np.empty((longest, features), np.int32),
        np.zeros((longest, width), np.float32),
        np.zeros((6, longest, width), np.float32),
        np.zeros((3, tags, width), np.float32),
        np.empty(features + 1, np.uint32),
        np.ones((features + 31) // 32 * 32, np.float32),
    )
    _train_epoch(order, examples, model, rate, halvings, noise, room)


@in_place
def _train_epoch(
    order: Ints,
    examples: Examples,
    model: Parameters,
    rate: float,
    halvings: int,
    noise: np.uint64,
    room: tuple[Any, ...],
) -> None:
    weights, transitions, weight_squares, transition_squares = model
    rows, scores, work, move_work, updated, paces = room
    (tags, width), singles = transitions.shape, len(examples.slots)
    move_gradient, step = move_work[2], np.float32(rate)
    for place, sentence in enumerate(order):
        start = examples.offsets[sentence]
        words = examples.offsets[sentence + 1] - start
        # The order is random, so each sentence is asked for in two steps before its turn.
        _fetch_sentence(examples, order[min(place + 2, len(order) - 1)])
        _fetch_types(examples, order[min(place + 1, len(order) - 1)])
        for word in range(words):
            hidden = ~np.uint64(0) if halvings else np.uint64(0)
            for _ in range(halvings):
                noise = _random(noise)
                hidden &= noise
            noise = _random(noise)
            forgotten = (noise >> np.uint64(40)) < examples.word_dropout[start + word] * (1 << 24)
            for k in range(rows.shape[1]):
                if k < singles:
                    row = examples.single_rows[examples.windows[start + word, examples.slots[k]], k]
                else:
                    row = examples.pair_rows[start + word, k - singles]
                is_hidden = (hidden >> np.uint64(k & 63)) & np.uint64(1) == 1
                row *= 1 - (forgotten if examples.names_word[k] else is_hidden)
                rows[word, k] = row
                prefetch(weights, row * width)
                prefetch(weights, row * width + width - 1)
                prefetch(weight_squares, row)
            for column in range(0, width, WIDTH):
                store(scores, word, column, splat(0))
        add_rows(weights, rows[:words], scores)
        evidence = examples.tag_weights[start:], examples.word_weights[start:]
        gradient(words, scores, transitions, *evidence, work, move_work, examples.are_marginals)
        for word in range(words):
            size = _squared(scores, word)
            if size < SETTLED:
                continue
            # Hidden features are sorted out first, without a branch; the roots then vectorise.
            shown = 0
            for k in range(rows.shape[1]):
                updated[shown] = rows[word, k]
                shown += rows[word, k] > 0
            for k in range(shown):
                weight_squares[updated[k]] += size
                paces[k] = weight_squares[updated[k]]
            for k in range(len(paces)):
                paces[k] = step / np.sqrt(paces[k])
            for k in range(shown):
                row, pace = updated[k], paces[k]
                for column in range(0, width, WIDTH):
                    moved = load(weights, row, column) + load(scores, word, column) * pace
                    store(weights, row, column, moved)
        for row in range(tags):
            transition_squares[row] += _squared(move_gradient, row)
            pace = step / np.sqrt(transition_squares[row])
            for column in range(0, width, WIDTH):
                moved = load(transitions, row, column) + load(move_gradient, row, column) * pace
                store(transitions, row, column, moved)
