"""The graph of Das and Petrov, worked by hand and against dense arithmetic."""

from itertools import combinations

import numpy as np
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from tagbridge.projection import graph, propagation
from tagbridge.text.corpus import Corpus


def test_the_nine_features():
    sentences = [["a", "b", "walking", "d", "e"]]
    sentences += [[*sentences[0][:k], "sing", *sentences[0][k + 1 :]] for k in range(5)]
    sentences += [["a", "b", "walked", "d", "e"]]
    vertex_of, features = graph.context_features(Corpus.from_sentences(sentences))
    middles = np.array([vertex_of, *features])[:, 2::5]
    changed = (middles[:, 1:] != middles[:, :1]).astype(int).tolist()
    # Which of x1 to x5, and then the ending of x3, each feature depends on.
    assert changed == [
        [0, 1, 1, 1, 0, 1],  # the vertex
        [1, 1, 1, 1, 1, 1],
        [0, 1, 1, 1, 0, 1],
        [1, 1, 0, 0, 0, 0],
        [0, 0, 0, 1, 1, 0],
        [0, 0, 1, 0, 0, 1],
        [0, 1, 0, 1, 0, 0],
        [0, 1, 0, 1, 1, 0],
        [1, 1, 0, 1, 0, 0],
        [0, 0, 0, 0, 0, 1],
    ]


def test_context_stops_at_the_sentence_edge():
    text = Corpus.from_sentences([["a"], ["x"], [], ["b"], ["x"]])
    vertex_of, features = graph.context_features(text)
    assert all(values[1] == values[3] for values in [vertex_of, *features])


def test_pmi():
    # Vertex 0 has value 0 in two of its three uses, and value 1 less often than by chance.
    vertex_of = np.array([0, 0, 0, 1, 1, 2])
    vectors = graph.pmi_vectors(
        vertex_of, [np.array([0, 0, 1, 1, 1, 1]), np.array([0] * 3 + [1] * 3)]
    )
    second = np.array([0, np.log(1.5), 0, np.log(2)])
    wanted = [[0.5**0.5, 0, 0.5**0.5, 0], *[second / np.linalg.norm(second)] * 2]
    assert_allclose(vectors.toarray(), wanted, atol=1e-6)


def test_neighbours_are_those_of_a_full_search():
    random = np.random.default_rng(0)
    dense = random.random((40, 30)) * (random.random((40, 30)) < 0.2)
    dense = (dense / np.linalg.norm(dense, axis=1, keepdims=True)).astype(np.float32)
    cosines = dense @ dense.T * (1 - np.eye(40))
    near = cosines >= np.sort(cosines)[:, [-graph.NEIGHBOURS]]
    found = graph.nearest_neighbours(csr_array(dense)).toarray()
    assert_allclose(found, cosines * (near | near.T), atol=1e-6)


def test_words_in_the_same_context_are_joined():
    lines = ["the cat sleeps here", "the dog sleeps here", "the yak sleeps here", "we go on now"]
    built = graph.TrigramGraph.of(Corpus.from_sentences(map(str.split, lines)))
    for one, other in combinations(built.vertex_of[[1, 5, 9]], 2):
        assert built.edges[one, other] > built.edges[one, built.vertex_of[13]]


def test_propagation_steps():
    edges = csr_array(np.array([[0.0, 3, 0, 0], [3, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]]))
    seeds = np.array([[1.0, 0], [0, 0], [0, 0], [0, 0]])
    # Vertex 1 has (3 * 1 + 1 * 0.5 + 1 * 0.5) / (3 + 1 + 1) of the first tag.
    once = propagation.propagate(edges, seeds, rounds=1, pull=1)
    assert_allclose(once, [[1, 0], [0.8, 0.2], [0.5, 0.5], [0.5, 0.5]])
    twice = propagation.propagate(edges, seeds, rounds=2, pull=1)
    assert_allclose(twice[2], [(0.8 + 0.5) / 2, (0.2 + 0.5) / 2])


def test_dictionary():
    posteriors = np.array([[1, 0, 0], [0.4, 0.5, 0.1], [0, 0, 1]])
    by_word = propagation.word_posteriors(
        posteriors, np.array([0, 0, 1, 2]), np.array([0, 0, 0, 1]), 2
    )
    assert_allclose(by_word, [[0.7, 0.25, 0.05], [0, 0, 1]], atol=1e-6)
    assert propagation.tag_dictionary(by_word).tolist() == [[1, 1, 0], [0, 0, 1]]
    vague = np.array([[0.19, 0.16, *[0.065] * 10], [0] * 12])
    assert propagation.tag_dictionary(vague).sum(axis=1).tolist() == [2, 12]
