"""The formulas of Yarowsky and Ngai, worked by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tagbridge
from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.methods.yarowsky_ngai import Projection, trusted_sequences
from tagbridge.pipeline.inputs import Inputs
from tagbridge.pipeline.preparation import prepare
from tagbridge.projection import smoothing
from tagbridge.text.corpus import Corpus
from tagbridge.text.tagset import UNTAGGED, UPOS


def corpus(*sentences):
    return Corpus.from_sentences(map(str.split, sentences))


def test_words_of_a_one_to_many_link_are_numbered():
    bitext = Bitext(corpus("laws apply now"), corpus("les lois s' appliquent"))
    links = Links(bitext, np.array([0, 0, 1]), np.array([0, 1, 3]), np.ones(3), np.ones(3))
    labels, numbers = smoothing.project_numbered(links, np.array([5, 7, 9]))
    assert labels.tolist() == [5, 5, UNTAGGED, 7]
    assert numbers.tolist() == [1, 2, 0, 0]


def test_core_tags():
    assert smoothing.core_tags(("JJ", "JJR", "NN", "NNS", "SYM")).tolist() == [0, 0, 1, 1, 2]
    core = dict(zip(UPOS, smoothing.core_tags(UPOS), strict=True))
    assert (core["PROPN"], core["AUX"]) == (core["NOUN"], core["VERB"])
    assert len({core[tag] for tag in ("ADJ", "ADP", "ADV", "AUX", "NOUN", "NUM")}) == 6


def test_top_two():
    counts = np.array([[1.0, 6, 3], [0, 0, 4], [0, 0, 0]])
    assert_allclose(smoothing.top_two(counts, 0.5), [[0, 0.85, 0.15], [0, 0, 1], [0, 0, 0]])


def test_core_tags_are_smoothed_and_then_their_subtags():
    # N has 10 of 20, V 8 and J 2; so V keeps 0.2 and N 0.8. NNS has 3 of N's 10 and keeps 0.15.
    cores = smoothing.core_tags(("JJ", "NN", "NNP", "NNS", "VB"))
    found = smoothing.smoothed(np.array([[2.0, 6, 1, 3, 8]]), cores, 0.5)
    assert_allclose(found, [[0, 0.8 * 0.85, 0, 0.8 * 0.15, 0.2]])


def test_interpolation():
    one, many = np.array([[1.0, 0], [0, 0]]), np.array([[0.5, 0.5], [0.25, 0.75]])
    assert_allclose(smoothing.interpolated(one, many, 0.8), [[0.9, 0.1], [0.25, 0.75]])


def test_a_numbered_tag_means_what_its_words_are_in_one_to_one_links():
    # NNS_a falls thrice on a known article and counts once as itself: 3/4 DT, smoothed to 7/8.
    text = corpus("les", "les lois", "les lois", "les lois", "des lois")
    projected = smoothing.Numbered(np.array([0] + [1] * 8), np.array([0] + [1, 2] * 4))
    priors = smoothing.lexical_priors(text, projected, ("DT", "NNS"))
    assert text.vocabulary == ["les", "lois", "des"]
    assert_allclose(priors, [[0.95 + 0.05 * 7 / 8, 0.05 / 8], [0, 1], [7 / 8, 1 / 8]], atol=1e-6)


def test_sentence_weight():
    priors = np.array([[0.8, 0.2], [0.5, 0.5], [1, 0]])
    labels = np.array([0, 1, UNTAGGED, 1, 1, UNTAGGED])
    weights = smoothing.sentence_weights(corpus("a b c", "a c", "b", ""), labels, priors)
    assert_allclose(weights, [(0.8 * 0.5) ** 0.5, (0.2 * smoothing.FLOOR) ** 0.5, 0, 0])


def test_only_the_best_aligned_sentences_teach_tag_sequences():
    task = prepare(Inputs(TREEBANK, SOURCE, TARGET)).task()
    projection = Projection.of(task)
    priors = smoothing.lexical_priors(projection.text.canonical, projection.tags, task.tags)
    weights = trusted_sequences(task, projection, priors).word_weights
    used = np.bincount(projection.text.sentence_of, weights) > 0
    assert used.sum() == len(used) // 2
    assert projection.scores[used].min() > projection.scores[~used].max()


@pytest.mark.filterwarnings("ignore::tagbridge.InputWarning")
def test_penn_tags(data):
    news = data / "parallel/ntrex"
    treebank = data / "treebanks/eng.dev.conllu.gz"
    model = tagbridge.induce(
        treebank, news / "eng.txt.gz", news / "fra.txt.gz", method="yarowsky-ngai", column="xpos"
    )
    tagged = model.tag(["Les", "enfants", "sont", "dans", "la", "ville", "."])
    assert [tag for _, tag in tagged] == ["DT", "NNS", "VBP", "IN", "DT", "NN", "."]
