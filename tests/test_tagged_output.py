"""What `tag` and `project` write: ids, translations, kept tags, and the format of each ending."""

import json
from itertools import product

import numpy as np
import pytest

import tagbridge
from tagbridge.api.demo import SOURCE, TREEBANK
from tagbridge.formats.textfile import TextFile
from tagbridge.taggers import chain
from tagbridge.taggers.guided import guided
from tagbridge.text.corpus import Corpus


def comments(out, name):
    return [line.partition(" = ")[2] for line in out.splitlines() if line.startswith(f"# {name} =")]


def conllu(*pairs):
    rows = (f"{n}\t{w}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n" for n, (w, tag) in enumerate(pairs, 1))
    return "".join(rows) + "\n"


@pytest.fixture
def stories(tmp_path, write):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        write(f"{name}/my tale.txt", "\nEl perro come. La niña lee.\n")
    write("one/b.md", "# El gato\n")
    return tmp_path / "one", tmp_path / "two"


def test_ids_name_the_file_or_verse_and_never_repeat(cli, toy_model, write, stories):
    bible = write("nt.tsv", "MRK 1:1-2\tEl perro come.\nLUK 2:3\tLa niña lee.\n")
    out = cli("tag", toy_model, *stories, bible).out
    assert comments(out, "newdoc id") == ["b", "my_tale", "two.my_tale", "nt:MRK", "nt:LUK"]
    assert comments(out, "sent_id") == [
        *("b:1", "my_tale:2", "my_tale:2:2", "two.my_tale:2", "two.my_tale:2:2"),
        *("nt:MRK.1.1-2", "nt:LUK.2.3"),
    ]
    records = cli("tag", toy_model, *stories, bible, "--format", "jsonl").out.splitlines()
    assert [json.loads(each)["id"] for each in records] == comments(out, "sent_id")


def test_a_text_of_many_batches_is_one_document(cli, toy_model, write, monkeypatch):
    monkeypatch.setattr("tagbridge.formats.textfile.BLOCK_BYTES", 16)
    out = cli("tag", toy_model, write("a.txt", "\n" * 20 + "El perro come.\n" * 5)).out
    assert comments(out, "newdoc id") == ["a"]
    assert comments(out, "sent_id") == [f"a:{line}" for line in range(21, 26)]


def test_a_batch_never_ends_inside_a_paragraph(write, monkeypatch):
    monkeypatch.setattr("tagbridge.formats.textfile.BLOCK_BYTES", 30)
    lines = ["Uno dos tres", "cuatro.", "", "Cinco seis", "siete ocho.", "", "Nueve"]
    batches = list(TextFile(write("a", "\r\n".join(lines))).batches(paragraphs=True))
    assert batches == [lines[:3], lines[3:]]


def test_offsets_point_into_a_wrapped_paragraph(cli, toy_model, write):
    text = "El perro come y la niña lee. El\ngato duerme en la casa y el perro\ncome en la casa.\n"
    out = cli("tag", toy_model, write("a", text), "--format", "jsonl").out
    second = json.loads(out.splitlines()[1])
    assert (second["line"], second["offset"], second["text"]) == (1, 29, text[29:-1])


def test_each_text_of_a_folder_gets_its_own_output(cli, toy_model, stories, tmp_path):
    assert cli("tag", toy_model, stories[0], "--folder", tmp_path / "out").status == 0
    assert sorted(p.name for p in (tmp_path / "out").iterdir()) == ["b.conllu", "my_tale.conllu"]


def test_a_text_of_an_input_folder_is_not_overwritten(cli, toy_model, write, stories):
    own = write("one/c.conllu", conllu(("El", "X")))
    assert "input folder" in cli("tag", toy_model, stories[0], "-o", own).error
    assert own.read_text("utf-8") == conllu(("El", "X"))


def test_projected_sentences_have_their_translations(cli, toy_inputs):
    out = cli("project", *toy_inputs).out
    assert comments(out, "sent_id")[:2] == ["spanish:1", "spanish:2"]
    assert comments(out, "translation")[:9] == SOURCE.read_text("utf-8").splitlines()[:9]


def test_a_columns_file_can_be_tagged_again(cli, toy_model, write, tmp_path):
    text, first = write("a.txt", "El perro come. La niña lee."), tmp_path / "b.tsv"
    assert cli("tag", toy_model, text, "--probabilities", "-o", first).status == 0
    again = cli("tag", toy_model, first, "--probabilities", "--format", "columns").out
    assert again == first.read_text("utf-8")
    assert again.startswith("El\tDET\t")


