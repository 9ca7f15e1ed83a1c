"""Prepare once and fit many times, from files, data in memory, and a researcher's own parts."""

import numpy as np
import pytest

import tagbridge
from tagbridge import Lines, Tagged
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK

OURS, THEIRS = (path.read_text("utf-8").splitlines() for path in (SOURCE, TARGET))


def sentences(path):
    blocks = path.read_text("utf-8").strip().split("\n\n")
    return [[tuple(line.split()) for line in block.splitlines()] for block in blocks]


def saved(model, path):
    model.save(path)
    return path.read_bytes()


def same_weights(one, other):
    return np.array_equal(*(each.tagger.state().arrays["weights"] for each in (one, other)))


@pytest.fixture(scope="module")
def prepared():
    return tagbridge.prepare(TREEBANK, SOURCE, TARGET, text=TARGET)


@pytest.mark.parametrize(
    "options",
    [{}, {"dictionary": {"zorro": "NOUN"}, "gold": GOLD}, {"method": "mishra"}, {"method": "agic"}],
)
def test_induce_is_prepare_and_fit_also_after_saving(prepared, options, tmp_path):
    whole = saved(tagbridge.induce(TREEBANK, SOURCE, TARGET, TARGET, **options), tmp_path / "a")
    assert saved(prepared.fit(**options), tmp_path / "b") == whole
    prepared.save(tmp_path / "corpus")
    again = tagbridge.Prepared.load(tmp_path / "corpus").fit(**options)
    assert saved(again, tmp_path / "c") == whole


def test_fitting_leaves_the_corpus_as_it_was(prepared):
    before = prepared.fit()
    assert not same_weights(before, prepared.fit(dictionary={"zorro": "VERB"}, gold=GOLD))
    assert same_weights(before, prepared.fit())


def test_data_in_memory_gives_what_files_give(write):
    files = {"gold": GOLD, "dictionary": write("words.tsv", "la\tDET, PRON\nque\tSCONJ\n")}
    memory = {
        "gold": Tagged(sentences(GOLD)),
        "dictionary": {"la": ["DET", "PRON"], "que": "sconj"},
    }
    model = tagbridge.induce(Tagged(sentences(TREEBANK)), Lines(OURS), Lines(THEIRS), **memory)
    assert same_weights(model, tagbridge.induce(TREEBANK, SOURCE, TARGET, **files))
    trained = tagbridge.train(Tagged(sentences(TREEBANK)))
    assert same_weights(trained, tagbridge.train(TREEBANK))
    scores = (tagbridge.evaluate(trained, gold) for gold in (GOLD, memory["gold"]))
    assert next(scores).to_json() == next(scores).to_json()
    links = tagbridge.align(Lines(OURS), Lines(THEIRS)).links()
    assert links == tagbridge.align(SOURCE, TARGET).links()


def test_words_that_are_given_are_not_split_again():
    target = Lines([["Nueva York", "come."], *THEIRS[1:]])
    projected = tagbridge.project(TREEBANK, SOURCE, target).sentences()
    assert [each.word for each in projected[0]] == ["Nueva York", "come."]
    assert [each.word for each in projected[1]] == ["El", "niño", "come", "una", "manzana", "."]


@pytest.mark.parametrize("bare", [THEIRS, THEIRS[:1], [line.split() for line in THEIRS]])
def test_bare_sentences_are_told_to_use_lines(bare):
    with pytest.raises((tagbridge.InputError, tagbridge.UsageError), match=r"tagbridge\.Lines"):
        tagbridge.induce(TREEBANK, SOURCE, bare)


@pytest.mark.parametrize("probabilities", [False, True])
def test_the_output_of_align_serves_as_links(write, probabilities):
    links = write("own.links", tagbridge.align(SOURCE, TARGET).formatted(probabilities))
    model = tagbridge.induce(TREEBANK, SOURCE, TARGET, links=links)
    assert tagbridge.evaluate(model, GOLD).accuracy > 90
    assert model.record["files"]["links"][0]["name"] == "own.links"


