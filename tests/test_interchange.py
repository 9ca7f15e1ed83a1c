"""What tagbridge writes and scores, against the tools that read and score the same."""

import gzip
import io
import json
import unicodedata
from dataclasses import replace
from functools import cache

import pytest
import spacy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from spacy.training.converters import conllu_to_docs
from udtools import Validator, udeval
from ufal import udpipe

import tagbridge
from tagbridge.api.demo import GOLD
from tagbridge.integrations import spacy as _  # noqa: F401  (test_install tests the entry point)
from tagbridge.text.tokenize.tokenizer import Tokenizer

PIECES = ["El", "perro", "del", "Del", "niña", "l'a", "می\u200cروم", "😀", "#", "_", "1-2", "="]
PIECES += [" ", " ", "  ", "\t", "\n", "\u00a0", "\u200b", "\u2028", "\x85", "\x07", ". ", "?", '"']
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map(lambda each: "Sí " + "".join(each))
with_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture(scope="module")
def model(toy_model):
    return replace(tagbridge.load(toy_model), tokenizer=Tokenizer(exceptions={"del": ("de", "el")}))


def tagged(model, path, **options):
    tagbridge.tag(model, path, path.with_name("out"), **options)
    return path.with_name("out").read_text("utf-8")


def with_trees(conllu):
    """Every word depends on the first, since the official tools stop at a file without trees."""
    rows = [line.split("\t") for line in conllu.split("\n")]
    for row in rows:
        if row[0].isdigit():
            row[6:8] = ["0", "root"] if row[0] == "1" else ["1", "dep"]
    return "\n".join(map("\t".join, rows))


@cache
def validator(level):
    return Validator(lang="ud", level=level, output=None, max_store=10)


def validator_errors(conllu, level):
    state = validator(level).validate_file_handle(io.StringIO(conllu))
    return "" if state.passed() else " ".join(error.testid for error in state.error_tracker)


@with_files
@given(TEXTS, st.booleans(), st.booleans())
def test_conllu_is_valid_and_loads(model, write, text, pretokenized, probabilities):
    out = tagged(model, write("a", text), pretokenized=pretokenized, probabilities=probabilities)
    assert validator_errors(out, 1) == validator_errors(with_trees(out), 2) == ""
    rows = [line.split("\t") for line in out.split("\n") if line.split("\t")[0].isdigit()]
    expected = [(row[1], row[3]) for row in rows]
    docs = conllu_to_docs(out, no_print=True)
    assert [(token.text, token.pos_) for doc in docs for token in doc] == expected
    reader, sentence = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentence()
    reader.setText(out)
    read = []
    while reader.nextSentence(sentence):
        read += [(word.form, word.upostag) for word in sentence.words][1:]
    assert read == expected


def test_the_validator_minds_only_that_decomposed_spelling_is_kept(model, write):
    out = tagged(model, write("a", unicodedata.normalize("NFD", "La niña lee.")))
    assert "unicode-normalization" in validator_errors(out, 1)
    assert validator_errors(with_trees(unicodedata.normalize("NFC", out)), 2) == ""


@with_files
@given(TEXTS)
def test_offsets_point_into_the_file(model, write, text):
    words = []
    for line in tagged(model, write("a", text), format="jsonl").splitlines():
        record = json.loads(line)
        assert text.split("\n")[record["line"] - 1].startswith(record["text"], record["offset"])
        for each in record["words"]:
            written = record["text"][each["start"] : each["end"]]
            assert written == each["word"] or written.lower() == "del"
            words.append((each["word"], each["tag"]))
    assert words == [pair for sentence in model.tag_text(text) for pair in sentence]


def test_json_lines_say_where_a_verse_or_a_conllu_sentence_stands(model, write):
    verse = json.loads(tagged(model, write("a", "MRK 1:2\tEl perro."), format="jsonl"))
    assert (verse["verse"], verse["text"]) == ("MRK 1:2", "El perro.")
    conllu = write("b", tagged(model, write("a", "Sí.\nLa casa del perro.")))
    second = json.loads(tagged(model, conllu, format="jsonl", probabilities=True).splitlines()[1])
    assert (second["line"], second["text"]) == (9, "La casa del perro.")
    assert 0.5 < second["words"][0]["confidence"] <= 1


