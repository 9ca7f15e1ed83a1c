"""Floors on real data, so that a change cannot lose accuracy unnoticed."""

from statistics import mean

import pytest

import tagbridge
from benchmarks import alignment
from benchmarks.data import suite
from benchmarks.speaker import Speaker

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
    assert tagbridge.evaluate(model, task.test).accuracy >= 91


def test_alignment_error_rate():
    assert mean(alignment.error_rate(language, "test") for language in alignment.LANGUAGES) <= 18


def test_articles_find_each_other_in_a_large_corpus(data):
    bibles = [data / f"bible/{language}.tsv.gz" for language in ("eng", "por")]
    model = tagbridge.induce(data / "treebanks/eng.dev.conllu.gz", *bibles)
    assert model.glossary.get("o").translations[0].word == "the"


def test_a_hundred_answers_mend_the_conventions_of_hausa(tmp_path):
    (task,) = (task for task in suite("africa") if task.target == "hau")
    inputs = task.inputs() | {name: task.inputs()[name][:1] for name in ("source", "target")}
    asked = tagbridge.review(tagbridge.induce(**inputs)).entries
    answers = Speaker(task.gold).answers(entry.word for entry in asked).entries
    sheet = tmp_path / "words.tsv"
    rows = [f"{word}\t{' '.join(tags)}\n" for word, tags in answers.items()]
    sheet.write_text("".join(rows), encoding="utf-8")
    assert tagbridge.evaluate(tagbridge.induce(**inputs, dictionary=sheet), task.dev).accuracy >= 80
