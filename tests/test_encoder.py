"""Pretrained encoders: reading them, weighing their tags, and distilling them."""

import json
import logging
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagbridge
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.encoders import XLM_R
from tagbridge.encoders.loading import read_encoder
from tagbridge.encoders.network import Encoder
from tagbridge.encoders.subwords import Frame, Pieces
from tagbridge.text.corpus import Corpus
from tagbridge.text.sampling import sample
from tests.tiny_encoder import tiny_encoder


@pytest.fixture(scope="module")
def tiny():
    return tiny_encoder()


TRUSTING = {"encoder.no_trust": -1, "encoder.full_trust": 0}


@given(st.lists(st.lists(st.integers(1, 40), max_size=12), max_size=5), st.integers(1, 30))
def test_every_piece_is_scored_once_and_in_its_own_sentence(sentences, room):
    corpus = Corpus.from_sentences([list(map(str, sentence)) for sentence in sentences])
    pieces = Pieces.of(corpus, [[7] * int(word) for word in corpus.vocabulary])
    numbered = Pieces(np.arange(len(pieces.ids)), pieces.offsets, pieces.counts)
    scored = []
    for batch in numbered.batches(Frame([-1], [-2], -3, room), size=64):
        assert batch.ids[batch.scored].tolist() == batch.places.tolist()
        scored += batch.places.tolist()
        for ids, mask in zip(batch.ids, batch.mask, strict=True):
            opening, *window, closing = ids[mask]
            assert (opening, closing) == (-1, -2)
            assert len(window) <= room
            assert len(set(np.searchsorted(pieces.offsets, window, "right"))) == 1
    assert sorted(scored) == list(range(sum(map(sum, sentences))))


def test_a_larger_sample_starts_with_a_smaller_and_has_no_repeats():
    corpus = Corpus.from_sentences([[str(n % 50), "."] for n in range(200)] + [[]])
    small, large = sample(corpus, 20), sample(corpus, 1000)
    assert (len(small), sorted(large)) == (10, list(range(50)))
    assert small.tolist() == large[:10].tolist()


def test_vectors_are_the_networks_own(tiny):
    import torch
    from transformers import AutoModel, AutoTokenizer

    words = ["The", "xyzzy", "dog", "."]
    split = AutoTokenizer.from_pretrained(tiny)(words, is_split_into_words=True)
    found = AutoModel.from_pretrained(tiny)(
        torch.tensor([split["input_ids"]]), output_hidden_states=True
    )
    middle, owners = found.hidden_states[1][0].detach().numpy(), np.array(split.word_ids())
    wanted = [middle[owners == word].mean(axis=0) for word in range(len(words))]
    corpus = Corpus.from_sentences([words, ["\u200b", "[SEP]", "x" * 90], [], words])
    vectors = read_encoder(tiny).encode(corpus)
    np.testing.assert_allclose(vectors[:4], wanted, atol=0.06)
    np.testing.assert_array_equal(vectors[7:], vectors[:4])
    assert np.isfinite(vectors).all()


def test_unsafe_or_broken_encoders_are_refused(tiny, tmp_path, cli):
    def refusal(damage):
        folder = Path(shutil.copytree(tiny, tmp_path / str(len(list(tmp_path.iterdir())))))
        damage(folder)
        options = ["--tagger", "encoder", "--encoder", folder, "-o", folder / "out"]
        return cli("train", TREEBANK, *options).error

    def configured(**settings):
        config = json.loads(Path(tiny, "config.json").read_text()) | settings
        return lambda folder: (folder / "config.json").write_text(json.dumps(config))

    weights = "model.safetensors"
    assert "no model.safetensors" in refusal(
        lambda f: (f / weights).rename(f / "pytorch_model.bin")
    )
    assert "cannot be loaded" in refusal(lambda f: (f / weights).write_bytes(b"cut short"))
    assert "code of its own" in refusal(configured(model_type="own", auto_map={"AutoModel": "a.B"}))
    assert "no text encoder" in refusal(configured(model_type="gpt2"))
    assert "lacks some weights" in refusal(configured(num_hidden_layers=8))
    assert "tokenis" in refusal(lambda f: (f / "vocab.txt").unlink())


def test_the_size_is_said_before_a_download(tiny, monkeypatch, caplog):
    def snapshot_download(name, dry_run=False, **_):
        if dry_run:
            return [SimpleNamespace(file_size=123_000_000, will_download=w) for w in (True, False)]
        assert caplog.messages == ["Downloading some/encoder: 123 MB, once."]
        return tiny

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    with caplog.at_level(logging.INFO, "tagbridge"):
        assert read_encoder("some/encoder").origin == "some/encoder"


