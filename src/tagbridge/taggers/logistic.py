"""Multinomial logistic regression that corrects given scores, with a Gaussian prior on its weights.

It is fitted by stochastic dual coordinate ascent (Shalev-Shwartz and Zhang 2013).
"""

from typing import NamedTuple

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.runtime.jit import kernel
from tagbridge.runtime.simd import WIDTH, load, store

# The softmax's curvature is at most a half, and seldom near it.
CURVATURE = 0.3


class Cases(NamedTuple):
    """Case `k` starts from `scores[k]`, and its tag is one of those that `allowed[k]` marks.

    It has the sparse features `rows[k]`, whose weights have the prior `variances[k]`, and the dense
    `values[k]`, whose weights have the variance `value_variances[k]`. Row zero is no feature.
    """

    scores: Floats
    allowed: Floats
    weights: Floats
    rows: Ints
    variances: Floats
    values: Floats
    value_variances: Floats


@kernel
def fit(order: Ints, cases: Cases, sparse: Floats, dense: Floats) -> None:
    """Visit the cases in `order`. `sparse` and `dense` are the weights: padded, and zero."""
    tags, width = cases.scores.shape[1], sparse.shape[1]
    duals = np.zeros(cases.scores.shape, np.float32)
    scores, change = np.zeros((1, width), np.float32), np.zeros((1, width), np.float32)
    for case in order:
        rows, variances, values = cases.rows[case], cases.variances[case], cases.values[case]
        value_variance, weight = cases.value_variances[case], cases.weights[case]
        for tag in range(tags):
            scores[0, tag] = cases.scores[case, tag]
        for column in range(0, width, WIDTH):
            summed = load(scores, 0, column)
            for k in range(len(rows)):
                summed += load(sparse, rows[k], column)
            for k in range(len(values)):
                summed += load(dense, k, column) * values[k]
            store(scores, 0, column, summed)
        best, free, held, norm = scores[0, 0], 0.0, 0.0, 0.0
        for tag in range(tags):
            best = max(best, scores[0, tag])
        for tag in range(tags):
            scores[0, tag] = np.exp(max(scores[0, tag] - best, np.float32(-50)))
            free += scores[0, tag]
            held += scores[0, tag] * cases.allowed[case, tag]
        for k in range(len(rows)):
            norm += variances[k] * (rows[k] > 0)
        for k in range(len(values)):
            norm += value_variance * values[k] * values[k]
        step = 1 / (1 + CURVATURE * norm * weight)
        for tag in range(tags):
            slope = scores[0, tag] * (cases.allowed[case, tag] / held - 1 / free)
            change[0, tag] = step * (weight * slope - duals[case, tag])
            duals[case, tag] += change[0, tag]
        for column in range(0, width, WIDTH):
            moved = load(change, 0, column)
            for k in range(len(rows)):
                if rows[k]:
                    store(
                        sparse,
                        rows[k],
                        column,
                        load(sparse, rows[k], column) + moved * variances[k],
                    )
            moved *= value_variance
            for k in range(len(values)):
                store(dense, k, column, load(dense, k, column) + moved * values[k])
