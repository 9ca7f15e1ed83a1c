"""Model 3 against exhaustive search, the textbook formula and sil-thot."""

from itertools import combinations, product
from math import comb, factorial

import numpy as np
import pytest

from tagbridge.aligners import ibm3_kernels as kernels
from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.model3 import Model3
from tagbridge.aligners.symmetrize import forward
from tagbridge.text.corpus import Corpus

INSERTION = np.array([0.8, 0.2])


class Pair:
    """A tiny sentence pair with random parameters. The last row is the empty word."""

    def __init__(self, seed):
        random = np.random.default_rng(seed)
        self.rows, self.columns = random.integers(2, 4), random.integers(2, 6)
        self.weights = random.random((self.rows + 1, self.columns)) ** 6 + 1e-4
        self.fertility = random.dirichlet(8 * 0.5 ** abs(np.arange(10) - 1) + 1, self.rows)
        self.growth = kernels.growth_of(
            np.arange(self.rows), self.columns, self.fertility, INSERTION
        )

    def probability(self, alignment):
        *fertilities, spurious = np.bincount(alignment, minlength=self.rows + 1).tolist()
        m = int(self.columns)
        chance = comb(m - spurious, spurious) * 0.8 ** (m - 2 * spurious) * 0.2**spurious
        chance *= factorial(spurious) / m**spurious
        for row, count in enumerate(fertilities):
            chance *= factorial(count) * self.fertility[row, count]
        return chance * self.weights[list(alignment), np.arange(m)].prod()

    def all_alignments(self):
        return list(product(range(self.rows + 1), repeat=self.columns))

    def neighbours(self, alignment):
        found = {tuple(alignment)}
        for j, i in product(range(self.columns), range(self.rows + 1)):
            found.add((*alignment[:j], i, *alignment[j + 1 :]))
        for j, k in combinations(range(self.columns), 2):
            swapped = list(alignment)
            swapped[j], swapped[k] = swapped[k], swapped[j]
            found.add(tuple(swapped))
        return found

    def peak(self):
        alignment = self.weights.argmax(axis=0)
        kernels.climb(self.weights, self.growth, alignment)
        return alignment


def test_climbing_ends_on_a_peak_and_nearly_always_the_highest():
    highest = moved = 0
    for pair in map(Pair, range(200)):
        peak = pair.peak()
        height = pair.probability(peak) * (1 + 1e-6)
        assert height >= max(map(pair.probability, pair.neighbours(peak)))
        highest += height >= max(map(pair.probability, pair.all_alignments()))
        moved += (peak != pair.weights.argmax(axis=0)).any()
    assert moved > 100
    assert highest >= 180


@pytest.mark.parametrize("seed", range(20))
def test_posteriors_sum_over_the_neighbourhood(seed):
    pair = Pair(seed)
    peak = pair.peak()
    cells, shifts = np.zeros(pair.weights.shape), np.zeros((pair.rows + 1, 3))
    rows = np.arange(pair.rows + 1)
    for other in pair.neighbours(peak):
        cells[list(other), np.arange(pair.columns)] += pair.probability(other)
        change = np.bincount(other, minlength=len(rows)) - np.bincount(peak, minlength=len(rows))
        shifts[rows, change + 1] += pair.probability(other)
    found = kernels.neighbourhood(pair.weights, pair.growth, peak)
    np.testing.assert_allclose(found[0], cells / cells[:, 0].sum(), atol=1e-5)
    np.testing.assert_allclose(found[1], shifts / cells[:, 0].sum(), atol=1e-5)


def bitext_of(pairs):
    return Bitext(
        *(Corpus.from_sentences(map(str.split, side)) for side in zip(*pairs, strict=True))
    )


def test_a_word_learns_its_fertility():
    things = [(f"e{k}", f"f{k}") for k in range(12)]
    pairs = [(f"{a} {b}", f"{x} {y}") for (a, x), (b, y) in product(things, things) if a != b]
    pairs += [(f"{a} potato", f"{x} pomme terre") for a, x in things] * 4
    model = Model3.fit(bitext_of(pairs))
    likeliest = dict(zip(model.source_words, model.counts.fertility.argmax(axis=1), strict=True))
    assert (likeliest["potato"], likeliest["e3"]) == (2, 1)
    links = model.align(bitext_of([("e1 potato", "f1 pomme terre")])).links
    links = links.keep(forward(links))
    assert (links.source.tolist(), links.target.tolist()) == ([0, 1, 1], [0, 1, 2])


def test_pairs_that_the_model_cannot_explain_score_lowest():
    pairs = [("a b", "x y"), ("a", "x"), ("b", "y")] * 5 + [("a", "z " * 60), ("", "x"), ("a", "")]
    bitext = bitext_of(pairs)
    links, scores = Model3.fit(bitext).align(bitext)
    assert np.isfinite(links.forward).all()
    assert scores[:15].min() > scores[15] > scores[16] == scores[17] == -np.inf


@pytest.mark.usefixtures("data")
def test_error_rate_is_no_worse_than_sil_thots():
    pytest.importorskip("thot")
    from benchmarks.model3 import ours, read_task, theirs

    source, target, gold = read_task("spa", "dev")
    task = source[:1000], target[:1000], gold
    assert ours(*task).error_rate < theirs(*task).error_rate < 60