def test_given_tags_stay_and_the_gaps_are_filled(cli, toy_model, write):
    half = write("a", conllu(("El", "_"), ("perro", "PROPN"), ("come", "verb"), (".", "_")))
    kept = cli("tag", toy_model, half, "--keep-tags").out
    assert kept == conllu(("El", "DET"), ("perro", "PROPN"), ("come", "verb"), (".", "PUNCT"))
    assert "--keep-tags" in cli("tag", toy_model, half).err
    columns = write("b", "El\nperro\tPROPN\ncome\t\n.\t_\n")
    out = cli("tag", toy_model, columns, "--keep-tags", "--format", "columns").out
    assert out.split()[1::2] == ["DET", "PROPN", "VERB", "PUNCT"]


@pytest.mark.parametrize("kind", ["crf", "hmm"])
def test_guided_tags_are_the_best_path_through_the_given_one(kind):
    tagger = tagbridge.train(TREEBANK, tagger=kind).tagger
    corpus, size = Corpus.from_sentences([["zork", "blick", "frell"]]), len(tagger.tags)
    [(scores, _, moves)] = tagger.decode(corpus, lambda *given: given)
    neighbours = set()
    for tag in range(size):
        labels, marginals = guided(tagger, corpus, np.array([-1, tag, -1]))
        totals = {
            (a, tag, b): scores[0, a] + moves[a, tag] + moves[tag, b] + scores[2, b]
            for a, b in product(range(size), repeat=2)
        }
        assert totals[tuple(labels)] == pytest.approx(max(totals.values()), abs=1e-3)
        assert marginals[1].argmax() == tag
        neighbours.add((labels[0], labels[2]))
    assert len(neighbours) > 1
    free = guided(tagger, corpus, np.full(3, -1))[0]
    assert free.tolist() == tagger.decode(corpus, chain.viterbi)[0].tolist()


def test_an_interlinear_text_keeps_its_words_ids_and_translations(cli, toy_model, write):
    text = write("a.txt", "\\ref s1\n\\tx El perro-grande come\n\\ft The big dog eats.\n")
    out = cli("tag", toy_model, text, "--sides", "tx").out
    assert (comments(out, "sent_id"), comments(out, "translation")) == (
        ["a:s1"],
        ["The big dog eats."],
    )
    assert "\tperro-grande\t" in out


def test_every_command_refuses_an_ending_that_it_cannot_honour(
    cli, toy_model, toy_inputs, tmp_path
):
    for *command, name in (
        ("induce", *toy_inputs, "-o", "o.xlsx"),
        ("induce", *toy_inputs, "-o", tmp_path / "m", "--report", "o.pdf"),
        ("train", TREEBANK, "-o", "o.conllu"),
        ("project", *toy_inputs, "-o", "o.xlsx"),
        ("align", *toy_inputs[2:], "-o", "o.xlsx"),
        ("affixes", *toy_inputs, "-o", "o.docx"),
        ("review", toy_model, "-o", "o.ods"),
    ):
        assert "cannot be written as" in cli(*command, tmp_path / name).error
    assert not list(tmp_path.iterdir())


def test_a_range_of_one_word_is_skipped(cli, toy_model, write):
    path = write("a", "1-1\tperro" + "\t_" * 8 + "\n" + conllu(("perro", "_")))
    outcome = cli("tag", toy_model, path, "--format", "columns")
    assert (outcome.out, "line 1" in outcome.err) == ("perro\tNOUN\n\n", True)


@pytest.mark.parametrize(
    ("name", "options", "opening"),
    [
        ("o.jsonl", [], '{"id"'),
        ("o.tsv", [], "El\tDET"),
        ("o.txt", [], "# newdoc"),
        ("o.txt", ["--format", "columns"], "El\tDET"),
        ("o.xlsx", [], None),
        ("o.csv", ["--format", "columns"], None),
        ("o.conllu", ["--format", "jsonl"], None),
        ("o.eaf", [], None),
    ],
)
def test_an_ending_is_honoured_or_refused(cli, toy_model, write, tmp_path, name, options, opening):
    outcome = cli("tag", toy_model, write("a", "El perro."), "-o", tmp_path / name, *options)
    if opening:
        assert (tmp_path / name).read_text("utf-8").startswith(opening)
    else:
        assert "end the" in outcome.error
        assert not (tmp_path / name).exists()
