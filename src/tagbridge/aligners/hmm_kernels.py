"""Forward-backward for the alignment HMM, in both directions of each sentence pair.

One side's words are emitted, each by a word of the other side (its *state*) or by nothing. A word
emitted by nothing leaves the state where it was. The chain starts just before the first state and
ends just after the last. A jump of `d` has the probability `near[d + BACK] + far / states`, so a
step is a short convolution and time is linear in the number of cells.
"""

from typing import Any, NamedTuple

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.runtime.jit import in_place
from tagbridge.runtime.simd import WIDTH, load, prefetch, splat, store, total

JUMPS = 2 * WIDTH
BACK = WIDTH - 1
# Rows are padded on both sides. The start state is column `FIRST - 1`.
FIRST = WIDTH + 1
# How strongly Model 1 favours the diagonal, from 0 to 1.
TENSION = 0.8

_OWN_ROWS = np.zeros(0, np.uint8)


def workspace(longest: int) -> Floats:
    return np.zeros((longest + 2, longest + 4 * WIDTH), np.float32)


@in_place
def forward_backward(
    words: int,
    states: int,
    emissions: Floats,
    unlinked: Floats,
    contexts: Ints,
    jumps: Floats,
    alpha: Floats,
    scratch: Floats,
    jump_counts: Floats,
) -> float:
    """Turn `emissions[word, FIRST + state]` into posteriors, and give the log-likelihood.

    `unlinked[word]` is the weight of being emitted by nothing. The jump to a word's state is drawn
    from `jumps[contexts[word]]`, which holds `near`, then `far`; the last jump uses row zero.
    Expected jumps are added to `jump_counts`, unless it is empty.
    """
    begin, end = FIRST - 1, FIRST - 1 + (states + 1 + WIDTH) // WIDTH * WIDTH
    for row in range(words + 1):
        store(emissions, row, FIRST + states, splat(0))
        store(alpha, row, end, splat(0))
    for column in range(begin, end + WIDTH, WIDTH):
        store(emissions, words, column, splat(0))
        store(alpha, 0, column, splat(0))
        store(scratch, 0, column, splat(0))
        store(scratch, 1, column, splat(0))
    emissions[words, FIRST + states] = 1
    alpha[0, begin] = 1

    # alpha[word + 1] is left unscaled; scratch[2 + word, 0] holds the factor that normalises it.
    scale = np.float32(1)
    log_likelihood, product = 0.0, 1.0
    for word in range(words + 1):
        stay = unlinked[word] * scale if word < words else np.float32(0)
        context = contexts[word] if word < words else 0
        far = jumps[context, JUMPS] / np.float32(states)
        mass = splat(0)
        for column in range(begin, end, WIDTH):
            even, odd = splat(0), splat(0)
            for jump in range(0, JUMPS, 2):
                even += load(alpha, word, column + BACK - jump) * jumps[context, jump]
                odd += load(alpha, word, column + BACK - jump - 1) * jumps[context, jump + 1]
            arrive = (even + odd) * scale + far
            store(scratch, 2 + word, column, arrive)
            both = arrive * load(emissions, word, column) + load(alpha, word, column) * stay
            store(alpha, word + 1, column, both)
            mass += both
        scratch[2 + word, 0] = scale
        evidence = total(mass)
        scale = np.float32(1) / evidence
        product *= evidence
        if not 1e-100 < product < 1e100:
            log_likelihood, product = log_likelihood + np.log(product), 1.0

    # scratch[0] is beta, and scratch[1] is beta times the emission.
    scratch[0, FIRST + states] = 1
    for word in range(words, -1, -1):
        stay = unlinked[word] * scale if word < words else np.float32(0)
        context = contexts[word] if word < words else 0
        far = jumps[context, JUMPS] / np.float32(states)
        mass = splat(0)
        for column in range(begin, end, WIDTH):
            ahead = load(scratch, 0, column) * load(emissions, word, column) * scale
            store(scratch, 1, column, ahead)
            store(emissions, word, column, ahead * load(scratch, 2 + word, column))
            mass += ahead
        anywhere = total(mass) * far
        scale = scratch[2 + word, 0]
        for column in range(begin, end, WIDTH):
            even, odd = load(scratch, 0, column) * stay + anywhere, splat(0)
            for jump in range(0, JUMPS, 2):
                even += load(scratch, 1, column - BACK + jump) * jumps[context, jump]
                odd += load(scratch, 1, column - BACK + jump + 1) * jumps[context, jump + 1]
            store(scratch, 0, column, even + odd)
        if not len(jump_counts):
            continue
        low, high = splat(0), splat(0)
        for column in range(begin, FIRST + states):
            here = alpha[np.uint64(word), np.uint64(column)]
            low += load(scratch, 1, column - BACK) * here
            high += load(scratch, 1, column - BACK + WIDTH) * here
        for column, taken in ((0, low), (WIDTH, high)):
            expected = taken * scale * load(jumps, context, column)
            store(jump_counts, context, column, load(jump_counts, context, column) + expected)
        jump_counts[context, JUMPS] += anywhere
    return float(log_likelihood + np.log(product))


