"""What is written reads back the same, and no input makes a parser crash."""

import os
import warnings
import zipfile

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tagbridge.errors import InputError, InputWarning
from tagbridge.formats.conllu import parse_conllu
from tagbridge.formats.documents import Document
from tagbridge.formats.modelfile import State, load_state, save_state
from tagbridge.formats.output import write_text
from tagbridge.formats.pairfile import PairFile
from tagbridge.formats.parallel import pair_documents
from tagbridge.formats.pharaoh import format_links, read_links
from tagbridge.formats.tagged import TaggedText
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.runtime.arrays import offsets_of
from tagbridge.text.tokenize.learning import tokenizer_from_text, tokenizer_from_treebank
from tagbridge.text.tokenize.sentences import split_sentences
from tagbridge.text.tokenize.tokenizer import Tokenizer

# FUZZ_EXAMPLES=5000 makes a longer run of it.
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 60))
with_files = settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))

TAGS = ("DET", "NOUN", "VERB")
LETTERS = st.characters(codec="utf-8", exclude_characters="\0\ufeff")
SENTENCES = st.lists(
    st.lists(st.text(LETTERS, max_size=4) | st.sampled_from(["del", "#", "_", "1", "a."]))
    .map(" ".join)
    .map(lambda line: " ".join(line.split()))
).map(lambda lines: ["El perro", *lines])


@with_files
@given(SENTENCES, st.sampled_from(["conllu", "columns"]), st.booleans(), st.randoms())
def test_tagged_text(tmp_path, lines, format, with_confidences, chance):
    text = Tokenizer(exceptions={"del": ("de", "el")}).tokenize(lines)
    labels = np.array([chance.randrange(3) for _ in range(text.corpus.word_count)])
    confidences = labels / 3 if with_confidences else None
    tagged = TaggedText(text, [], TAGS, labels, "upos", confidences)
    tagged.save(tmp_path / "a", format)
    file = TextFile(tmp_path / "a")
    read = read_treebank(file)
    assert read.corpus.sentences() == list(filter(None, text.corpus.sentences()))
    assert [read.tags[label] for label in read.labels] == tagged.word_tags()
    if format == "conllu":
        assert read.text.multiwords == text.multiwords
        assert read.text.space_after_token.tolist() == text.space_after_token.tolist()
        parsed = parse_conllu(file, file.lines, "upos")
        assert parsed.with_tags(parsed.tags) == tagged.formatted()


@with_files
@given(SENTENCES, st.sampled_from(["", ".gz", ".bz2", ".xz", ".zst"]))
def test_lines(tmp_path, lines, suffix):
    write_text(tmp_path / f"a{suffix}", [f"{line}\n" for line in lines])
    assert TextFile(tmp_path / f"a{suffix}").lines == lines


@with_files
@given(st.lists(st.sets(st.tuples(st.integers(0, 999), st.integers(0, 999)))), st.booleans())
def test_links(write, pairs, with_chances):
    source, target = np.array([link for links in pairs for link in links], int).reshape(-1, 2).T
    chances = source / 999 if with_chances else None
    written = format_links(source, target, offsets_of(list(map(len, pairs))), chances)
    assert [links.sure for links in read_links(TextFile(write("a", written)))] == pairs


@with_files
@given(
    st.dictionaries(st.text(LETTERS), st.integers() | st.text(LETTERS) | st.floats(0, 1)),
    arrays(st.sampled_from([np.uint8, np.int32, np.uint64, np.float32]), st.integers(0, 5)),
)
def test_model_files(tmp_path, values, array):
    save_state(tmp_path / "m", "tagger", State(values, {"a": array}))
    state = load_state(tmp_path / "m", "tagger")
    assert state.values == values
    assert (state.arrays["a"].dtype, state.arrays["a"].tobytes()) == (array.dtype, array.tobytes())


@with_files
@given(st.text(LETTERS) | st.text("ab.'-’ \u200b\u0301我ก@/1"))
def test_tokens_keep_every_letter(text):
    if not text.isascii():
        pytest.importorskip("icu4py")
    tokenizer = tokenizer_from_text([text])
    words = tokenizer.tokenize(split_sentences([text], tokenizer)).corpus.words()
    assert all(word.split() == [word] for word in words)
    assert [c for c in "".join(words) if c in "ab1我ก"] == [c for c in text if c in "ab1我ก"]


