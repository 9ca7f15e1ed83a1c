"""The votes of Agić et al., and the second round."""

import numpy as np
import pytest

import tagbridge
from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.methods.agic import majority
from tagbridge.methods.contract import Task
from tagbridge.pipeline.inputs import Inputs
from tagbridge.pipeline.preparation import prepare
from tagbridge.projection.task import Source
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.tagset import UNTAGGED


def test_majority():
    text = Corpus.from_sentences([["a", "b", "c", "d"]])

    def voter(labels, chances):
        words, chances = np.arange(4), np.array(chances, np.float32)
        links = Links(Bitext(text, text), words, words, chances, chances)
        return Source("", links, words, ("N", "V"), np.eye(2)[labels], np.array(labels), [""])

    voters = [
        voter([0, 0, 0, 0], [1, 0.6, 0.9, 0.1]),
        voter([1, 1, 1, 1], [0.51, 0.9, 0.6, 0.1]),
        voter([1, 0, 1, 1], [0.51, 0.1, 0.1, 0.1]),
    ]
    assert majority(Task(text, voters)).tolist() == [1, 1, 0, UNTAGGED]


@pytest.fixture
def relays(write):
    """The target text in two ciphers, which stand for languages with no treebank."""
    text = TARGET.read_text("utf-8")
    return [write(f"{k}.txt", text.translate(str.maketrans("aeio", k))) for k in ("eioa", "ioae")]


def test_relays_are_tagged_and_then_vote(relays):
    prepared = prepare(Inputs(TREEBANK, SOURCE, TARGET, relay=relays, method="agic"))
    first, *others = prepared.sources
    assert first.treebank is not None
    for relay, source in zip(relays, others, strict=True):
        alone = tagbridge.induce(TREEBANK, SOURCE, relay, method="agic").tagger
        text = source.bitext.source
        assert np.array_equal(source.tagger.probabilities(text), alone.probabilities(text))
    relayed, direct = (majority(Task(prepared.target.corpus, each)) for each in (others, [first]))
    assert (relayed == direct).mean() > 0.9


def test_more_relays_train_no_more_source_taggers(relays, monkeypatch):
    fit, english = CrfTagger.fit, []

    def counted(evidence, *arguments, **options):
        english.append("dog" in evidence.corpus.vocabulary)
        return fit(evidence, *arguments, **options)

    monkeypatch.setattr(CrfTagger, "fit", counted)
    counts = []
    for chosen in (relays[:1], relays):
        english.clear()
        tagbridge.induce(TREEBANK, SOURCE, TARGET, relay=chosen, method="agic")
        counts.append(sum(english))
    assert counts[0] == counts[1] > 0


def test_a_file_named_twice_counts_once(cli, toy_inputs, relays, tmp_path):
    twice = ["--relay", relays[0], "--relay", relays[0], "--relay", relays[1], *toy_inputs * 2]
    assert cli("induce", *twice, "--method", "agic", "-o", tmp_path / "m").status == 0
    assert len(tagbridge.load(tmp_path / "m").record["files"]["treebanks"]) == 3
    assert tagbridge.evaluate(tmp_path / "m", GOLD).accuracy > 55


def test_refusals(cli, toy_inputs, relays, tmp_path):
    command = ["induce", *toy_inputs, "-o", tmp_path / "m", "--relay"]
    assert "also a --source or --target" in cli(*command, TARGET).error
    assert "one --target" in cli(*command, relays[0], "--target", relays[1]).error
    assert "missing.txt" in cli(*command, tmp_path / "missing.txt").error
    assert "not with --parallel" in cli(*command, relays[0], "--parallel", relays[1]).error


def test_a_relay_may_be_a_folder_of_books(relays, tmp_path):
    def bible(text):
        folder = tmp_path / f"{text.stem}-bible"
        folder.mkdir()
        lines = text.read_text("utf-8").splitlines()
        verses = "".join(f"\\v {number} {line}\n" for number, line in enumerate(lines, 1))
        (folder / "luk.usfm").write_text(f"\\id LUK\n\\c 1\n\\p\n{verses}", "utf-8")
        return folder

    source, target, relay = map(bible, (SOURCE, TARGET, relays[0]))
    model = tagbridge.induce(TREEBANK, source, target, relay=relay, method="agic")
    assert len(model.record["files"]["treebanks"]) == 2
    assert tagbridge.evaluate(model, GOLD).accuracy > 55