@in_place
def diagonal_posteriors(
    words: int, states: int, emissions: Floats, unlinked: Floats, scratch: Floats
) -> None:
    """Like `forward_backward` for IBM Model 1, with a prior that favours the diagonal."""
    for state in range(states):
        scratch[0, FIRST + state] = (state + 0.5) / states
    for word in range(words):
        store(emissions, word, FIRST + states, splat(0))
        place = np.float32((word + 0.5) / words)
        mass = splat(0)
        for column in range(FIRST, FIRST + states, WIDTH):
            distance = load(scratch, 0, column) - place
            near = splat(1) - distance * distance
            near = near * near
            near = near * near
            near = near * near
            weighted = load(emissions, word, column) * (near * near * TENSION + (1 - TENSION))
            store(emissions, word, column, weighted)
            mass += weighted
        scale = np.float32(1) / (total(mass) + unlinked[word] * states * (1 - 0.6 * TENSION))
        for column in range(FIRST, FIRST + states, WIDTH):
            store(emissions, word, column, load(emissions, word, column) * scale)


class Side(NamedTuple):
    """Sentence offsets and word types; for each type, its weight of no link and jump context."""

    offsets: Ints
    types: Ints
    unlinked: Floats
    contexts: Ints


class Round(NamedTuple):
    """A cell is kept if its two posteriors sum to more than `least_sum`, and so for the product."""

    use_jumps: bool
    count_jumps: bool
    least_sum: float
    least_product: float