def test_an_encoder_that_does_not_know_the_language_changes_nothing(tiny, toy_model):
    model = tagbridge.induce(TREEBANK, SOURCE, TARGET, encoder=tiny)
    assert model.record["encoder"]["trust"] == 0
    assert "does not know this language" in model.record["messages"][0]
    ours, plain = (each.tagger.state().arrays for each in (model, tagbridge.load(toy_model)))
    np.testing.assert_equal(ours, plain)


def test_an_encoder_that_knows_the_language_is_trusted(tiny, write):
    same = write("same.txt", SOURCE.read_text("utf-8").replace(".", "!"))
    model = tagbridge.induce(TREEBANK, SOURCE, same, encoder=tiny, unchecked=True)
    assert model.record["encoder"]["trust"] > 0.7


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize("texts", [{"source": SOURCE, "target": TARGET}, {}])
@pytest.mark.filterwarnings("ignore:There are no projected tags")
def test_answers_and_tagged_sentences_bind(tiny, write, tmp_path, keep, texts):
    told = {
        "dictionary": write("words.tsv", "word\ttags\nel\tINTJ\n"),
        "gold": write("gold.txt", "Una SYM\ncasa NOUN\n. PUNCT\n\ncome VERB\nuna SYM\n\n" * 4),
    }
    for threads in (1, 3):
        options = {"encoder": tiny, "keep_encoder": keep, "threads": threads, "settings": TRUSTING}
        tagbridge.induce(TREEBANK, text=TARGET, **texts, **told, **options).save(
            tmp_path / str(threads)
        )
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()
    model = tagbridge.load(tmp_path / "1")
    assert model.tagger.name == ("encoder" if keep else "crf")
    assert not keep or model.tagger.crf.tags == model.tags
    tags = dict(model.tag(["El", "niño", "come", "una", "manzana", "."]))
    assert (tags["El"], tags["una"], tags["."]) == ("INTJ", "SYM", "PUNCT")


def test_no_sentence_is_encoded_twice(tiny, monkeypatch):
    read, vectors = [], Encoder.vectors

    def recorded(self, corpus):
        read.extend(map(tuple, corpus.sentences()))
        return vectors(self, corpus)

    monkeypatch.setattr(Encoder, "vectors", recorded)
    tagbridge.induce(
        TREEBANK, SOURCE, TARGET, text=TARGET, encoder=tiny, keep_encoder=True, settings=TRUSTING
    )
    assert read.count(("El", "niño", "come", "una", "manzana", ".")) == 1


def test_text_alone_gives_a_tagger_that_runs_without_pytorch(tiny, cli, tmp_path):
    path, options = tmp_path / "model", ["--treebank", TREEBANK, "--encoder", tiny]
    outcome = cli("induce", *options, "--text", SOURCE, "-o", path, "--report", tmp_path / "r.html")
    assert "no projected tags" in outcome.err
    assert "\tdog\t_\tNOUN" in cli("project", *options, "--text", SOURCE).out
    program = (
        "import sys, tagbridge; print(tagbridge.load(sys.argv[1]).tag(['The', 'dog']));"
        "assert 'torch' not in sys.modules"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, path], text=True)
    assert printed.strip() == "[('The', 'DET'), ('dog', 'NOUN')]"


def test_a_saved_tagger_can_teach_the_encoder(tiny):
    model = tagbridge.induce(
        tagbridge.train(TREEBANK), SOURCE, TARGET, encoder=tiny, settings=TRUSTING
    )
    assert model.tag(["El", "niño", "come", "."])[-1] == (".", "PUNCT")


def test_options_that_do_not_fit(tiny, cli, toy_inputs, toy_model, write, tmp_path):
    out, encoder = ["-o", tmp_path / "out"], ["--encoder", tiny]
    assert "only with --encoder" in cli("induce", *toy_inputs, "--keep-encoder", *out).error
    assert "--method default" in cli("induce", *toy_inputs, *encoder, "--method=agic", *out).error
    assert (
        "--source and --target must" in cli("induce", "--treebank", TREEBANK, *encoder, *out).error
    )
    alone = [*encoder, *out, "--text"]
    assert "not a tagger" in cli("induce", "--treebank", toy_model, *alone, TARGET).error
    assert "no words" in cli("induce", "--treebank", TREEBANK, *alone, write("e.txt", "\n")).error
    assert "--tagger encoder" in cli("train", TREEBANK, "--fine-tune", *out).error
    assert "--aligner encoder" in cli("align", *toy_inputs[2:], *encoder).error


def test_xlm_r_carries_tags_from_english_to_spanish():
    """Downloads 1.1 GB on its first run."""
    model = tagbridge.induce(TREEBANK, text=TARGET, encoder=XLM_R, keep_encoder=True)
    assert tagbridge.evaluate(model, GOLD).accuracy > 80
