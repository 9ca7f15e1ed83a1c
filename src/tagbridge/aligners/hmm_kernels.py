"""Forward-backward for the alignment HMM, in both directions of each sentence pair.

One side's words are emitted, each by a word of the other side (its *state*) or by nothing. A word
emitted by nothing leaves the state where it was. The chain starts just before the first state and
ends just after the last. A jump of `d` has the probability `near[d + BACK] + far / states`, so a
step is a short convolution and time is linear in the number of cells.
"""

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.runtime.jit import kernel
from tagbridge.runtime.lanes import WIDTH, load, splat, store, total

JUMPS = 2 * WIDTH
BACK = WIDTH - 1
# Rows are padded on both sides. The start state is column `FIRST - 1`.
FIRST = WIDTH + 1
_TINY = np.float32(1e-12)


@kernel
def workspace(longest: int) -> Floats:
    return np.zeros((longest + 2, longest + 4 * WIDTH), np.float32)


@kernel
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

    `unlinked[word]` is the weight of being emitted by nothing. `jumps[0]` is `near`, then `far`.
    Expected jumps, each divided by its weight, are added to `jump_counts`.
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
        low, high = splat(0), splat(0)
        for column in range(begin, FIRST + states):
            low += load(scratch, 1, column - BACK) * alpha[word, column]
            high += load(scratch, 1, column - BACK + WIDTH) * alpha[word, column]
        for column, taken in ((0, low), (WIDTH, high)):
            expected = taken * scale * load(jumps, context, column)
            store(jump_counts, context, column, load(jump_counts, context, column) + expected)
        jump_counts[context, JUMPS] += anywhere
    return float(log_likelihood + np.log(product))


@kernel
def diagonal_posteriors(
    words: int, states: int, emissions: Floats, unlinked: Floats, tension: float, scratch: Floats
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
            weighted = load(emissions, word, column) * (near * near * tension + (1 - tension))
            store(emissions, word, column, weighted)
            mass += weighted
        scale = np.float32(1) / (total(mass) + unlinked[word] * states * (1 - 0.6 * tension))
        for column in range(FIRST, FIRST + states, WIDTH):
            store(emissions, word, column, load(emissions, word, column) * scale)


@kernel
def expect(
    first: int,
    end: int,
    cell_offsets: Ints,
    cell_pairs: Ints,
    first_pair: Ints,
    source_offsets: Ints,
    source: Ints,
    target_offsets: Ints,
    target: Ints,
    scores: Floats,
    source_unlinked: Floats,
    target_unlinked: Floats,
    source_contexts: Ints,
    target_contexts: Ints,
    jumps: Floats,
    use_jumps: bool,
    threshold: float,
    tension: float,
    passes: int,
    mix: float,
) -> tuple[Ints, Floats, Floats, Floats]:
    """The likely links of some sentence pairs."""
    longest = 0
    for s in range(first, end):
        if cell_offsets[s + 1] > cell_offsets[s]:
            longest = max(longest, source_offsets[s + 1] - source_offsets[s])
            longest = max(longest, target_offsets[s + 1] - target_offsets[s])
    forward, reverse = workspace(longest), workspace(longest)
    f2, r2 = workspace(longest), workspace(longest)
    alpha, scratch = workspace(longest), workspace(longest + 1)
    room = cell_offsets[end] - cell_offsets[first] + 1
    places, posteriors = np.empty((room, 3), np.int32), np.empty((room, 2), np.float32)
    jump_counts = np.zeros_like(jumps)
    fit = np.zeros(end - first, np.float32)
    found = 0
    for s in range(first, end):
        if cell_offsets[s + 1] == cell_offsets[s]:
            continue
        i0, j0, cell = source_offsets[s], target_offsets[s], cell_offsets[s]
        n, m = source_offsets[s + 1] - i0, target_offsets[s + 1] - j0
        for p in range(passes):
            if p:
                f2[:m, :n + FIRST] = forward[:m, :n + FIRST]
                r2[:n, :m + FIRST] = reverse[:n, :m + FIRST]
            for i in range(n):
                base = first_pair[source[i0 + i]]
                for j in range(m):
                    pair = base + cell_pairs[cell + i * m + j]
                    forward[j, FIRST + i] = scores[pair, 0]
                    reverse[i, FIRST + j] = scores[pair, 1]
                    if p:
                        forward[j, FIRST + i] *= (r2[i, FIRST + j] + mix) / (0.5 + mix)
                        reverse[i, FIRST + j] *= (f2[j, FIRST + i] + mix) / (0.5 + mix)
            unlinked_j, unlinked_i = target_unlinked[j0 : j0 + m], source_unlinked[i0 : i0 + n]
            if use_jumps:
                fit[s - first] = forward_backward(
                    m, n, forward, unlinked_j, target_contexts[j0:], jumps[0], alpha, scratch, jump_counts[0]
                ) + forward_backward(
                    n, m, reverse, unlinked_i, source_contexts[i0:], jumps[1], alpha, scratch, jump_counts[1]
                )
            else:
                diagonal_posteriors(m, n, forward, unlinked_j, tension, scratch)
                diagonal_posteriors(n, m, reverse, unlinked_i, tension, scratch)
        for i in range(n):
            base = first_pair[source[i0 + i]]
            for j in range(m):
                if forward[j, FIRST + i] + reverse[i, FIRST + j] > threshold:
                    places[found, 0], places[found, 1] = i0 + i, j0 + j
                    places[found, 2] = base + cell_pairs[cell + i * m + j]
                    posteriors[found, 0] = forward[j, FIRST + i]
                    posteriors[found, 1] = reverse[i, FIRST + j]
                    found += 1
    return places[:found].copy(), posteriors[:found].copy(), jump_counts, fit
