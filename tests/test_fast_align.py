"""fast_align, against its equations written out, and the tags copied across its links."""

from collections import defaultdict
from statistics import mean

import numpy as np
import pytest
from scipy.special import digamma

import tagbridge
from benchmarks import alignment
from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.fast_align import FastAligner, forward_links
from tagbridge.aligners.links import Links
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.projection.direct import copy_tags
from tagbridge.text.corpus import Corpus
from tagbridge.text.tagset import UNTAGGED


def random_pairs(seed):
    """Noisy word-for-word translations, partly out of order."""
    random = np.random.default_rng(seed)
    pairs = []
    for _ in range(30):
        words = random.integers(0, 9, random.integers(1, 7))
        moved = words[np.argsort(np.arange(len(words)) + random.normal(0, 1, len(words)))]
        noise = random.integers(0, 12, random.integers(0, 3))
        pairs.append(([f"s{w}" for w in words], [f"t{w}" for w in [*moved, *noise]]))
    return pairs


def bitext_of(pairs):
    return Bitext(*(Corpus.from_sentences(side) for side in zip(*pairs, strict=True)))


def distances(given, made):
    return abs(
        np.arange(1, len(given) + 1)[:, None] / len(given) - np.linspace(0, 1, len(made) + 1)[1:]
    )


def prior(given, made, tension):
    weights = np.exp(-tension * distances(given, made))
    return weights / weights.sum(axis=0)


def posterior(given, made, table, tension):
    """A row for each given word and a last one for none; a column for each made word."""
    chances = np.array([[table.get((g, m), 1e-9) for m in made] for g in [*given, None]])
    scores = chances * np.vstack([0.92 * prior(given, made, tension), np.full(len(made), 0.08)])
    return scores / scores.sum(axis=0)


def reference(pairs):
    table, tension, words = {}, 4.0, sum(len(made) for _, made in pairs)
    for number in range(4):
        counts, totals, seen = defaultdict(float), defaultdict(float), 0
        for given, made in pairs:
            found = posterior(given, made, table, tension)
            seen += (found[:-1] * distances(given, made)).sum()
            for (i, j), chance in np.ndenumerate(found):
                counts[[*given, None][i], made[j]] += chance
        for _ in range(8 if number else 0):
            expected = sum((prior(*pair, tension) * distances(*pair)).sum() for pair in pairs)
            tension = np.clip(tension + 20 * (expected - seen) / words, 0.1, 14)
        for (word, _), count in counts.items():
            totals[word] += count + 0.01
        table = {
            pair: max(np.exp(digamma(count + 0.01) - digamma(totals[pair[0]])), 1e-9)
            for pair, count in counts.items()
        }
    return [posterior(*pair, table, tension)[:-1] for pair in pairs]


@pytest.mark.parametrize("seed", range(3))
def test_posteriors_follow_the_equations(seed):
    pairs = random_pairs(seed)
    bitext = bitext_of(pairs)
    links = FastAligner.fit(bitext).align(bitext)
    forward = np.concatenate([each.ravel() for each in reference(pairs)])
    reverse = np.concatenate([each.T.ravel() for each in reference([p[::-1] for p in pairs])])
    kept = forward + reverse > 0.01
    np.testing.assert_allclose(links.forward, forward[kept], atol=1e-4)
    np.testing.assert_allclose(links.reverse, reverse[kept], atol=1e-4)
    np.testing.assert_allclose(forward_links(bitext).forward, forward[forward > 0.01], atol=1e-4)


def test_each_target_word_takes_the_tag_of_its_likeliest_source_word_or_none():
    bitext = bitext_of([(["a", "b"], ["x", "y", "z"])])
    source, target = np.array([[0, 0, 0, 1, 1], [0, 1, 2, 0, 1]], np.int32)
    forward = np.array([0.3, 0.9, 0.2, 0.6, 0.1], np.float32)
    links = Links(bitext, source, target, forward, np.zeros_like(forward))
    assert copy_tags(links, np.array([5, 7])).tolist() == [7, 5, UNTAGGED]


def test_copied_tags_can_train_another_kind_of_tagger():
    model = tagbridge.induce(TREEBANK, SOURCE, TARGET, method="huck", tagger="crf")
    assert model.tagger.name == "crf"
    assert tagbridge.evaluate(model, GOLD).accuracy > 70


@pytest.mark.usefixtures("data")
@pytest.mark.filterwarnings("ignore::tagbridge.errors.InputWarning")
def test_error_rate_is_close_to_the_originals():
    rates = [
        alignment.error_rate(each, "test", aligner="fast-align") for each in alignment.LANGUAGES
    ]
    assert mean(rates) == pytest.approx(30.0, abs=1.5)
