"""What holds for every tagger, aligner and method."""

import numpy as np
import pytest

import tagbridge
from tagbridge.aligners.contract import ALIGNERS
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.methods.contract import METHODS
from tagbridge.taggers.contract import TAGGERS
from tagbridge.text.corpus import Corpus
from tests.tiny_encoder import tiny_encoder

SENTENCES = [["The", "dog", "sleeps", "."], [], ["Zebras", "glorp", "7", "\U0001f600"], ["a"] * 300]


def saved_bytes(model, path):
    model.save(path)
    return path.read_bytes()


def encoder_for(name):
    return {"encoder": tiny_encoder()} if name.startswith("encoder") else {}


VARIANTS = {name: {"tagger": name} for name in TAGGERS} | {
    "encoder, fine-tuned": {"tagger": "encoder", "fine_tune": True},
    "stems": {"stems": "english"},
    "stem vectors": {"tagger": "blstm", "stems": "learned", "text": SOURCE},
}


@pytest.mark.parametrize("name", VARIANTS)
def test_tagger(name, tmp_path):
    model = tagbridge.train(TREEBANK, **VARIANTS[name], **encoder_for(name), threads=1)
    other = tagbridge.train(TREEBANK, **VARIANTS[name], **encoder_for(name), threads=3)
    assert saved_bytes(model, tmp_path / "a") == saved_bytes(other, tmp_path / "b")
    loaded = tagbridge.load(tmp_path / "a")
    together = model.tag_sents(SENTENCES)
    assert [[word for word, _ in sentence] for sentence in together] == SENTENCES
    assert [loaded.tag(sentence) for sentence in SENTENCES] == together
    assert loaded.tag_sents([]) == []
    corpus = Corpus.from_sentences(SENTENCES)
    probabilities = model.tagger.probabilities(corpus)
    assert probabilities.shape == (corpus.word_count, len(model.tags))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-3)
    np.testing.assert_array_equal(loaded.tagger.probabilities(corpus), probabilities)
    with pytest.warns(tagbridge.InputWarning, match="were in the training text"):
        assert tagbridge.evaluate(loaded, TREEBANK).accuracy > 80


@pytest.mark.parametrize("name", list(ALIGNERS))
def test_aligner(name, tmp_path, write):
    first = tagbridge.align(SOURCE, TARGET, aligner=name, **encoder_for(name), threads=1)
    second = tagbridge.align(SOURCE, TARGET, aligner=name, **encoder_for(name), threads=3)
    assert saved_bytes(first.model, tmp_path / "a") == saved_bytes(second.model, tmp_path / "b")
    knows_words = name != "encoder-alone"  # a random encoder does not, and this one learns nothing
    assert {(0, 0), (1, 1), (4, 4)} <= set(first.links()[1]) or not knows_words
    assert all(0 < chance < 1.001 for pair in first.probabilities() for chance in pair)
    # Other pairs, in another order and beside unknown words, change nothing.
    source, target = (
        write(path.name, "\n".join([new, *reversed(path.read_text("utf-8").splitlines()[:9])]))
        for path, new in ((SOURCE, "Zebras glorp the dog"), (TARGET, "Cebras glorpan el perro"))
    )
    again = tagbridge.align(source, target, model=tmp_path / "a")
    assert again.links()[:0:-1] == first.links()[:9]
    assert again.probabilities()[:0:-1] == first.probabilities()[:9]
    assert (3, 3) in again.links()[0] or not knows_words


# A few words under what each method scores.
FLOORS = {
    "default": 94,
    "huck": 88,
    "yarowsky-ngai": 91,
    "das-petrov": 89,
    "agic": 90,
    "mishra": 88,
}


@pytest.mark.parametrize("name", list(METHODS))
def test_method(name, tmp_path):
    one, three = (
        tagbridge.induce(TREEBANK, SOURCE, TARGET, method=name, threads=threads)
        for threads in (1, 3)
    )
    assert saved_bytes(one, tmp_path / "a") == saved_bytes(three, tmp_path / "b")
    assert tagbridge.evaluate(tmp_path / "a", GOLD).accuracy > FLOORS[name]
    projected = tagbridge.project(TREEBANK, SOURCE, TARGET, method=name).sentences()
    assert [word for word, _, _ in projected[1]] == ["El", "niño", "come", "una", "manzana", "."]
    assert all(0 < word.confidence < 1.001 for sentence in projected for word in sentence)
