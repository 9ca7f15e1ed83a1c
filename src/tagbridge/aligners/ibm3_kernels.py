"""Kernels for IBM Models 1 to 3 (Brown et al. 1993), in one direction.

A sentence pair is a matrix with a row for each source word, then one for the empty word, and a
column for each target word. An alignment gives each column a row. In Model 3 its probability is
the product of its cells' `weights` and, for each row, of `growth[row, :fertility]`.
"""

from typing import NamedTuple

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.runtime.jit import inner, kernel

# Positions are told apart up to this many words from the diagonal.
REACH = 25
FERTILITIES = 10
# Models 1 and 2 give the empty word this share of each target word.
EMPTY_SHARE = 0.1
# Stands for zero, so that even a pair that the model cannot explain has a best alignment.
UNLIKELY = 1e-9
_BETTER = 1 + 1e-9


class Pairs(NamedTuple):
    """A bitext's folded words, and its `Cells`."""

    source_offsets: Ints
    source: Ints
    target_offsets: Ints
    target: Ints
    cell_offsets: Ints
    cells: Ints
    first_pair: Ints


class Tables(NamedTuple):
    """Probabilities, or the expected counts that they are made from.

    `translation` has an entry for each pair of types, `empty` for each target type, `distance` for
    each distance from the diagonal, and `fertility` a row for each source type. `insertion` is
    for a word that brings no spurious word with it, and for one that does.
    """

    translation: Floats
    empty: Floats
    distance: Floats
    fertility: Floats
    insertion: Floats


class Expected(NamedTuple):
    """What a run of sentence pairs is believed to hold.

    `cells` has each cell's posterior, `empty` each target word's chance of no link, `fertility` a
    row for each source word, and `scores` the log probability of each pair's best alignment.
    """

    cells: Floats
    empty: Floats
    distance: Floats
    fertility: Floats
    scores: Floats


@kernel
def climb(weights: Floats, growth: Floats, alignment: Ints) -> None:
    """Give each target word in turn its best move or swap, until none improves `alignment`."""
    rows, columns = weights.shape
    fertility = _fertilities(alignment, rows)
    improved = True
    while improved:
        improved = False
        for j in range(columns):
            old = alignment[j]
            held = weights[old, j]
            leaving = 1 / (held * growth[old, fertility[old] - 1])
            best, move, swap = _BETTER, -1, -1
            for i in range(rows):
                gain = weights[i, j] * growth[i, fertility[i]] * leaving
                if gain > best and i != old:
                    best, move = gain, i
            for k in range(columns):
                other = alignment[k]
                after, before = weights[other, j] * weights[old, k], held * weights[other, k]
                if after > best * before:
                    best, swap = after / before, k
            if swap >= 0:
                alignment[j], alignment[swap] = alignment[swap], old
            elif move >= 0:
                alignment[j] = move
                fertility[old] -= 1
                fertility[move] += 1
            improved |= best > _BETTER


@kernel
def neighbourhood(weights: Floats, growth: Floats, alignment: Ints) -> tuple[Floats, Floats]:
    """Posteriors among the alignments within one move or swap: of each cell, and of each row's
    fertility being one less, the same, or one more."""
    rows, columns = weights.shape
    fertility = _fertilities(alignment, rows)
    cells, shifts = np.zeros((rows, columns)), np.zeros((rows, 3))
    changed, total = np.zeros(columns), 1.0
    for j in range(columns):
        old = alignment[j]
        held = weights[old, j]
        leaving = 1 / (held * growth[old, fertility[old] - 1])
        moved = 0.0
        for i in range(rows):
            gain = weights[i, j] * growth[i, fertility[i]] * leaving * (i != old)
            cells[i, j] += gain
            shifts[i, 2] += gain
            moved += gain
        shifts[old, 0] += moved
        changed[j] += moved
        total += moved
        for k in range(j + 1, columns):
            other = alignment[k]
            if other != old:
                gain = weights[other, j] * weights[old, k] / (held * weights[other, k])
                cells[other, j] += gain
                cells[old, k] += gain
                changed[j] += gain
                changed[k] += gain
                total += gain
    for j in range(columns):
        cells[alignment[j], j] = total - changed[j]
    for i in range(rows):
        shifts[i, 1] = total - shifts[i, 0] - shifts[i, 2]
    cells *= 1 / total
    shifts *= 1 / total
    return cells, shifts


@kernel
def _fertilities(alignment: Ints, rows: int) -> Ints:
    fertility = np.zeros(rows, np.int64)
    for row in alignment:
        fertility[row] += 1
    return fertility


