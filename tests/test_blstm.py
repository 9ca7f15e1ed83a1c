"""The BLSTM's forward pass, batches, validation and early stopping."""

import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
import torch

import tagbridge
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.taggers import blstm, blstm_training
from tagbridge.taggers.blstm import BlstmTagger
from tagbridge.taggers.blstm_batches import batches, hold_out, pieces
from tagbridge.taggers.blstm_network import Inputs, Settings, Weights, tag_scores
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.tagset import UNTAGGED

SMALL = Settings(width=16, hidden=12, rate=0.01, checkpoint_batches=40)


def labelled(sentences, labels):
    return Evidence.from_labels(Corpus.from_sentences(sentences), ("A", "B"), np.array(labels))


def test_the_forward_pass_is_pytorchs():
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    lstm, output = torch.nn.LSTM(5, 4, bidirectional=True), torch.nn.Linear(8, 3)
    parts = [each.detach().numpy() for each in lstm.parameters()]
    from_input, from_hidden, bias, other_bias = (np.stack(parts[k::4]) for k in range(4))
    embeddings, fixed = random.normal(size=(2, 6, 5)).astype(np.float32)
    last = (each.detach().numpy() for each in output.parameters())
    weights = Weights(embeddings, from_input, from_hidden, bias + other_bias, *last)
    rows, ids = random.integers(0, 6, (6, 2)), random.integers(0, 6, 13)
    offsets = np.array([0, 3, 3, 4, 11, 13])
    given = torch.from_numpy((embeddings[rows].sum(axis=1) + fixed)[ids])
    expected = [output(lstm(each)[0]) for each in given.split([3, 1, 7, 2])]
    found = tag_scores(weights, Inputs(rows, fixed), ids, offsets)
    np.testing.assert_allclose(found, torch.cat(expected).detach(), atol=1e-5)


@pytest.mark.parametrize("way", [1, -1])
def test_a_tag_can_follow_from_a_distant_word_on_either_side(way):
    """Only the last word has evidence, so the rest serve just as context."""
    random = np.random.default_rng(0)
    sentences, labels = [], []
    for number in range(600):
        between = [f"w{each}" for each in random.integers(0, 9, random.integers(1, 5))]
        sentences.append([("yes", "no")[number % 2], *between, "so"][::way])
        labels += [*[UNTAGGED] * (len(between) + 1), number % 2][::way]
    tagger = BlstmTagger.fit(labelled(sentences, labels), 0, settings=SMALL)
    for label, cue in enumerate(["yes", "no"]):
        found = tagger.predict(Corpus.from_sentences([[cue, "w1", "w1", "w7", "so"][::way]]))
        assert found[::way][-1] == label


def test_training_stops_when_checkpoints_stop_gaining_and_keeps_the_best(monkeypatch):
    accuracies, checkpoints = [0.5, 0.4, 0.9, 0.8, 0.7, 1.0], []

    def accuracy(_, weights):
        checkpoints.append(weights)
        return accuracies[len(checkpoints) - 1]

    monkeypatch.setattr(blstm_training._Validation, "accuracy", accuracy)
    tagger = BlstmTagger.fit(labelled([["a", "b"]], [0, 1]), 0, settings=SMALL)
    assert len(checkpoints) == 5
    assert tagger.weights.output is checkpoints[2].output


def test_a_fifth_is_held_out_and_copies_stay_on_one_side():
    evidence = labelled([[f"w{number % 50}"] for number in range(151)], [0] * 150 + [UNTAGGED])
    training, held = hold_out(evidence, Settings(), np.random.default_rng(0))
    assert sorted([*training, *held]) == list(range(150))
    assert len(held) == 30
    assert not set(training % 50) & set(held % 50)


def test_long_sentences_are_cut_and_no_word_is_lost():
    starts, lengths = pieces(np.array([0, 250, 253, 353]), np.array([0, 2]), 100)
    assert starts.tolist() == [0, 100, 200, 253]
    assert lengths.tolist() == [100, 100, 50, 100]


def test_an_epoch_holds_each_sentence_once_beside_others_of_its_length():
    random = np.random.default_rng(0)
    lengths = random.integers(1, 100, 3200)
    epoch = list(islice(batches(lengths, 32, random), 100))
    assert sorted(np.concatenate(epoch)) == list(range(3200))
    assert sum(32 * lengths[batch].max() for batch in epoch) < 1.1 * lengths.sum()


def test_without_pytorch_training_says_what_to_install(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(blstm, "find_spec", lambda _: None)
    inputs = ["--treebank", TREEBANK, "--source", SOURCE, "--target", TARGET]
    for command in (["train", TREEBANK, "--tagger", "blstm"], ["induce", *inputs, "--method=huck"]):
        assert "pip install 'tagbridge[neural]'" in cli(*command, "-o", tmp_path / "m").error


def test_tagging_needs_no_pytorch(tmp_path):
    tagbridge.train(TREEBANK, tagger="blstm", text=SOURCE).save(tmp_path / "m")
    script = (
        "import sys; sys.modules['torch'] = None; import tagbridge; "
        "print(tagbridge.load(sys.argv[1]).tag(['The', 'dog']))"
    )
    found = subprocess.check_output([sys.executable, "-c", script, tmp_path / "m"], text=True)
    assert found.strip() == "[('The', 'DET'), ('dog', 'NOUN')]"