def bible(file):
    document = Document.read(file)
    return pair_documents(document, document).target.lines


def table(file):
    return PairFile(file).parallel().target.lines


def treebank(file):
    text = read_treebank(file).text
    return tokenizer_from_treebank(text).tokenize(text.corpus.words()).corpus.words()


ROW = "\t_\tNOUN\t_\t_\t_\t_\t_\t_\n"
# A parser, and the pieces of a sound file, which the fuzzer shuffles, drops and breaks up.
SAMPLES = {
    "a.usfm": (bible, "\\id ¦PSA\n¦\\c ¦9¦ \\p ¦\\v ¦1¦-3¦ a¦\\f ¦n¦\\f*¦\\w b¦|c¦\\w*¦\\v ¦4¦ d"),
    "a.usx": (
        bible,
        '<usx>¦<book code="¦MAL¦"/>¦<chapter number="¦3¦"/>¦<para>¦<verse number="¦19¦"/>¦a'
        "¦<note/>¦</para>¦</usx>",
    ),
    "keyed.tsv": (bible, "PSA ¦9¦:¦1¦-2¦\t¦a¦\n¦PSA ¦9¦:¦3¦\t¦<range>¦\n¦PSA 151:¦1¦\tb\n"),
    "a.tmx": (
        table,
        '<tmx>¦<tu>¦<tuv lang="¦en¦">¦<seg>¦a¦<ph/>¦</seg>¦</tuv>¦<tuv lang="fr"><seg>b</seg></tuv>'
        "¦</tu>¦</tmx>",
    ),
    "a.tsv": (table, "title¦\n¦en¦\t¦fr¦\n¦a.¦\t¦b.¦\n¦c.¦\t¦d¦|||¦\n"),
    "a.conllu": (treebank, f"# c¦\n¦1¦-2¦\tab¦{ROW}¦1¦\t¦a¦{ROW}¦2¦\t¦b¦{ROW}¦\n"),
    "a.tagged": (treebank, "a¦ ¦DET¦\n¦b¦\t¦NOUN¦\n¦\n¦c¦ ¦X"),
    "a.links": (read_links, "0¦-¦0¦ ¦1¦?¦2¦\n¦3¦-¦3¦:0.5¦\n"),
}
NOISE = st.text(LETTERS, max_size=2) | st.sampled_from(["", "0", "999", "²", "\u200b", "\n", "\t"])


@pytest.mark.parametrize("name", SAMPLES)
@with_files
@given(data=st.data())
def test_a_mangled_file_is_read_or_refused(write, name, data):
    parse, sample = SAMPLES[name]
    pieces = sample.split("¦")
    places = st.integers(0, len(pieces) - 1)
    edits = st.tuples(places, st.integers(0, 2), NOISE | st.sampled_from(pieces))
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        assert parse(TextFile(write(name, "".join(pieces))))
        for place, length, piece in data.draw(st.lists(edits, min_size=1, max_size=5)):
            pieces[place : place + length] = [piece]
        try:
            parse(TextFile(write(name, "".join(pieces))))
        except InputError as error:
            assert name in str(error)  # noqa: PT017


@with_files
@given(st.integers(0, 10**6), st.binary(max_size=3), st.sampled_from(["a.zip", "m"]))
def test_a_mangled_archive_or_model_is_read_or_refused(tmp_path, place, noise, name):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("a.usfm"), "\\id MAT\n\\c 1\n\\v 1 a")
    save_state(tmp_path / "m", "tagger", State({}, {"a": np.ones(2)}))
    path = tmp_path / name
    whole = path.read_bytes()
    place %= len(whole)
    path.write_bytes(whole[:place] + noise + whole[place + (len(noise) or 1) :])
    try:
        if name == "m":
            assert load_state(path, "tagger").arrays["a"].tolist() == [1, 1]
        else:
            assert bible(TextFile(path)) == ["a"]
    except InputError as error:
        assert name in str(error)  # noqa: PT017
