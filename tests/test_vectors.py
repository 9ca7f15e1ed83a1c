"""Word vectors, read from files and trained on text."""

import gzip

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import tagbridge
from tagbridge.formats import vectors as vector_format
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.vectors import read_vectors
from tagbridge.taggers.vector_training import train_vectors
from tagbridge.taggers.vectors import Vectors
from tagbridge.text.corpus import Corpus


@pytest.mark.parametrize(
    "content",
    [
        b"2 2\ncat 1 0.5 \n7 -2 1e1 \n",
        b"cat 1 0.5\n7 -2 1e1",
        b"\xef\xbb\xbf2 2\r\ncat\t1  0.5\r\n\r\n7\t-2\t1e1\r\n",
        gzip.compress(b"2 2\ncat 1 0.5\n7 -2 1e1\n", mtime=0),
    ],
    ids=["fasttext", "glove", "windows", "compressed"],
)
def test_files_as_tools_write_them(write, content):
    words, rows = read_vectors(TextFile(write("a.vec", content)))
    assert words == ["cat", "7"]
    assert rows.tolist() == [[1, 0.5], [-2, 10]]


def test_a_word_may_hold_spaces(write):
    words, _ = read_vectors(TextFile(write("a.vec", "2 2\nNew York 1 2\n\u00a0 3 4\n")))
    assert words == ["New York", "\u00a0"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.vec", "2 3\na 1 2 3\nb 1 2\n", "line 3: expected a word and 3 numbers, found 2"),
        ("a.vec", "a 1 2\nb 1 x\n", "line 2: expected a word and 2 numbers"),
        ("a.vec", "a 1 2\nb 1 nan\n", "line 2: holds a value that is not a finite"),
        ("a.vec", "Some running text.\n", "line 1: expected a word and 1 to 2,048 numbers"),
        ("a.vec", "0 300\n", "has no vectors"),
        ("a.bin", "1 2\n", "is binary"),
    ],
)
def test_a_faulty_file_is_refused(write, name, content, message):
    with pytest.raises(tagbridge.InputError, match=message):
        read_vectors(TextFile(write(name, content)))


def test_vectors_that_are_missing_or_left_out_are_reported(write, monkeypatch):
    file = TextFile(write("a.vec", "9 1\na 1\nb 2\nc 3\n"))
    with pytest.warns(tagbridge.InputWarning, match="3 of the 9"):
        read_vectors(file)
    monkeypatch.setattr(vector_format, "MOST_WORDS", 2)
    with pytest.warns(tagbridge.InputWarning, match="only its first 2"):
        assert read_vectors(file)[0] == ["a", "b"]


def test_spellings_of_a_word_merge_and_an_absent_word_is_zero():
    vectors = Vectors.from_words(["The", "the"], np.array([[4, 0], [0, 6]], np.float32))
    np.testing.assert_allclose(vectors.of(["the", "a"]), [[0.8, 0.6], [0, 0]], atol=1e-3)


def test_an_unseen_word_lies_near_the_words_that_end_like_it():
    random = np.random.default_rng(0)
    roots = ["".join(random.choice(list("bcdfklmaeu"), 4)) for _ in range(60)]
    text = [["the", f"{a}tion", "will", f"{b}ize", "."] for a, b in random.choice(roots, (400, 2))]
    vectors = train_vectors(Corpus.from_sentences(text))
    noun, verb, unseen = vectors.of([f"{roots[0]}tion", f"{roots[0]}ize", "zzzztion"])
    assert vectors.width == 300
    assert unseen @ noun > unseen @ verb + 0.5


def test_vectors_do_not_depend_on_the_threads_of_linear_algebra():
    words = np.random.default_rng(0).integers(0, 900, (900, 12))
    text = Corpus.from_sentences(words.astype(str).tolist())
    tables = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            tables.append(train_vectors(text).table.tobytes())
    assert tables[0] == tables[1]


@pytest.mark.parametrize("stems", [None, "english"])
def test_a_file_tells_the_tags_of_words_that_training_lacks(write, stems):
    """The words differ in nothing but their vectors, and with stems in their last letter too."""
    words = [f"w{first}{second}k" for first in "aiou" for second in "bcdfgmnprt"]
    rows = [f"{word}s {n % 2} {1 - n % 2}\n" for n, word in enumerate(words)]
    tagged = [f"{word}s\t{'AB'[n % 2]}\n\n" for n, word in enumerate(words[:30])]
    model = tagbridge.train(
        write("a.txt", "".join(tagged * 9)),
        tagger="blstm",
        vectors=write("a.vec", "".join(rows)),
        stems=stems,
    )
    found = [model.tag([word if stems else f"{word}s"])[0][1] for word in words[30:]]
    assert found == ["A", "B"] * 5
    assert model.record["files"]["vectors"][0]["name"] == "a.vec"
