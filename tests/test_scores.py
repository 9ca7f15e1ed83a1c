import numpy as np
import pytest

import tagbridge
from tagbridge.evaluation.scores import resampled_accuracies


def test_every_breakdown(write):
    model = tagbridge.train(write("train.txt", "a A\nb B\n\n" * 30))
    scores = tagbridge.evaluate(model, write("gold.txt", "a A\nb B\n\na B\nb B\n\na A\nnew C\n"))
    assert (scores.words, scores.unknown_words) == (6, 1)
    assert scores.accuracy == pytest.approx(400 / 6)
    assert (scores.known_accuracy, scores.unknown_accuracy) == (80, 0)
    assert scores.per_tag["A"] == pytest.approx((2, 200 / 3, 100, 80))
    assert scores.per_tag["C"] == (1, None, 0, 0)
    assert scores.confusions == [("B", "A", 1), ("C", "B", 1)]
    assert scores.interval == (50, 100)


def test_bootstrap_has_the_binomial_spread():
    rows = np.array([[1, 1]] * 800 + [[0, 1]] * 200)
    assert resampled_accuracies(rows, 0).std() == pytest.approx(100 * (0.16 / 1000) ** 0.5, rel=0.1)


def test_overlap_is_seen_through_another_tokenisation(toy_model, write):
    words = ["la", "mujer", "vieja", "vende", "pes", "cado", "en", "el", "mercado", "!"]
    gold = write("gold.txt", "".join(f"{word} NOUN\n" for word in words) + "\nSí INTJ\n")
    with pytest.warns(tagbridge.InputWarning, match="1 of its 2 sentences were in the training"):
        tagbridge.evaluate(toy_model, gold)
