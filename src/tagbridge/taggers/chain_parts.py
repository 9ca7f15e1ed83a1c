"""What the kernels of `chain` and `pruned_chain` share: scores from features, and AdaGrad steps."""

from typing import NamedTuple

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

# A word whose tags are this nearly right (squared error) is not worth an update.
SETTLED = 1e-4
# Longer rows of weights are read one after another, which the cache can keep up with.
LONG_ROW = 64
# No weight is less than the exponential of this, so that no path's weight underflows.
LEAST_POWER = -25


def longest_of(offsets: Ints) -> int:
    return int(np.diff(offsets).max(initial=0))


@in_place
def exp(power: Lanes) -> Lanes:
    """Within 1 in 1,000, and never below `exp(LEAST_POWER)`."""
    small = maximum(power, splat(LEAST_POWER)) * (1 / 128)
    result = (((small * (1 / 24) + 1 / 6) * small + 0.5) * small + 1) * small + 1
    for _ in range(7):
        result = result * result
    return result


@in_place
def exponentiate(scores: Floats, rows: int, tags: int, potentials: Floats) -> None:
    """Exponentiate each row, relative to its largest. The padding becomes zero."""
    for row in range(rows):
        top, whole = splat(scores[row, 0]), tags // WIDTH * WIDTH
        for column in range(0, whole, WIDTH):
            top = maximum(load(scores, row, column), top)
        best = largest(top)
        for tag in range(whole, tags):
            best = max(best, scores[row, tag])
        for column in range(0, scores.shape[1], WIDTH):
            store(potentials, row, column, exp(load(scores, row, column) - best))
        for column in range(tags, scores.shape[1]):
            potentials[row, column] = 0


@in_place
def add_rows(weights: Floats, rows: Ints, sums: Floats) -> None:
    """Add the weights of `rows[k]` to `sums[k]`."""
    width = weights.shape[1]
    for k in range(len(rows)):
        if width > LONG_ROW:
            for feature in range(rows.shape[1]):
                row, coming = rows[k, feature], rows[min(k + 1, len(rows) - 1), feature]
                for column in range(0, width, WIDTH):
                    prefetch(weights, np.int64(coming) * width + column)
                    store(sums, k, column, load(sums, k, column) + load(weights, row, column))
            continue
        for column in range(0, width, WIDTH):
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


class Room(NamedTuple):
    """Arrays to work in: each word's rows of weights and its scores, which turn into its gradient;
    the rows that a word updates and their paces; and the first column of each eight tags."""

    rows: Ints
    scores: Floats
    updated: Ints
    paces: Floats
    columns: Ints

    @classmethod
    def of(cls, examples: Examples, width: int) -> "Room":
        longest, features = longest_of(examples.offsets), len(examples.names_word)
        return cls(
            np.empty((longest, features), np.int32),
            np.zeros((longest, width), np.float32),
            np.empty(features + 1, np.uint32),
            np.ones((features + 31) // 32 * 32, np.float32),
            np.arange(0, width, WIDTH, dtype=np.uint32),
        )


@in_place
def squared(matrix: Floats, row: int) -> np.float32:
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


@in_place
def score_sentence(
    order: Ints,
    place: int,
    examples: Examples,
    model: Parameters,
    halvings: int,
    noise: np.uint64,
    room: Room,
) -> np.uint64:
    """Fill in the rows and scores of sentence `order[place]`, and give the next `noise`."""
    weights, weight_squares, rows, scores = (
        model.weights,
        model.weight_squares,
        room.rows,
        room.scores,
    )
    sentence, singles, width = order[place], len(examples.slots), weights.shape[1]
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
    return noise


@in_place
def step_weights(word: int, columns: Ints, model: Parameters, step: np.float32, room: Room) -> None:
    """Move some `columns` of a word's weights along its gradient."""
    weights, weight_squares = model.weights, model.weight_squares
    rows, scores, updated, paces, _ = room
    size = squared(scores, word)
    if size < SETTLED:
        return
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
        for column in columns:
            moved = load(weights, row, column) + load(scores, word, column) * pace
            store(weights, row, column, moved)
