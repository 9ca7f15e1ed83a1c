"""The two hidden Markov taggers against counting by hand and summing over every path."""

from itertools import pairwise, product

import numpy as np
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from tagbridge.runtime.lbfgs import minimize
from tagbridge.taggers import feature_hmm, hmm
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence

TAGS = ("D", "N", "V")


def corpus(*sentences):
    return Corpus.from_sentences(map(str.split, sentences))


def labelled(tags, *sentences):
    labels = np.array([TAGS.index(tag) if tag in TAGS else -1 for tag in tags.split()])
    return Evidence.from_labels(corpus(*sentences), TAGS, labels)


def tags_of(tagger, sentence):
    return " ".join(TAGS[label] for label in tagger.predict(corpus(sentence)))


def path_chances(emissions, transitions):
    edge = len(transitions) - 1
    return {
        path: np.prod([transitions[move] for move in pairwise([edge, *path, edge])])
        * emissions[np.arange(len(path)), path].prod()
        for path in product(range(edge), repeat=len(emissions))
    }


def test_bigrams_count_the_edges_and_skip_untagged_words():
    counts = hmm.tag_bigrams(labelled("D N V D _ V", "a b c", "", "a x c"))
    assert counts.tolist() == [[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 2], [2, 0, 0, 0]]


def test_decoding_agrees_with_every_path():
    tagger = hmm.HmmTagger.fit(labelled("D N V N V D N", "the can rusts", "we can the fish"), 0)
    words = ["can", "the", "zebra", "can"]
    chances = path_chances(np.exp(tagger.emissions(words)), np.exp(tagger.transitions))
    wanted = np.zeros((4, 3))
    for path, chance in chances.items():
        wanted[np.arange(4), path] += chance / sum(chances.values())
    text = Corpus.from_sentences([[], words])
    assert_allclose(tagger.probabilities(text), wanted, atol=2e-3)
    assert tuple(tagger.predict(text)) == max(chances, key=chances.get)


def test_suffixes_tag_unknown_words():
    words = [stem + ending for stem in "bcdfgh" for ending in ("ness", "ized")]
    tagger = hmm.HmmTagger.fit(labelled("N V " * 6, *words), 0)
    assert (tags_of(tagger, "kindness"), tags_of(tagger, "realized")) == ("N", "V")


def test_likelihood_and_its_gradient():
    random = np.random.default_rng(0)
    text = corpus("a b c a", "", "c", "b b")
    allowed = np.array([[1, 1, 0], [1, 1, 1], [0, 1, 1]], bool)
    features = np.array([[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 0]], np.float32)
    likelihood = feature_hmm.Likelihood(text, allowed, csr_array(features))

    def by_paths(point):
        weights, moves = likelihood.split(point)
        emissions, moves = np.exp(features @ weights), np.exp(moves)
        emissions, moves = allowed * emissions / emissions.sum(0), moves / moves.sum(1)[:, None]
        sentences = [text.ids[a:b] for a, b in pairwise(text.offsets) if a < b]
        chances = [sum(path_chances(emissions[ids], moves).values()) for ids in sentences]
        return feature_hmm.PENALTY * point @ point - np.log(chances).sum()

    point = random.normal(size=4 * 3 + 4 * 4)
    value, gradient = likelihood(point.astype(np.float32))
    assert_allclose(value, by_paths(point), rtol=1e-5)
    slopes = [(by_paths(point + d) - by_paths(point - d)) / 2e-5 for d in 1e-5 * np.eye(len(point))]
    assert_allclose(gradient, slopes, atol=1e-4)


def test_untagged_text_settles_what_the_dictionary_leaves_open():
    text = corpus(*["the cat sleeps", "the dog eats", "the fox sleeps", "the cat hunts"] * 10)
    dictionary = {"the": "D", "cat": "N", "dog": "N", "sleeps": "V", "eats": "V"}
    allowed = [[tag in dictionary.get(word, "NV") for tag in TAGS] for word in text.words()]
    evidence = Evidence(text, TAGS, np.array(allowed, np.float32), np.ones(len(allowed)))
    tagger = feature_hmm.FeatureHmmTagger.fit(evidence, 0)
    assert tags_of(tagger, "the fox hunts") == tags_of(tagger, "the yak glorps") == "D N V"
    assert tags_of(tagger, "Sleeps the the") == "V D D"


def test_minimize_solves_an_ill_scaled_quadratic():
    random = np.random.default_rng(0)
    root = random.normal(size=(30, 8)) * np.geomspace(1, 100, 8)
    hessian, best = root.T @ root, random.normal(size=8)

    def objective(point):
        return (point - best) @ hessian @ (point - best) / 2, hessian @ (point - best)

    assert_allclose(minimize(objective, np.zeros(8), np.diag(hessian), range(30)), best, atol=1e-4)
