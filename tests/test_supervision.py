"""How a person's help changes a tagger, on a made-up language of 30,000 words."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

from tagbridge.methods.supervised import corrected
from tagbridge.projection.task import Task
from tagbridge.taggers import logistic
from tagbridge.taggers.adjusting import tempered
from tagbridge.taggers.crf import CrfTagger, Training
from tagbridge.taggers.retraining import Featured, Retraining
from tagbridge.text.corpus import Corpus
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.evidence import Evidence
from tagbridge.text.supervision import NO_SUPERVISION, Supervision
from tagbridge.workspace.learning import Answer, Learner, supervision_of
from tagbridge.workspace.progress import history, measured
from tagbridge.workspace.questions import choose_questions

TAGS = ("ADJ", "DET", "NOUN", "PUNCT", "VERB")
STEMS = [a + b + c for a in "bdgkmpst" for b in "aeiou" for c in "lnr"]


def tag_of(word):
    return {"m": "NOUN", "t": "VERB", "s": "ADJ", ".": "PUNCT"}.get(word[-1], "DET")


def sentences(count, seed):
    random = np.random.default_rng(seed)

    def word(ending):
        return random.choice(STEMS) + ending

    return [
        (str(random.choice(["wa", "ki"])), word("um"), word("os"), word("at"), ".")
        for _ in range(count)
    ]


@pytest.fixture(scope="module")
def learner():
    target, text = (Corpus.from_sentences(sentences(n, n)) for n in (5600, 400))
    labels = np.array([TAGS.index(tag_of(word)) for word in target.words()])
    base = CrfTagger.fit(Evidence.from_labels(target, TAGS, labels), 0)
    return Learner(Task(target, [], text), tempered(base, 0.5))


def tags(tagger, *sentences):
    return [tagger.tags[label] for label in tagger.predict(Corpus.from_sentences(sentences))]


def tags_in_text(learner, tagger, wanted):
    text = learner.task.text
    found = zip(text.words(), tags(tagger, *text.sentences()), strict=True)
    return [tag for word, tag in found if wanted(word)]


def use(words, index, tag):
    return Answer(words[index], (tag,), tuple(words), index)


def entries(**words):
    return Dictionary({word: frozenset(given.split()) for word, given in words.items()})


def test_without_help_nothing_changes(learner):
    assert learner.refit(NO_SUPERVISION) is learner.base
    assert learner.refit(supervision_of([Answer("wa", ())])) is learner.base


def test_a_rare_sense_holds_in_its_sentence_and_leaves_the_other_uses(learner):
    sentence = ("dalat", "wa", "zuzu", ".")
    others = [use(words, 1, "NOUN") for words in sentences(400, 1)]
    for answers in ([use(sentence, 1, "VERB")], [use(sentence, 1, "VERB"), *others]):
        tagger = learner.refit(supervision_of(answers))
        assert tags(tagger, sentence)[1] == "VERB"
        assert set(tags_in_text(learner, tagger, "wa".__eq__)) == {"DET"}


def test_a_convention_spreads_to_words_that_were_not_asked_about(learner):
    answers = [Answer(stem + "os", ("PART",)) for stem in STEMS[:60]]
    tagger = learner.refit(supervision_of(answers))
    assert tags(tagger, ["ki", "tarum", "turos", "tonat", "."])[1:4] == ["NOUN", "PART", "VERB"]


def test_rare_tags_in_an_answer_take_no_uses(learner):
    tagger = learner.refit(Supervision(entries(wa="DET NOUN VERB")))
    assert set(tags_in_text(learner, tagger, "wa".__eq__)) == {"DET"}


def test_tagged_uses_overrule_a_mistaken_answer(learner):
    slip, others = Answer("wa", ("VERB",)), [use(s, 1, "NOUN") for s in sentences(300, 1)]
    uses = [use(words, 0, "DET") for words in sentences(20, 2) if words[0] == "wa"][:3]
    for answers, tag in (([slip], "VERB"), ([slip, *uses], "DET")):
        tagger = learner.refit(supervision_of(answers + others))
        assert set(tags_in_text(learner, tagger, "wa".__eq__)) == {tag}


def test_a_lexicon_guides_but_does_not_bind(learner):
    tagger = learner.refit(Supervision(lexicon=entries(wa="VERB", zuzu="ADJ")))
    assert tags(tagger, ["wa", "balum", "balos", "balat", "."])[0] == "DET"
    assert tags(learner.base, ["zuzu"]) != ["ADJ"] == tags(tagger, ["zuzu"])


def test_a_refit_does_not_depend_on_earlier_ones(learner):
    told = supervision_of([Answer("ki", ("ADJ",)), use(sentences(1, 3)[0], 1, "VERB")])
    learner.refit(supervision_of([Answer("wa", ("NOUN",))]))
    used, fresh = learner.refit(told), Learner(learner.task, learner.base).refit(told)
    assert np.array_equal(used.keys, fresh.keys)
    assert np.array_equal(used.weights, fresh.weights)


def test_projected_tags_follow_an_answer(learner):
    text = Corpus.from_sentences([["wa", "balum", "balos"]])
    projected = Evidence.from_labels(text, TAGS, np.array([1, 2, 4]))
    after = learner.refit(Supervision(entries(wa="X")))
    moved = corrected(projected, learner.base, after)
    assert [moved.tags[tag] for tag in moved.tag_weights.argmax(axis=1)] == ["X", "NOUN", "VERB"]


def test_a_crf_taught_its_own_marginals_stays_as_it_is(learner):
    text = learner.task.text
    crf = Retraining(learner.base, Featured.of(text, learner.base.features))
    marginals, before = crf.marginals(), crf.weights.copy()
    np.testing.assert_allclose(marginals, learner.base.probabilities(text), atol=1e-4)
    crf.train(np.arange(len(text)), marginals, np.ones(len(marginals)), Training(dropout=0))
    assert np.array_equal(crf.weights, before)


def test_the_regression_reaches_the_optimum():
    random, (count, width) = np.random.default_rng(0), (12, 3)
    scores, values = (random.normal(size=(count, n)).astype(np.float32) for n in (width, 2))
    labels, rows = random.integers(width, size=count), random.integers(1, 4, (count, 1), np.int32)
    weights, ones = random.uniform(0.5, 2, count).astype(np.float32), np.ones(count, np.float32)

    def loss(flat):
        sparse, dense = np.split(flat.reshape(6, width), [4])
        found = scores + sparse[rows[:, 0]] + values @ dense
        misfit = logsumexp(found, axis=1) - found[range(count), labels]
        return weights @ misfit + (sparse**2).sum() / (2 * 3) + (dense**2).sum() / (2 * 0.5)

    allowed = np.eye(width, dtype=np.float32)[labels]
    cases = logistic.Cases(scores, allowed, weights, rows, 3 * ones[:, None], values, ones / 2)
    found = np.zeros((6, 8), np.float32)
    logistic.fit(np.tile(np.arange(count), 200), cases, found[:4], found[4:])
    np.testing.assert_allclose(found[:, :width].ravel(), minimize(loss, np.zeros(18)).x, atol=2e-3)


def test_a_later_answer_replaces_an_earlier_one():
    words = ("wa", "balum")
    answers = [Answer("Wa", ("DET",)), use(words, 1, "ADJ"), use(words, 0, "DET")]
    answers += [Answer("wa", ("X",)), use(words, 1, "NOUN"), Answer("wa", (), words, 0)]
    told = supervision_of(answers)
    assert told.dictionary.entries == {"wa": {"X"}}
    assert (told.gold.tags, told.gold.word_weights.tolist()) == (("NOUN",), [0, 1])


def test_questions_come_from_the_users_text_and_never_twice(learner):
    answers, own = [], set(map(tuple, learner.task.text.sentences()))
    for count in (1, 7, 250, 250):
        asked = choose_questions(learner, learner.base, answers, count)
        assert len(asked) == count
        answers += [each.answered([tag_of(each.word)] if count % 2 else []) for each in asked]
    assert len({(each.word, each.words, each.index) for each in answers}) == len(answers)
    assert {each.words for each in answers} - own == {None}
    measuring = [number for number, each in enumerate(answers, 1) if each.predicted]
    assert measuring == list(range(10, 501, 10))


def test_a_measuring_question_has_no_proposal(learner):
    for question in choose_questions(learner, learner.base, [], 30):
        assert bool(question.proposal) == (question.predicted is None)
        assert question.predicted in (None, tag_of(question.word))
        assert learner.task.untagged.words()[question.position] == question.word


def test_a_surprising_answer_about_a_common_word_is_checked_in_context(learner):
    answers = [Answer("wa", ("VERB",)), Answer("ki", ("DET",))]
    (question,) = choose_questions(learner, learner.base, answers, 1)
    assert (question.word, question.index) == ("wa", 0)


def test_questions_run_out(learner):
    target, text = Corpus.from_sentences([["wa", "balum"]]), Corpus.from_sentences([["ki"], []])
    small = Learner(replace(learner.task, target=target, text=text), learner.base)
    asked = [each.word for each in choose_questions(small, small.base, [], 50)]
    assert (asked[0], sorted(asked)) == ("ki", ["balum", "ki", "wa"])


def scored(right):
    return [
        Answer("a", ("X" if each else "ADJ",), (str(number), "a"), 1, "X")
        for number, each in enumerate(right)
    ]


def test_only_measuring_answers_are_scored_and_each_once():
    first, second = scored([True, True])
    changed = replace(first, tags=("ADJ",), predicted=None)
    answers = [Answer("wa", ("DET",)), first, second, second, changed]
    assert measured(answers[:1]) is None
    assert [(each.accuracy, each.answers) for each in history(answers)] == [(0, 2), (50, 3)]


@pytest.mark.parametrize("accuracy", [0.6, 0.85, 0.97])
def test_the_interval_holds(accuracy):
    draws = np.random.default_rng(0).random((300, 60)) < accuracy
    found = [measured(scored(right)) for right in draws]
    assert np.mean([each.low <= 100 * accuracy <= each.high for each in found]) > 0.92
    assert np.mean([each.high - each.low for each in found]) < 40
