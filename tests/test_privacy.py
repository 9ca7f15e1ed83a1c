"""A saved tagger quotes no text. Its second file does, and serves that model alone."""

import re
import shutil

import pytest

import tagbridge
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.errors import InputError, InputWarning
from tagbridge.formats.modelfile import load_state
from tagbridge.methods.contract import METHODS
from tagbridge.taggers.contract import TAGGERS
from tests import pinned
from tests.tiny_encoder import tiny_encoder

# Words that the file's own header cannot hold by chance.
WORDS = set(re.findall(r"\b[a-zñáéíóú]{6,}\b", TARGET.read_text("utf-8")))
ANSWERS = {"hermano": ["NOUN"], "zarzamora": ["NOUN"]}


def quoted(path):
    content = path.read_bytes()
    return sorted(word for word in {*WORDS, *ANSWERS} if word.encode() in content)


def induced(path, **options):
    tagbridge.induce(TREEBANK, SOURCE, TARGET, **options).save(path)
    return path


def examples(path):
    return tagbridge.explain(path, "perro").entry.examples


@pytest.mark.parametrize("method", list(METHODS))
def test_no_method_saves_a_word(tmp_path, method):
    told = {"dictionary": ANSWERS, "gold": GOLD} if method == "default" else {}
    path = induced(tmp_path / "m.tagger", method=method, text=TARGET, **told)
    assert quoted(path) == []
    assert len(quoted(tmp_path / "m.tagger.private")) >= len(WORDS) > 20


@pytest.mark.parametrize("tagger", [name for name in TAGGERS if name != "encoder"])
def test_no_trained_tagger_saves_a_word(tmp_path, tagger):
    tagbridge.train(GOLD, tagger=tagger, self_train=TARGET).save(tmp_path / "m")
    assert quoted(tmp_path / "m") == []
    assert [*tmp_path.iterdir()] == [tmp_path / "m"]


def test_an_encoder_keeps_to_answers_that_it_does_not_spell(tmp_path):
    options = {"encoder": tiny_encoder(), "keep_encoder": True}
    model = tagbridge.induce(TREEBANK, text=TARGET, dictionary={"zarzamora": ["ADV"]}, **options)
    model.save(tmp_path / "m")
    assert "zarzamora" not in quoted(tmp_path / "m")
    assert tagbridge.load(tmp_path / "m").tag(["la", "zarzamora"])[1][1] == "ADV"


def test_the_order_of_hashes_does_not_retell_the_text(toy_model):
    for array in load_state(toy_model, "tagger").arrays.values():
        assert array.dtype != "uint64" or (array[1:] > array[:-1]).all()


def test_a_tagger_alone_tags_and_scores_and_says_what_it_lacks(cli, toy_model, tmp_path):
    alone = shutil.copy(toy_model, tmp_path / "alone.tagger")
    for command in (["tag", TARGET], ["evaluate", GOLD, "--json"]):
        outputs = [cli(command[0], model, *command[1:]).out for model in (alone, toy_model)]
        assert outputs[0] == outputs[1].replace(str(toy_model), str(alone)) != ""
    assert "alone.tagger.private" in cli("review", alone, "-o", tmp_path / "w.tsv").error
    with pytest.warns(InputWarning, match="alone.tagger.private, .* is missing"):
        found = tagbridge.explain(alone, "perro")
    assert (found.is_known, found.entry) == (True, None)
    tagbridge.load(alone).save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == toy_model.read_bytes()


@pytest.mark.parametrize("fault", ["foreign", "cut", "empty"])
def test_a_foreign_or_damaged_second_file_is_never_used(toy_model, tmp_path, fault):
    path, second = induced(tmp_path / "m", dictionary=ANSWERS), tmp_path / "m.private"
    foreign = toy_model.with_name(f"{toy_model.name}.private").read_bytes()
    second.write_bytes({"foreign": foreign, "cut": second.read_bytes()[:-9], "empty": b""}[fault])
    model = tagbridge.load(path)
    assert model.glossary is None
    assert "damaged or belongs to another model" in model.absent.message


def test_a_renamed_model_keeps_its_second_file_when_its_old_name_is_reused(tmp_path):
    first = induced(tmp_path / "a.tagger").rename(tmp_path / "old.tagger")
    assert examples(first)
    induced(tmp_path / "a.tagger", dictionary={"perro": ["ADJ"]})
    assert tagbridge.explain(first, "perro").entry.answer is None
    assert tagbridge.explain(tmp_path / "a.tagger", "perro").entry.answer == ["ADJ"]


def test_a_link_leads_to_both_files(toy_model, tmp_path):
    (tmp_path / "link").symlink_to(toy_model)
    assert examples(tmp_path / "link")


def test_standard_output_gets_the_tagger_alone(toy_model, tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    tagbridge.load(toy_model).save("-")
    assert capsysbinary.readouterr().out == toy_model.read_bytes()
    assert not any(tmp_path.iterdir())


def test_the_second_file_replaces_nothing_else_and_nothing_replaces_it(cli, toy_model, write):
    notes, model = write("m.private", "my notes"), write("m", "an earlier model")
    with pytest.raises(InputError, match="is in the way"):
        tagbridge.load(toy_model).save(model)
    assert (notes.read_text(), model.read_text()) == ("my notes", "an earlier model")
    assert "is also an input" in cli("tag", toy_model, TARGET, "-o", f"{toy_model}.private").error


@pytest.mark.parametrize("name", ["default", "frequency", "mishra", "encoder"])
def test_format_1_is_saved_again_whole_and_without_its_words(tmp_path, name):
    old, new = pinned.FOLDER / f"format-1/{name}.tagger", tmp_path / "m.tagger"
    tagbridge.load(old).save(new)
    assert pinned.outputs(new) == pinned.outputs(old)
    assert tagbridge.info(new) == tagbridge.info(old)
    assert name == "encoder" or quoted(new) == []  # its own vocabulary is made from the sample
