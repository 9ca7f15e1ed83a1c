"""The CRF's kernels against enumeration of every path."""

from itertools import pairwise, product

import numpy as np
import pytest

from tagbridge.runtime.simd import padded
from tagbridge.taggers import chain

SIZES = [(1, 1), (1, 3), (4, 2), (4, 5), (3, 8), (3, 9), (2, 17)]


def random_chain(words, tags):
    random = np.random.default_rng(100 * words + tags)
    scores, transitions = (np.zeros((rows, padded(tags)), np.float32) for rows in (words, tags))
    scores[:, :tags] = 2 * random.normal(size=(words, tags))
    transitions[:, :tags] = random.normal(size=(tags, tags))
    return scores, transitions


def path_weights(scores, transitions):
    return {
        path: np.exp(
            sum(float(scores[word, tag]) for word, tag in enumerate(path))
            + sum(float(transitions[move]) for move in pairwise(path))
        )
        for path in product(range(len(transitions)), repeat=len(scores))
    }


@pytest.mark.parametrize(("words", "tags"), SIZES)
def test_viterbi_finds_the_best_path(words, tags):
    scores, transitions = random_chain(words, tags)
    weights = path_weights(scores, transitions)
    found = chain.viterbi(scores, np.array([0, 0, words]), transitions)
    assert tuple(found) == max(weights, key=weights.get)


@pytest.mark.parametrize(("words", "tags"), SIZES)
def test_marginals_sum_over_paths(words, tags):
    scores, transitions = random_chain(words, tags)
    expected = np.zeros(scores.shape)
    for path, weight in path_weights(scores, transitions).items():
        expected[range(words), path] += weight
    found = chain.marginals(scores, np.array([0, words, words]), transitions)
    np.testing.assert_allclose(found, expected / expected[0].sum(), atol=2e-4)


@pytest.mark.parametrize(("words", "tags"), SIZES[:6])
def test_gradient_matches_finite_differences(words, tags):
    scores, transitions = random_chain(words, tags)
    evidence = np.random.default_rng(0).choice([0, 0.3, 1], (words, tags)).astype(np.float32)
    evidence[:, 0] = 0.5
    point = scores.astype(float), transitions.astype(float)

    def objective():
        weights = path_weights(*point)
        allowed = sum(w * evidence[range(words), path].prod() for path, w in weights.items())
        return np.log(allowed / sum(weights.values()))

    work = np.zeros((6, *scores.shape), np.float32)
    move_work = np.zeros((3, *transitions.shape), np.float32)
    chain.gradient(
        words, scores, transitions, evidence, np.ones(words, np.float32), work, move_work, False
    )
    here = objective()
    for matrix, found in zip(point, (scores, move_work[2]), strict=True):
        assert not found[:, tags:].any()
        for place in np.ndindex(len(matrix), tags):
            matrix[place] += 1e-5
            assert found[place] == pytest.approx((objective() - here) / 1e-5, abs=1e-3)
            matrix[place] -= 1e-5


def test_a_very_long_sentence_keeps_its_precision():
    scores = np.zeros((200_000, 8), np.float32)
    scores[:, :2] = 50
    wanted = np.random.default_rng(0).integers(2, size=len(scores))
    scores[range(len(scores)), wanted] += 0.01
    offsets, transitions = np.array([0, len(scores)]), np.zeros((2, 8), np.float32)
    assert (chain.marginals(scores, offsets, transitions).argmax(axis=1) == wanted).all()
    assert (chain.viterbi(scores, offsets, transitions) == wanted).all()
