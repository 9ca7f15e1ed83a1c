"""The combiner: what it is trained to do is what it does to the saved tagger."""

from dataclasses import replace

import numpy as np
import pytest

import tagbridge
from tagbridge import Lines, Settings, Tagged
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.projection.combiner.features import Features
from tagbridge.projection.combiner.network import WEIGHTS, Network
from tagbridge.projection.combiner.offsets import corrected, trust_in
from tagbridge.projection.projected import Projected
from tagbridge.taggers import chain
from tagbridge.text.tagset import UPOS
from tests.test_prepared import sentences
from training.examples import examples, gold_of
from training.tasks import lessons


@pytest.fixture(scope="module")
def task():
    return tagbridge.prepare(TREEBANK, SOURCE, TARGET).task()


def test_training_scores_the_tagger_that_is_saved(task):
    from training.scoring import chain_of

    network, gold, projected = Network.load(), gold_of([GOLD]), Projected.of(task)
    tagger = corrected(projected.tagger, Features.of(task, projected, 0), network, 0.7)
    trained = chain.marginals(*chain_of(network, examples(task, {"gold": gold}), "gold", 0.7))
    columns = list(map(UPOS.index, tagger.tags))
    np.testing.assert_allclose(tagger.probabilities(gold.corpus), trained[:, columns], atol=0.02)


def test_the_loss_is_that_of_the_chains_own_marginals():
    import torch

    from training.fitting import marginal_loss

    random = np.random.default_rng(0)
    scores, moves = random.normal(size=(5, 8)).astype("f4"), random.normal(size=(8, 8)).astype("f4")
    labels, joins = np.array([1, 0, 7, 3, 3]), torch.tensor([True, False, True, True])
    tensors = torch.from_numpy(scores)[None], torch.from_numpy(moves)[None], joins[None, :, None]
    found = marginal_loss(*tensors, labels[None], np.ones((1, 5), "f4"))
    wanted = chain.marginals(scores, np.array([0, 2, 5]), moves)[range(5), labels]
    assert float(found) == pytest.approx(-np.log(wanted).mean(), abs=0.01)


def test_it_is_cautious_on_an_unfamiliar_task():
    network, settings = Network.load(), Settings().combiner
    usual, step = network.arrays["language.mean"], 1 / network.arrays["language.scale"]
    assert trust_in(network, usual, settings) == pytest.approx(settings.trust)
    assert trust_in(network, usual + 5 * step, settings) < 0.1


def test_the_weights_are_small_and_each_language_is_credited():
    assert WEIGHTS.stat().st_size < 2_000_000
    languages = {each for lesson in lessons() for each in (lesson.target, *lesson.sources)}
    credits = WEIGHTS.with_name("CREDITS.md").read_text("utf-8")
    assert credits.partition("## Translations")[0].count("\n| ") - 1 == len(languages)
    assert "-NC" not in credits


def test_other_weights_are_checked(write):
    assert tagbridge.induce(TREEBANK, SOURCE, TARGET, combiner=WEIGHTS).record["files"]["combiner"]
    with pytest.raises(tagbridge.InputError, match="holds no weights"):
        tagbridge.induce(TREEBANK, SOURCE, TARGET, combiner=write("w", "nothing"))


@pytest.mark.filterwarnings("ignore:.*not UPOS")
@pytest.mark.parametrize("renamed", [UPOS, ["ADJ"]])
def test_other_tag_sets_work(renamed):
    def retagged(path):
        pairs = sentences(path)
        return Tagged([[(w, f"{t}1" if t in renamed else t) for w, t in each] for each in pairs])

    model = tagbridge.induce(retagged(TREEBANK), SOURCE, TARGET)
    assert tagbridge.evaluate(model, retagged(GOLD)).accuracy > 90


@pytest.mark.parametrize("saved", [False, True])
def test_what_the_translations_lack_takes_the_sources_tags(saved):
    signs = {
        "NUM": "7 25 400 1998 3.5 12",
        "SYM": "% $ +",
        "X": "a@b.org www.b.org ana@example.com",
    }
    more = [
        [("The", "DET"), ("dog", "NOUN"), ("sees", "VERB"), (word, tag), (".", "PUNCT")]
        for tag, words in signs.items()
        for word in words.split() * 4
    ]
    treebank = Tagged(sentences(TREEBANK) + more)
    model = tagbridge.induce(tagbridge.train(treebank) if saved else treebank, SOURCE, TARGET)
    tagged = dict(
        model.tag(
            ["El", "perro", "come", "38", "manzanas", ",", "2020", "%", "de", "juan@casa.es", "»"]
        )
    )
    found = [tagged[word] for word in ("38", "2020", "%", "juan@casa.es", "»")]
    assert found == ["NUM", "NUM", "SYM", "X", "PUNCT"]


@pytest.mark.filterwarnings("ignore::tagbridge.errors.InputWarning")
def test_the_estimate_speaks_of_the_text_that_is_given(data):
    inputs = data / "treebanks/eng.dev.conllu.gz", data / "bible/eng.tsv.gz"
    news = Lines(gold_of([data / "masakhapos/swh.dev.txt.gz"]).corpus.sentences())
    prepared = tagbridge.prepare(*inputs, data / "bible/nt/swh.tsv.gz", text=news)
    known = set(prepared.target.corpus.folded.words())
    share = np.mean([word in known for word in prepared.text.corpus.folded.words()])
    quality = prepared.fit().record["quality"]
    assert quality["coverage"] == pytest.approx(share, abs=0.001)
    assert "on your text" in quality["summary"]
    assert "--text" not in quality["next_step"]
    model = replace(prepared, text=None, texts=[]).fit()
    assert "lower than text like the translations" in model.record["quality"]["summary"]
    assert [tag for _, tag in model.tag(["Watu", "25", "%", "mwaka", "1998"])][1:] == [
        *("NUM", "SYM", "NOUN", "NUM")
    ]