@in_place
def _lay_out(
    words: Ints,
    first_pair: Ints,
    cells: Ints,
    scores: Floats,
    rows: Ints,
    forward: Floats,
    reverse: Floats,
) -> None:
    """Copy the scores of one sentence pair's cells, as the emissions of both directions."""
    width, margin = np.uint64(len(cells) // len(words)), np.uint64(FIRST)
    for i in range(np.uint64(len(words))):
        first = np.uint64(first_pair[words[i]])
        for j in range(width):
            pair = first + np.uint64(cells[i * width + j])
            if len(rows):
                pair = np.uint64(rows[pair])
            forward[j, margin + i] = scores[pair, 0]
            reverse[i, margin + j] = scores[pair, 1]


def expect(
    first: int,
    end: int,
    cell_offsets: Ints,
    cell_pairs: Ints,
    first_pair: Ints,
    scores: Floats,
    source: Side,
    target: Side,
    jumps: Floats,
    round: Round,
    score_rows: Ints = _OWN_ROWS,
) -> tuple[Ints, Floats, Floats]:
    """The likely cells of some sentence pairs.

    Gives rows of (source word, target word, pair), rows of both posteriors, and expected jumps.
    `score_rows` names each pair's row of `scores`, if pairs share their rows.
    """
    has_cells = np.diff(cell_offsets[first : end + 1]) > 0
    lengths = (np.diff(side.offsets[first : end + 1])[has_cells] for side in (source, target))
    longest = max(int(each.max(initial=0)) for each in lengths)
    work = (
        *(workspace(longest + extra) for extra in (0, 0, 0, 1)),
        *(np.empty(longest, kind) for kind in (np.float32, np.int32)),
        np.empty(longest * longest + 1, np.uint32),
    )
    room = cell_offsets[end] - cell_offsets[first]
    found = np.empty((room, 3), np.int32), np.empty((room, 2), np.float32), np.zeros_like(jumps)
    index = cell_offsets, cell_pairs, first_pair, scores, score_rows
    size = _expect(first, end, *index, source, target, jumps, round, work, *found)
    return found[0][:size].copy(), found[1][:size].copy(), found[2]


@in_place
def _expect(
    first: int,
    end: int,
    cell_offsets: Ints,
    cell_pairs: Ints,
    first_pair: Ints,
    scores: Floats,
    score_rows: Ints,
    source: Side,
    target: Side,
    jumps: Floats,
    round: Round,
    work: tuple[Any, ...],
    places: Ints,
    posteriors: Floats,
    counts: Floats,
) -> int:
    forward, reverse, alpha, scratch, unlinked, contexts, likely = work
    counted = jumps.shape[1] * round.count_jumps
    found = 0
    for s in range(first, end):
        if cell_offsets[s + 1] == cell_offsets[s]:
            continue
        i0, j0 = source.offsets[s], target.offsets[s]
        n, m = source.offsets[s + 1] - i0, target.offsets[s + 1] - j0
        types, cells = source.types[i0 : i0 + n], cell_pairs[cell_offsets[s] : cell_offsets[s + 1]]
        _lay_out(types, first_pair, cells, scores, score_rows, forward, reverse)
        for way, side, start, words, states, emissions in (
            (0, target, j0, m, n, forward),
            (1, source, i0, n, m, reverse),
        ):
            for word in range(words):
                kind = side.types[start + word]
                unlinked[word], contexts[word] = side.unlinked[kind], side.contexts[kind]
            if round.use_jumps:
                table, taken = jumps[way], counts[way, :counted]
                forward_backward(
                    words, states, emissions, unlinked, contexts, table, alpha, scratch, taken
                )
            else:
                diagonal_posteriors(words, states, emissions, unlinked, scratch)
        for k in range(_choose(n, m, forward, reverse, round, likely)):
            i, j = likely[k] >> 16, likely[k] & 0xFFFF
            places[found, 0], places[found, 1] = i0 + i, j0 + j
            places[found, 2] = first_pair[types[i]] + cells[i * m + j]
            posteriors[found, 0], posteriors[found, 1] = (
                forward[j, FIRST + i],
                reverse[i, FIRST + j],
            )
            found += 1
    return found


@in_place
def _choose(
    n: int, m: int, forward: Floats, reverse: Floats, round: Round, likely: Ints
) -> np.int64:
    """List the cells to keep as `i << 16 | j`, without a branch, and say how many they are."""
    least_sum, least_product = np.float32(round.least_sum), np.float32(round.least_product)
    found, margin = np.uint64(0), np.uint64(FIRST)
    for i in range(np.uint64(n)):
        for j in range(np.uint64(m)):
            one, other = forward[j, margin + i], reverse[i, margin + j]
            likely[found] = i << np.uint64(16) | j
            found += np.uint64((one + other > least_sum) & (one * other >= least_product))
    return np.int64(found)


@in_place
def tally(pairs: Ints, agreed: Floats, pair_sums: Floats) -> None:
    """Add up what both directions agree on, and its square, by pair."""
    for link in range(len(pairs)):
        if link + 32 < len(pairs):
            prefetch(pair_sums, 2 * pairs[link + 32])
        pair_sums[pairs[link], 0] += agreed[link]
        pair_sums[pairs[link], 1] += agreed[link] * agreed[link]
