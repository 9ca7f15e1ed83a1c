import os
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

import tagbridge
from tagbridge import Settings
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.projection import consensus
from tagbridge.projection.votes import Votes
from tagbridge.text.corpus import Corpus
from tagbridge.text.embeddings import Embeddings
from tagbridge.text.word_types import CAPITAL, CASELESS, LOWER, UNKNOWN_CASE, WordTypes, kinds


def corpus(*sentences):
    return Corpus.from_sentences(map(str.split, sentences))


def test_a_word_is_of_the_first_kind_that_it_has():
    assert kinds(["a1", "1.5", "$.", "«", "", "है"]).tolist() == [0, 1, 2, 3, 3, 0]


def test_a_capital_counts_only_where_it_is_a_choice():
    types = WordTypes.of(corpus("The bill of Bill", "“ Bill saw the iPad . Zed है"))
    cases = [LOWER, LOWER, LOWER, CAPITAL, CASELESS, CAPITAL, LOWER, LOWER, CAPITAL, CASELESS]
    assert types.case[types.ids].tolist() == [*cases, UNKNOWN_CASE, CASELESS]
    assert types.ids[0] == types.ids[7]
    assert types.ids[1] != types.ids[3]


def test_words_in_like_contexts_get_like_vectors():
    lines = [
        f"the {n} will {v} ." for n, v in product(["cat", "dog", "hen"], ["run", "eat", "sit"])
    ]
    contexts = Embeddings.of(corpus(*lines), Settings().embeddings)
    cat, dog, run = contexts.vectors[contexts.rows(["cat", "dog", "run"])]
    assert cat @ dog == pytest.approx(1, abs=1e-4)
    assert cat @ run == pytest.approx(0, abs=1e-4)


def test_consensus_overrules_a_stray_vote_and_fills_a_gap_by_ending():
    nouns, verbs = ["katum", "dogum", "henum", "pigum"], ["runat", "sipat", "digat", "hopat"]
    words = [*nouns, *verbs] * 4 + ["foxum", "nodat"]
    types = WordTypes.of(corpus(*words))
    votes = np.array([[word in nouns, word in verbs] for word in words], np.float32)
    votes[0] = 0, 0.6
    factors = np.ones((len(types), 2), np.float32)
    ballot = Votes(types, votes, factors, np.zeros(len(words), np.bool_))
    posteriors = consensus.consensus(ballot, factors, Settings().consensus)
    assert posteriors.sum(axis=1) == pytest.approx(1, abs=1e-3)
    assert posteriors.argmax(axis=1).tolist() == [int(word.endswith("at")) for word in words]


def test_unseen_punctuation_is_punctuation(toy_model):
    tagged = dict(tagbridge.load(toy_model).tag(["«", "la", "casa", "»", "es", "…"]))
    assert [tagged[mark] for mark in "«»…"] == ["PUNCT"] * 3


def test_a_source_given_twice_votes_as_once(write):
    copy = write("copy.tagged", TREEBANK.read_bytes())
    once = tagbridge.project(TREEBANK, SOURCE, TARGET)
    twice = tagbridge.project([TREEBANK, copy], SOURCE, TARGET)
    assert once.word_tags() == twice.word_tags()


def test_a_toy_gets_advice_but_no_estimate(cli, toy_inputs, tmp_path):
    said = cli("induce", *toy_inputs, "-o", tmp_path / "model").err
    assert "too little parallel text to estimate" in said
    assert "add parallel text" in said


@pytest.mark.parametrize(("source", "target"), [("dog", "perro"), ("1 .", "2 !"), ("A b", "है")])
def test_one_pair_is_enough_to_run(write, source, target):
    model = tagbridge.induce(TREEBANK, write("a", source), write("b", target), unchecked=True)
    assert sum(model.probabilities(["x"])[0].values()) == pytest.approx(1, abs=1e-3)


def test_a_run_that_compiles_gives_the_same_bytes_as_later_ones(toy_inputs, tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    command = [sys.executable, "-m", "tagbridge", "induce", *toy_inputs, "-q", "-o"]
    for name in ("first", "second"):
        subprocess.run([*command, tmp_path / name], env=environment, check=True)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
