"""Corpus statistics."""

import json

import pytest

import tagbridge
from benchmarks.data import suite


@pytest.fixture
def languages(write):
    first = "run VERB\nrun NOUN\nrun VERB\ncats NOUN\n\nto ADP\nl\u2019 DET\nRun VERB\n"
    return write("a.txt", first), write("b.txt", "run VERB\ncat NOUN\nto PART\nl' DET\n")


def test_counts(cli, languages):
    out = cli("analyze", *languages, "--stems", "english", "--stems", "english", "--json").out
    first, second = json.loads(out)["languages"]
    assert (first["sentences"], first["words"], first["types"]) == (2, 7, 5)
    assert first["tags"] == {"ADP": 1, "DET": 1, "NOUN": 2, "VERB": 3}
    assert {n: (p["types"], p["words"]) for n, p in first["ambiguity"].items()} == {
        "1": (4, 4),
        "2": (1, 3),
    }
    shared = first["shared"]
    assert list(shared["words"].values()) == pytest.approx([3, 5, 60, 500 / 7])
    assert (shared["stems"]["types"], shared["stems"]["words"]) == (4, 6)
    assert {kind: p["word_share"] for kind, p in shared["agreement"].items()} == {
        "same": 20,
        "partly": 60,
        "different": 20,
    }
    assert second["shared"]["stems"]["type_share"] == 100


def test_tables(cli, languages):
    rows = [line.split() for line in cli("analyze", *languages).out.splitlines()]
    assert ["PART", "0", "0.00", "1", "25.00"] in rows
    assert ["partly", "the", "same", "1", "33.33", "3", "60.00"] in rows
    alone = cli("analyze", languages[0], "--add", languages[1]).out
    assert "a.txt + b.txt" in alone
    assert "shared" not in alone


def test_languages_that_share_nothing_have_no_agreement(languages, write):
    shared = tagbridge.analyze(languages[0], write("c.txt", "кіт NOUN\n")).languages[0].shared
    assert shared.words.type_share == 0
    assert shared.agreement["same"].type_share is None


def test_each_language_needs_its_stemmer(cli, languages):
    assert "once for each language" in cli("analyze", *languages, "--stems", "english").error


def test_ukrainian_ambiguity_matches_the_paper(data):
    (task,) = suite("ukrainian")
    ambiguity = tagbridge.analyze([task.gold, task.dev]).languages[0].ambiguity.values()
    assert [each.types for each in ambiguity] == pytest.approx([25_940, 374, 46, 13, 3], abs=1)
    assert [each.words for each in ambiguity] == [65_780, 13_111, 2_727, 2_245, 1_606]
