"""The array forms of cutting and respelling text, against the plain Python that they replace."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagbridge.runtime.arrays import Numbering
from tagbridge.text import corpus
from tagbridge.text.corpus import Corpus, intern
from tagbridge.text.normalize import canonical, fold, romanize, romanized
from tagbridge.text.runs import spell
from tagbridge.text.spelling import code_points
from tagbridge.text.tokenize.plain import all_plain_tokens, plain_tokens
from tagbridge.text.tokenize.tokenizer import Tokenizer

PIECES = [
    *"aBΣя1.,-'’ʼ`(/@_:\u0301\u200d\u0e33\u3164\u093f\U0001f600",
    "mr",
    "del",
    "l",
    "www",
    "http",
]
chunks = st.lists(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join), max_size=40
)
lines = st.lists(st.text("ab\u00e9 \t\n\x1c\x85\xa0\u2003\u3000\u3001\u200b\U0001f600\0"))


@given(lines)
def test_lines_are_cut_as_str_split_does(lines):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(corpus, "CHARACTERS_AT_ONCE", 20)
        found, expected = Corpus.from_lines(lines), Corpus.from_sentences(map(str.split, lines))
    assert found.sentences() == expected.sentences()
    assert found.vocabulary == expected.vocabulary


@given(chunks)
def test_the_quick_path_gives_the_tokens_of_the_rules(chunks):
    assert all_plain_tokens(chunks).sentences() == list(map(plain_tokens, chunks))
    exceptions = {"mr.": ("mr.",), "del": ("de", "el")}
    rules = Tokenizer(True, frozenset({"l'"}), frozenset({"'a", "-l"}), exceptions)
    expected = [[word for _, words in rules.split(chunk) for word in words] for chunk in chunks]
    assert rules.tokenize(chunks).corpus.sentences() == expected


@given(chunks, lines)
def test_words_are_respelt_together_as_they_are_alone(chunks, odd_words):
    words = chunks + odd_words
    text = Corpus.from_sentences([words])
    assert text.canonical.words() == list(map(canonical, words))
    assert text.folded.words() == list(map(fold, words))
    expected = code_points(list(map(romanize, words)))
    assert [part.tolist() for part in romanized(words)] == [part.tolist() for part in expected]
    chosen = np.arange(len(words))[::-1]
    assert spell(words, chosen) == "".join(reversed(words))


@pytest.mark.parametrize("size", [0, 1, 2048, 50_000])
def test_keys_are_numbered_in_order_of_first_use(size):
    keys = np.random.default_rng(size).integers(size + 1, size=size) << 32
    table, (numbers, distinct) = Numbering(keys), intern(keys.tolist())
    assert table.numbers.tolist() == numbers.tolist()
    assert keys[table.firsts].tolist() == distinct
    assert table.find(np.append(keys, 7)).tolist() == [*(numbers + 1), 0]