def assert_agrees_with_conll_2018(model, gold, text):
    files = gold.read_text("utf-8"), tagged(model, text)
    official = udeval.evaluate(
        *(udeval.load_conllu(io.StringIO(with_trees(each)), "", {}) for each in files)
    )
    ours = tagbridge.evaluate(model, gold, text=text).raw
    for unit, theirs in zip(ours, ("Sentences", "Tokens", "Words", "UPOS"), strict=True):
        score = official[theirs]
        expected = [100 * share for share in (score.precision, score.recall, score.f1)]
        assert list(ours[unit]) == pytest.approx(expected)


SPLITS = st.dictionaries(
    st.sampled_from(["del", "al", "l'a"]),
    st.sampled_from([("de", "el"), ("a", "el"), ("el", "de", "el"), ("l'", "a")]),
)


@with_files
@given(st.lists(st.sampled_from(["del", "Al", "l'a", "el", "-", ". ", *"  "])), SPLITS, SPLITS)
def test_raw_scores_agree_with_conll_2018(model, write, pieces, ours, theirs):
    text = write("text", "Sí " + "".join(pieces))
    annotator = replace(model, tokenizer=Tokenizer(split_hyphens=True, exceptions=theirs))
    gold = write("gold.conllu", tagged(annotator, text))
    assert_agrees_with_conll_2018(replace(model, tokenizer=Tokenizer(exceptions=ours)), gold, text)


@pytest.mark.filterwarnings("ignore::tagbridge.errors.InputWarning")
@pytest.mark.parametrize("language", ["fra", "ell"])
def test_raw_scores_agree_on_real_treebanks(data, write, language):
    gold = gzip.decompress((data / f"treebanks/{language}.test.conllu.gz").read_bytes()).decode()
    text = " ".join(line[9:] for line in gold.split("\n") if line.startswith("# text = "))
    model = tagbridge.train(data / f"treebanks/{language}.dev.conllu.gz", tagger="frequency")
    assert_agrees_with_conll_2018(model, write("gold.conllu", gold), write("text", text))


def test_raw_text_that_is_not_the_gold_text_is_refused(cli, toy_model, write):
    gold = write("gold", "El DET\nperro NOUN\n\nSí INTJ\n")
    error = cli("evaluate", toy_model, gold, "--text", write("text", "El perro\nSi\n")).error
    assert "text, line 2: has 'i' where the gold file has 'í'" in error
    assert "ends where" in cli("evaluate", toy_model, gold, "--text", write("text", "El")).error
    scores = json.loads(cli("evaluate", toy_model, GOLD, "--raw", "--json").out)
    assert scores["raw"]["tags"]["f1"] == pytest.approx(scores["accuracy"])


@pytest.mark.parametrize("sentencizer", [False, True])
def test_the_spacy_component_tags_and_survives_saving(toy_model, write, tmp_path, sentencizer):
    text = "El perro come.  La niña\nlee un libro. "
    nlp, path = spacy.blank("es"), write("copy.tagger", toy_model.read_bytes())
    if sentencizer:
        nlp.add_pipe("sentencizer")
    nlp.add_pipe("tagbridge", config={"model": str(path)})
    expected = "DET NOUN VERB PUNCT SPACE DET NOUN SPACE VERB DET NOUN PUNCT"
    assert " ".join(token.pos_ for token in nlp(text)) == expected
    nlp.to_disk(tmp_path / "pipeline")
    path.unlink()
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for restored in (spacy.load(tmp_path / "pipeline"), from_bytes):
        tags = [" ".join(token.pos_ for token in doc) for doc in restored.pipe(["", text, " "])]
        assert tags == ["", expected, "SPACE"]
