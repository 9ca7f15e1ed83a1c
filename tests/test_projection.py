"""The default method's ingredients, one at a time."""

from itertools import product

import numpy as np
import pytest

import tagbridge
from tagbridge import Lines, Settings
from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.projection.neighbours import neighbour_prior
from tagbridge.projection.task import Source, Task
from tagbridge.projection.translation import kinship, translated
from tagbridge.projection.votes import Votes, source_weights
from tagbridge.taggers.adjusting import tempered
from tagbridge.text.corpus import Corpus
from tagbridge.text.embeddings import Embeddings
from tagbridge.text.evidence import Evidence
from tagbridge.text.word_types import WordTypes


def corpus(*sentences):
    return Corpus.from_sentences(map(str.split, sentences))


def word_for_word(source, target, chance=1.0):
    words = np.arange(source.word_count, dtype=np.int32)
    chances = np.full(len(words), chance, np.float32)
    return Links(Bitext(source, target), words, words, chances, chances)


def test_the_source_that_links_best_leads():
    text = corpus("a b c d")

    def source(tag, chance):
        labels = np.full(4, tag)
        marginals = np.eye(2, dtype=np.float32)[labels]
        links = word_for_word(text, text, chance)
        return Source("", links, np.arange(4), ("N", "V"), marginals, labels, [""])

    task = Task(text, [source(0, 0.9), source(1, 1), source(0, 0.9)])
    assert task.best_source is task.sources[1]
    assert source_weights(task) == pytest.approx([0.9**20, 1, 0.9**20], rel=1e-3)
    assert Votes.of(task, WordTypes.of(text)).weights.argmax(axis=1).tolist() == [1] * 4


def test_kinship_counts_common_words_that_look_alike():
    source = corpus("nation water Maria 1990")
    assert kinship(word_for_word(source, corpus("nations eau Maria 1990"))) == 0.5
    assert kinship(word_for_word(source, corpus("pueblo eau Maria 1990"))) == 0


def test_a_translated_treebank_keeps_capitals_and_unknown_words():
    treebank = Evidence.from_labels(corpus("The cat"), ("D", "N"), np.array([0, 1]))
    links = word_for_word(corpus("the dog"), corpus("de hond"))
    assert translated(treebank, links, 0.3).corpus.words() == ["De", "cat"]


def test_a_word_with_no_votes_takes_after_words_in_like_contexts():
    nouns, verbs = ["cat", "dog", "hen"], ["run", "eat", "sit"]
    text = corpus(*(f"the {noun} will {verb} ." for noun, verb in product(nouns, verbs)))
    types, settings = WordTypes.of(text), Settings()
    votes = np.array([[w in nouns[:2], w in verbs[:2]] for w in types.words], np.float32)
    embeddings = Embeddings.of(text, settings.embeddings)
    prior = neighbour_prior(types, votes, embeddings, settings.neighbours)
    hen, sit = (prior[types.words.index(word)] for word in ("hen", "sit"))
    assert hen[0] > 10 * hen[1]
    assert sit[1] > 10 * sit[0]


def test_tempering_lowers_confidence_and_keeps_the_tags():
    tagger, text = tagbridge.train(TREEBANK).tagger, corpus("The zebra eats an apple .")
    softer = tempered(tagger, 0.3)
    assert softer.predict(text).tolist() == tagger.predict(text).tolist()
    assert (softer.probabilities(text).max(axis=1) < tagger.probabilities(text).max(axis=1)).all()


def test_confidence_falls_with_the_quality_of_the_translations(toy_model):
    lines = TARGET.read_text("utf-8").splitlines()
    spoilt = Lines(lines[:20] + lines[:19:-1])
    good, bad = (
        tagbridge.load(toy_model),
        tagbridge.induce(TREEBANK, SOURCE, spoilt, unchecked=True),
    )
    words = GOLD.read_text("utf-8").split()[::2]

    def confidence(model):
        return np.mean([max(each.values()) for each in model.probabilities(words)])

    assert confidence(good) > confidence(bad) + 0.1
