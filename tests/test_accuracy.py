"""Floors on real data, so that a change cannot lose accuracy unnoticed."""

from statistics import mean

import pytest

import tagbridge
from benchmarks import alignment
from benchmarks.data import suite

pytestmark = [
    pytest.mark.usefixtures("data"),
    pytest.mark.filterwarnings("ignore::tagbridge.errors.InputWarning"),
]


def test_ukrainian_is_accurate_and_the_same_at_any_thread_count(tmp_path):
    (task,) = suite("ukrainian")
    for threads in (1, 3):
        model = tagbridge.induce(task.treebank, *task.corpora[0], threads=threads)
        model.save(tmp_path / str(threads))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()
    assert tagbridge.evaluate(model, task.test).accuracy >= 90


def test_alignment_error_rate():
    assert mean(alignment.error_rate(language, "test") for language in alignment.LANGUAGES) <= 18
