"""The frequency tagger, stems, a second language and self-training."""

import numpy as np
import pytest

import tagbridge
from benchmarks.data import suite
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.taggers.frequency import FrequencyTagger
from tagbridge.taggers.learning import mixed, self_trained
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.stems import Stemmer, snowball_languages

NO_TEXT = Corpus.from_sentences([])


def tags(model, sentence):
    return " ".join(tag for _, tag in model.tag(sentence.split()))


def all_tagged(tag, sentences):
    corpus = Corpus.from_sentences([[f"{tag}{number}", "."] for number in range(sentences)])
    return Evidence.from_labels(corpus, (tag,), np.zeros(corpus.word_count, np.int32))


def test_a_word_gets_its_commonest_tag_and_ties_and_unknown_words_the_commonest_of_all(write):
    file = write("a.txt", "a X\na X\na Z\nb Y\nb Z\nc Z\n")
    assert tags(tagbridge.train(file, tagger="frequency"), "a b A new") == "X Z Z Z"


@pytest.mark.parametrize(
    ("language", "word", "stem"),
    [
        ("English", "Running", "Run"),
        ("english", "RUNS", "RUN"),
        ("english", "1990s", "1990s"),
        ("russian", "книгами", "книг"),
        ("ukrainian", "книгою", "книг"),
    ],
)
def test_snowball_stems_keep_their_capitals(language, word, stem):
    assert Stemmer.of(language, NO_TEXT).stem(word) == stem


def test_every_snowball_language_loads():
    assert {Stemmer.of(name, NO_TEXT).stem("q") for name in snowball_languages()} == {"q"}


def test_endings_are_learned_where_snowball_lacks_the_language():
    words = [root + end for root in ("kitab", "masaj", "dunyo") for end in ("", "lar", "ni")]
    with pytest.warns(tagbridge.InputWarning, match="Snowball has no language 'uzbekish'"):
        stemmer = Stemmer.of("uzbekish", Corpus.from_sentences([words]))
    assert [stemmer.stem(word) for word in ("Bolalar", "kitab", "uni")] == ["Bola", "kitab", "uni"]
    with pytest.warns(tagbridge.InputWarning, match="it has 'ukrainian'"):
        Stemmer.of("ukr", NO_TEXT)


@pytest.mark.parametrize("stems", ["english", "learned"])
def test_a_saved_stem_tagger_stems_its_input(cli, write, tmp_path, stems):
    gold = write("a.txt", "walked V\ncats N\ndogs N\n")
    text = ["--text", write("b.txt", "walks jumps jumped\n")] if stems == "learned" else []
    options = ["--tagger", "frequency", "--stems", stems, *text]
    assert cli("train", gold, *options, "-o", tmp_path / "m").status == 0
    assert tagbridge.load(tmp_path / "m").tag(["walks", "talks"]) == [
        ("walks", "V"),
        ("talks", "N"),
    ]


@pytest.mark.parametrize(
    ("mix", "sizes"),
    [("oversample", [25, 25]), ("concatenate", [10, 25]), ("undersample", [10, 10])],
)
def test_mixes_balance_the_languages(mix, sizes):
    evidence = mixed(all_tagged("B", 25), all_tagged("A", 10), mix, seed=0)
    assert (evidence.tag_weights.sum(axis=0) / 2).tolist() == sizes
    uses = [evidence.corpus.words().count(f"A{number}") for number in range(10)]
    assert min(uses) >= max(1, max(uses) - 1)


def test_self_training_adds_the_first_taggers_tags():
    given = []

    def learn(evidence):
        given.append(evidence)
        return FrequencyTagger.fit(evidence, 0)

    gold = Evidence.join([all_tagged("A", 1), all_tagged("B", 2)])
    self_trained(learn, gold, Corpus.from_sentences([["A0", "new"]]))
    assert given[1].word_weights[-2:].tolist() == [1, 1]
    assert given[1].corpus.sentences() == [*gold.corpus.sentences(), ["A0", "new"]]
    assert given[1].tag_weights[-2:].tolist() == [[1, 0], [0, 1]]


def test_the_ensemble_averages_a_crf_and_a_blstm_with_its_vectors():
    options = {"ensemble": {"text": TARGET}, "blstm": {"text": TARGET}, "crf": {}}
    words = Corpus.from_sentences([["La", "zorra", "corre", "."]])
    both, blstm, crf = (
        tagbridge.train(GOLD, tagger=name, **more).tagger.probabilities(words)
        for name, more in options.items()
    )
    np.testing.assert_allclose(both, (blstm + crf) / 2)


@pytest.mark.parametrize("tagger", ["crf", "blstm"])
def test_two_languages_stems_and_self_training_go_together(tagger):
    languages = {"related": TREEBANK, "stems": "spanish", "related_stems": "english"}
    model = tagbridge.train(GOLD, tagger=tagger, self_train=TARGET, **languages)
    assert tags(model, "The dog sleeps .") == "DET NOUN VERB PUNCT"
    assert tags(model, "La maestra lee .") == "DET NOUN VERB PUNCT"


def test_zero_shot_stems_each_language_with_its_own_stemmer(write):
    russian = write("a.txt", "книгами NOUN\n. PUNCT\n. PUNCT\n")
    options = {"stems": "ukrainian", "related_stems": "russian", "tagger": "frequency"}
    assert tags(tagbridge.train(related=russian, **options), "книгою інше") == "NOUN PUNCT"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--text", SOURCE], "--text serves only"),
        (["--text", SOURCE, "--stems", "english"], "--text serves only"),
        (["--vectors", SOURCE], "--vectors goes only with --tagger blstm"),
        (["--related", GOLD, "--stems", "english"], "give both --stems and --related-stems"),
        (["--related", GOLD, "--mix", "blend"], "there is no mix 'blend'"),
    ],
)
def test_options_that_would_do_nothing_are_refused(cli, tmp_path, options, message):
    assert message in cli("train", TREEBANK, *options, "-o", tmp_path / "m").error


def test_languages_with_different_tag_sets_are_refused(write):
    with pytest.raises(tagbridge.InputError, match=r"penn\.txt: its tags .* are not those of"):
        tagbridge.train(GOLD, related=write("penn.txt", "dogs NNS\n"))


@pytest.mark.filterwarnings("ignore::tagbridge.errors.InputWarning")
def test_the_frequency_tagger_matches_the_paper(data):
    (task,) = suite("ukrainian")
    model = tagbridge.train([task.gold, task.dev], tagger="frequency")
    assert tagbridge.evaluate(model, task.test).accuracy == pytest.approx(81.6, abs=0.3)
