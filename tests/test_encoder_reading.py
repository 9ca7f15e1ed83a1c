"""Reading less and faster with an encoder, and weighing what it says."""

from dataclasses import replace

import numpy as np
import pytest

from tagbridge.api.demo import GOLD
from tagbridge.encoders.choosing import informative
from tagbridge.encoders.loading import read_encoder
from tagbridge.encoders.weighing import averaged, spread
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.corpus import Corpus
from tests.tiny_encoder import tiny_encoder

NONE = np.zeros(0, np.int64)


def test_sentences_with_common_unread_words_come_first(monkeypatch):
    monkeypatch.setattr("tagbridge.encoders.choosing.WORDS_PER_ROUND", 1)
    lines = ["a b", "b a", "1 .", "x y", "c d", "d c", "a b", ""]
    corpus = Corpus.from_sentences([line.split() for line in lines])
    assert informative(corpus, 4, NONE).tolist() == [0, 4]
    assert informative(corpus, 4, np.array([5])).tolist() == [5, 0]
    assert informative(corpus, 100, NONE).tolist() == [0, 4, 3, 1, 5, 2]


def test_integer_layers_keep_small_columns_beside_a_huge_one():
    import torch

    from tagbridge.encoders.quantized import QuantizedLinear, is_faster

    if not is_faster(torch.zeros(1)):
        pytest.skip("this processor does not use them")
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(256, 40).requires_grad_(False), torch.randn(3, 9, 256)
    rows[..., 7] *= 1000
    rows[0, 0] = 0
    found = QuantizedLinear(layer, rows.abs().mean(dim=(0, 1)))(rows)
    np.testing.assert_allclose(found, layer(rows), atol=0.03)


def test_a_quantized_copy_reads_alike_and_leaves_the_encoder_as_it_was():
    encoder = read_encoder(tiny_encoder())
    corpus = Corpus.from_sentences([["The", "dog", "."], ["A", "cat", "eats", "fish", "."]])
    before = encoder.encode(corpus)
    np.testing.assert_allclose(encoder.quantized().encode(corpus), before, atol=0.1)
    np.testing.assert_array_equal(encoder.encode(corpus), before)


def test_an_unread_word_goes_by_its_type_and_counts_only_if_that_is_rare():
    text = Corpus.from_sentences([["a", "a", "b"], ["A", "b", "c"]])
    marginals = np.array([[1, 0], [0, 1], [0, 1]], np.float32)
    posteriors, weights = spread(text, np.arange(3), marginals, unread=0.25)
    np.testing.assert_allclose(posteriors, [*marginals, [0.5, 0.5], [0, 1], [0.5, 0.5]], atol=0.02)
    assert weights.tolist() == [1, 1, 1, 0, 0.25, 0.25]


def test_an_average_of_two_crfs_runs_from_one_to_the_other():
    gold = read_treebank(TextFile(GOLD), "upos").evidence()
    other = replace(gold, tag_weights=np.roll(gold.tag_weights, 1, axis=1))
    first, second = CrfTagger.fit(gold, 0), CrfTagger.fit(other.select(np.arange(5)), 0)
    for share, wanted in ((1, first), (0, second)):
        found = averaged(first, second, share).probabilities(gold.corpus)
        np.testing.assert_allclose(found, wanted.probabilities(gold.corpus), atol=0.01)
