"""The affix tables of Mishra et al., and the command that writes them."""

import csv

import numpy as np
import pytest

import tagbridge
from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.api.affixes import Affixes, AffixRow
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.projection.affix_tables import AffixTables
from tagbridge.text.affixes import AFFIXES, features_of
from tagbridge.text.corpus import Corpus


def tables_of(*links):
    sources, targets, chances = zip(*links, strict=True)
    bitext = Bitext(Corpus.from_sentences([sources]), Corpus.from_sentences([targets]))
    ends, chances = np.arange(len(links)), np.array(chances, np.float32)
    return AffixTables.of(Links(bitext, ends, ends, chances, chances))


def test_hindi_and_punjabi():
    tables = tables_of(("विवाहित", "ਵਿਆਹੁਤਾ", 1))
    assert len(tables.affixes) == 11
    assert tables.affixes["prefix 3"] == {"विव": ("ਵਿਆ", 1, 1)}
    assert tables.affixes["suffix 2"] == {"ित": ("ਤਾ", 1, 1)}
    assert tables.rewritten("विवाहित") == features_of("ਵਿਆਹੁਤਾ")


def test_an_unknown_affix_backs_off_to_the_next_shorter():
    word, *affixes, length = tables_of(("विवाहित", "ਵਿਆਹੁਤਾ", 1)).rewritten("विकसित")
    assert (word, length) == ("विकसित", "")
    assert affixes == ["ਵ", *["ਵਿ"] * 5, "", "ਾ", *["ਤਾ"] * 3]
    assert tables_of(("ab", "xy", 1)).rewritten("cb")[1:9] == [""] * 7 + ["y"]


def test_a_short_word_has_no_long_affixes():
    assert features_of("ab") == ["ab", "a", "ab", *[""] * 5, "b", "ab", "", "", "2"]
    tables = tables_of(("abc", "xy", 1), ("d", "uvw", 1))
    assert tables.affixes["prefix 3"] == {"abc": ("", 1, 1)}
    assert tables.rewritten("abc") == features_of("xy")
    assert tables.rewritten("d") == ["uvw", "u", *[""] * 6, "w", "", "", "", "3"]


def test_the_likeliest_value_sums_probabilities():
    tables = tables_of(("ab", "x", 0.125), ("ac", "x", 0.125), ("ad", "y", 0.75))
    assert tables.affixes["prefix 1"] == {"a": ("y", 0.75, 1)}


def test_a_saved_tagger_serves_as_the_treebank():
    model = tagbridge.induce(tagbridge.train(TREEBANK), SOURCE, TARGET, method="mishra")
    assert tagbridge.evaluate(model, GOLD).accuracy > 55


@pytest.mark.parametrize(("name", "delimiter"), [("a.tsv", "\t"), ("a.csv", ",")])
def test_command(cli, toy_inputs, tmp_path, name, delimiter):
    assert cli("affixes", *toy_inputs, "-o", tmp_path / name).status == 0
    lines = (tmp_path / name).read_text("utf-8").splitlines()
    rows = list(csv.DictReader(lines, delimiter=delimiter))
    assert list(dict.fromkeys(row["table"] for row in rows)) == list(AFFIXES)
    assert ("prefix 3", "dog", "per") in {(r["table"], r["source"], r["target"]) for r in rows}


def test_affixes_stay_text_in_a_spreadsheet():
    odd = ["=1+1", "-ka", "1-2", "007", '"', "@a", "a,=b"]
    text = Affixes([AffixRow(1, "prefix 4", each, each, 1, 1) for each in odd]).formatted(",")
    written = ["'=1+1", "'-ka", "'1-2", "'007", '"', "'@a", "a,=b"]
    assert [row[2:4] for row in csv.reader(text.splitlines()[1:])] == [[x] * 2 for x in written]


def test_refusals(cli, toy_inputs, tmp_path):
    assert ".tsv or .csv" in cli("affixes", *toy_inputs, "-o", tmp_path / "a.xlsx").error
    assert "--gold has no effect" in cli("affixes", *toy_inputs, "--gold", GOLD).error
    assert "mishra" in cli("affixes", *toy_inputs, "--method", "agic").error