@kernel
def growth_of(words: Ints, columns: int, fertility: Floats, insertion: Floats) -> Floats:
    """The factor by which each row's fertility term changes when it gains a word.

    A source word's term is `φ! n(φ)`. The empty word's is the binomial of Brown et al. times
    `φ! / m ** φ`, which makes it as deficient as the other rows (Och and Ney 2003).
    """
    growth = np.full((len(words) + 1, columns + 1), UNLIKELY)
    for i, word in enumerate(words):
        for had in range(min(FERTILITIES - 1, columns)):
            growth[i, had] = (had + 1) * fertility[word, had + 1] / fertility[word, had]
    for had in range(columns // 2):
        ways = (columns - 2 * had) * (columns - 2 * had - 1) / (columns - had)
        growth[-1, had] = ways * insertion[1] / insertion[0] ** 2 / columns
    return growth


@inner
def _distance(i: int, centre: float) -> int:
    return min(max(int(centre - i + REACH), 0), 2 * REACH)


@kernel
def _best_rows(weights: Floats) -> Ints:
    rows, columns = weights.shape
    alignment = np.zeros(columns, np.int64)
    for j in range(columns):
        for i in range(1, rows):
            if weights[i, j] > weights[alignment[j], j]:
                alignment[j] = i
    return alignment


@kernel
def _model_3(
    weights: Floats, alignment: Ints, words: Ints, tables: Tables, fertilities: Floats
) -> tuple[Floats, float]:
    """The cells' posteriors, and the log probability of the peak that `alignment` climbs to."""
    rows, columns = weights.shape
    growth = growth_of(words, columns, tables.fertility, tables.insertion)
    climb(weights, growth, alignment)
    cells, shifts = neighbourhood(weights, growth, alignment)
    fertility = np.zeros(rows, np.int64)
    score = columns * np.log(tables.insertion[0])
    for j, i in enumerate(alignment):
        score += np.log(weights[i, j] * growth[i, fertility[i]])
        fertility[i] += 1
    for i, word in enumerate(words):
        score += np.log(tables.fertility[word, 0])
        for shift in range(3):
            had = min(max(fertility[i] + shift - 1, 0), FERTILITIES - 1)
            fertilities[i, had] += shifts[i, shift]
    return cells, score


@kernel
def expect(first: int, end: int, pairs: Pairs, tables: Tables, fertile: bool) -> Expected:
    """The expectation step of Model 3 if `fertile`, else of Model 2, for some sentence pairs."""
    sources, targets, offsets = pairs.source_offsets, pairs.target_offsets, pairs.cell_offsets
    found = Expected(
        np.empty(offsets[end] - offsets[first], np.float32),
        np.zeros(targets[end] - targets[first], np.float32),
        np.zeros(2 * REACH + 1),
        np.zeros(((sources[end] - sources[first]) * fertile, FERTILITIES), np.float32),
        np.full(end - first, -np.inf),
    )
    for pair in range(first, end):
        if offsets[pair] == offsets[pair + 1]:
            continue
        words = pairs.source[sources[pair] : sources[pair + 1]]
        others = pairs.target[targets[pair] : targets[pair + 1]]
        rows, columns = len(words), len(others)
        cells = pairs.cells[offsets[pair] : offsets[pair + 1]].reshape(rows, columns)
        centres = (np.arange(columns) + 0.5) * (rows / columns)
        weights: Floats = np.empty((rows + 1, columns))
        by_row, by_column, sums = np.zeros(rows), np.zeros(columns), np.zeros(columns)
        for i in range(rows):
            translation = tables.translation[pairs.first_pair[words[i]] :]
            row_sum = 0.0
            for j in range(columns):
                near = tables.distance[_distance(i, centres[j])]
                row_sum += near
                by_column[j] += near
                weights[i, j] = near * translation[cells[i, j]]
                sums[j] += weights[i, j]
            by_row[i] = row_sum
        by_column *= EMPTY_SHARE / (1 - EMPTY_SHARE)
        for j in range(columns):
            weights[rows, j] = by_column[j] * tables.empty[others[j]]
            sums[j] = 1 / (sums[j] + weights[rows, j])
        if fertile:
            alignment = _best_rows(weights)
            # Model 2 shares a target word among rows, Model 3 a source word among columns.
            for i in range(rows):
                weights[i] *= 1 / by_row[i]
            weights[rows] /= by_column
            fertilities = found.fertility[sources[pair] - sources[first] :]
            weights, score = _model_3(weights, alignment, words, tables, fertilities)
            found.scores[pair - first] = score
            sums[:] = 1
        posteriors = found.cells[offsets[pair] - offsets[first] :]
        for i in range(rows):
            for j in range(columns):
                posterior = weights[i, j] * sums[j]
                posteriors[i * columns + j] = posterior
                found.distance[_distance(i, centres[j])] += posterior
        for j in range(columns):
            found.empty[targets[pair] - targets[first] + j] = weights[rows, j] * sums[j]
    return found


@kernel
def tally(first: int, end: int, pairs: Pairs, found: Expected, counts: Tables) -> None:
    """Add what `expect` found to `counts`."""
    sources, targets, offsets = pairs.source_offsets, pairs.target_offsets, pairs.cell_offsets
    for pair in range(first, end):
        if offsets[pair] == offsets[pair + 1]:
            continue
        columns = targets[pair + 1] - targets[pair]
        cells, posteriors = (
            pairs.cells[offsets[pair] :],
            found.cells[offsets[pair] - offsets[first] :],
        )
        for i, word in enumerate(pairs.source[sources[pair] : sources[pair + 1]]):
            translation = counts.translation[pairs.first_pair[word] :]
            for cell in range(i * columns, (i + 1) * columns):
                translation[cells[cell]] += posteriors[cell]
            if len(found.fertility):
                for had in range(FERTILITIES):
                    place = sources[pair] - sources[first] + i
                    counts.fertility[word, had] += found.fertility[place, had]
        spurious = 0.0
        for place in range(targets[pair], targets[pair + 1]):
            counts.empty[pairs.target[place]] += found.empty[place - targets[first]]
            spurious += found.empty[place - targets[first]]
        counts.insertion[0] += max(columns - 2 * spurious, 0)
        counts.insertion[1] += spurious
    for distance, count in enumerate(found.distance):
        counts.distance[distance] += count