def test_links_count_the_words_between_spaces():
    pair = Lines(["“The dog,” she said."]), Lines(["Dijo: «el perro»."])
    (source,) = tagbridge.prepare(TREEBANK, *pair, links=Lines(["1-2 3-0"])).sources
    ours, theirs = source.bitext.source.words(), source.bitext.target.words()
    found = {
        (ours[i], theirs[j]) for i, j in zip(source.links.source, source.links.target, strict=True)
    }
    assert {pair for pair in found if pair[0].isalpha()} == {("dog", "perro"), ("said", "Dijo")}


@pytest.mark.parametrize(
    ("lines", "message"),
    [(["0-0"], "has 1 lines, for 64"), (["0-0", "0-9", *[""] * 62], "line 2: the link 0-9 lies")],
)
def test_links_that_do_not_fit_are_refused(lines, message):
    with pytest.raises(tagbridge.InputError, match=message):
        tagbridge.prepare(TREEBANK, SOURCE, TARGET, links=Lines(lines))


def test_a_registered_aligner_is_found(cli, toy_inputs, tmp_path, toy_model):
    assert cli("induce", *toy_inputs, "--aligner", "ibm3", "-o", tmp_path / "m").status == 0
    model = tagbridge.load(tmp_path / "m")
    assert model.record["settings"]["aligner"] == "ibm3"
    assert not same_weights(model, tagbridge.load(toy_model))
    assert tagbridge.evaluate(model, GOLD).accuracy > 80


def test_a_tagged_source_needs_no_treebank(cli, tmp_path):
    source, target = tmp_path / "eng.conllu", tmp_path / "spa.conllu"
    for text, output in ((SOURCE, source), (TARGET, target)):
        tagbridge.tag(tagbridge.train(TREEBANK), text, output)
    source.write_text(source.read_text("utf-8").replace("\tADJ\t", "\tX\t"), "utf-8")
    assert cli("induce", "--source", source, "--target", target, "-o", tmp_path / "m").status == 0
    model = tagbridge.load(tmp_path / "m")
    assert "ADJ" not in model.tags
    assert model.tag(["El", "perro", "come"]) == [
        ("El", "DET"),
        ("perro", "NOUN"),
        ("come", "VERB"),
    ]
    assert "--treebank" in cli("induce", "--source", SOURCE, "--target", target, "-o", "m").error


def test_sources_of_different_tag_sets_are_refused():
    penn = {"SYM": "SYM", "X": "X"}
    other = [[(w, penn.get(tag, f"{tag}1")) for w, tag in each] for each in sentences(TREEBANK)]
    with pytest.raises(tagbridge.InputError, match=r"its tags .* are not those of"):
        tagbridge.induce([TREEBANK, tagbridge.train(Tagged(other))], SOURCE, TARGET)


def test_settings_are_used_and_recorded(cli, toy_inputs, prepared, tmp_path):
    cli("induce", *toy_inputs, "--text", TARGET, "--set", "training.rate=0.1", "-o", tmp_path / "m")
    model = tagbridge.load(tmp_path / "m")
    assert model.record["tuned"] == tagbridge.Settings().values() | {"training.rate": 0.1}
    assert same_weights(model, prepared.fit(settings={"training": {"rate": 0.1}}))
    assert not same_weights(model, prepared.fit())
    command = ["induce", *toy_inputs, "-o", tmp_path / "m", "--set"]
    assert "the nearest is training.rate" in cli(*command, "training.rat=1").error
    assert "must be a whole number" in cli(*command, "training.words=1.5").error
    assert "must be a number from" in cli(*command, "training.rate=nan").error


def test_another_tools_predictions_are_scored():
    gold = Tagged([[("I", "PRON"), ("can", "AUX"), ("not", "PART"), ("go", "VERB")]])
    same = Tagged([[("I", "PRON"), ("can", "VERB"), ("not", "PART"), ("go", "VERB")]])
    assert tagbridge.evaluate(same, gold).accuracy == 75
    joined = tagbridge.evaluate(Tagged([[("I", "PRON"), ("cannot", "AUX"), ("go", "VERB")]]), gold)
    assert joined.accuracy == 50
    assert joined.raw["tags"].precision == pytest.approx(200 / 3)
    with pytest.raises(
        tagbridge.InputError, match="has 'Wego' where the gold file has 'Icannotgo'"
    ):
        tagbridge.evaluate(Tagged([[("We", "PRON"), ("go", "VERB")]]), gold)
