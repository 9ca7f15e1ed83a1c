"""An unsupervised HMM with log-linear emissions (Berg-Kirkpatrick et al. 2010).

It learns from untagged text. All that it takes from evidence is which tags each type may have.
"""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Flags, Floats, Hashes, Ints, find_sorted, offsets_of, sum_rows
from tagbridge.runtime.jit import kernel
from tagbridge.runtime.lbfgs import dot, minimize
from tagbridge.runtime.progress import track
from tagbridge.taggers.attributes import affix_hashes, shape_hashes, word_hashes
from tagbridge.taggers.markov import RULED_OUT, MarkovTagger, keyed, numbered
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence

STEPS = 30
# The weight of the squared weights in the objective.
PENALTY = 1.0


@dataclass(frozen=True, eq=False)
class FeatureHmmTagger(MarkovTagger):
    """`weights[k]` belongs to the feature `keys[k]`, and `forbidden[k]` to it if it is a word."""

    name: ClassVar[str] = "feature-hmm"

    keys: Hashes
    weights: Floats
    log_totals: Floats
    forbidden: Flags

    @classmethod
    def fit(cls, evidence: Evidence, seed: int) -> Self:
        text = evidence.corpus.canonical
        allowed = sum_rows(text.ids, evidence.tag_weights, len(text.vocabulary)) > 0
        keys, rows = numbered(_attributes(text.vocabulary))
        likelihood = Likelihood(text, allowed, _incidence(rows, len(keys)))
        curvature = likelihood.curvature()
        steps = track("Training a tagger", range(STEPS))
        point = minimize(likelihood, np.zeros_like(curvature), curvature, steps)
        weights, moves = likelihood.split(point)
        listed = sum_rows(rows[:, 0], allowed.astype(np.float32), len(keys)) > 0
        forbidden = ~listed & listed.any(axis=1, keepdims=True)
        log_totals = _softmax(likelihood.features @ weights)[1]
        transitions = moves - _softmax(moves.T.copy())[1][:, None]
        return cls(
            evidence.tags, transitions, keys, weights.astype(np.float16), log_totals, forbidden
        )

    def emissions(self, words: list[str]) -> Floats:
        rows = find_sorted(self.keys[1:], _attributes(words))
        scores = self.weights[rows].sum(axis=1, dtype=np.float32) - self.log_totals
        return np.where(self.forbidden[rows[:, 0]], RULED_OUT, scores)

    @staticmethod
    def check(state: State, keys: int, tags: int) -> None:
        state.array("weights", np.floating, [keys, tags])
        state.array("log_totals", np.floating, [tags])
        state.array("forbidden", np.bool_, [keys, tags])


class Likelihood:
    """The penalised negative log probability of a text, summed over the tags that are allowed.

    Emissions are normalised over all types, allowed or not. The features thus learn what the
    dictionary knows, and can say it of words outside the dictionary.
    """

    def __init__(self, text: Corpus, allowed: Flags, features: csr_array) -> None:
        self.text, self.allowed, self.features = text, allowed, features
        self.choices = offsets_of(allowed.sum(axis=1)), np.nonzero(allowed)[1].copy()

    def split(self, point: Floats) -> tuple[Floats, Floats]:
        """The weights of the emissions, and those of the transitions."""
        tags = self.allowed.shape[1]
        weights, moves = np.split(point, [self.features.shape[1] * tags])
        return weights.reshape(-1, tags), moves.reshape(tags + 1, tags + 1)

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        weights, moves = self.split(point)
        emissions = _softmax(self.features @ weights)[0]
        transitions = _softmax(moves.T.copy())[0].T.copy()
        log_probability, emitted, moved = self._expect(emissions, transitions)
        surplus = emissions * emitted.sum(axis=0, dtype=np.float64).astype(np.float32) - emitted
        gradient = self._joined(surplus, transitions * moved.sum(axis=1, keepdims=True) - moved)
        return PENALTY * dot(point, point) - log_probability, gradient + 2 * PENALTY * point

    def curvature(self) -> Floats:
        """A weight bends the objective about as much as its feature is used."""
        tags = self.allowed.shape[1]
        even = np.ones(self.allowed.shape, np.float32), np.ones((tags + 1, tags + 1), np.float32)
        _, emitted, moved = self._expect(*even)
        emitted += emitted.mean(axis=0)
        return self._joined(emitted, moved + moved.mean(axis=1, keepdims=True)) + 2 * PENALTY

    def _expect(self, emissions: Floats, transitions: Floats) -> tuple[float, Floats, Floats]:
        return _expect(self.text.ids, self.text.offsets, *self.choices, emissions, transitions)

    def _joined(self, by_type: Floats, moves: Floats) -> Floats:
        return np.concatenate(
            [(self.features.T @ by_type).ravel(), moves.ravel()], dtype=np.float32
        )


def _attributes(words: list[str]) -> Hashes:
    """In lower case the word and three suffixes; then the word as written, and its shape."""
    lower = affix_hashes(list(map(str.lower, words)), (0, -1, -2, -3))
    return keyed(np.column_stack([lower, word_hashes(words), shape_hashes(words)]))


def _incidence(rows: Ints, feature_count: int) -> csr_array:
    present = (rows > 0).astype(np.float32).ravel()
    starts = np.arange(len(rows) + 1) * rows.shape[1]
    return csr_array((present, rows.ravel(), starts), (len(rows), feature_count))


def _softmax(scores: Floats) -> tuple[Floats, Floats]:
    """Each column as a distribution, and the log of what it was divided by."""
    highest = scores.max(axis=0)
    powers = np.exp(np.maximum(scores - highest, -60))
    totals = powers.sum(axis=0, dtype=np.float64).astype(np.float32)
    return powers / totals, highest + np.log(totals)


@kernel
def _expect(
    ids: Ints, offsets: Ints, first_choice: Ints, choices: Ints, emissions: Floats, moves: Floats
) -> tuple[float, Floats, Floats]:
    """Forward-backward over the allowed tags only, of which most words have one or two.

    Gives the text's log probability, and the expected counts of emissions and of transitions.
    """
    edge = emissions.shape[1]
    emitted, moved = np.zeros(emissions.shape), np.zeros(moves.shape)
    longest = np.diff(offsets).max()
    alpha, scales = np.empty((longest, edge)), np.empty(longest)
    beta, earlier = np.empty(edge), np.empty(edge)
    log_probability = 0.0
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        if length == 0:
            continue
        low = high = 0
        for k in range(length):
            word, mass = ids[start + k], 0.0
            for choice in range(first_choice[word], first_choice[word + 1]):
                tag = choices[choice]
                arriving = 0.0 if k else np.float64(moves[edge, tag])
                for other in range(low, high):
                    arriving += alpha[k - 1, choices[other]] * moves[choices[other], tag]
                alpha[k, tag] = arriving * emissions[word, tag]
                mass += alpha[k, tag]
            low, high, scales[k] = first_choice[word], first_choice[word + 1], 1 / mass
            for choice in range(low, high):
                alpha[k, choices[choice]] *= scales[k]
            log_probability += np.log(mass)
        mass = 0.0
        for tag in choices[low:high]:
            mass += alpha[length - 1, tag] * moves[tag, edge]
        log_probability += np.log(mass)
        for tag in choices[low:high]:
            beta[tag] = moves[tag, edge] / mass
            moved[tag, edge] += alpha[length - 1, tag] * beta[tag]
        for k in range(length - 1, -1, -1):
            word = ids[start + k]
            low = first_choice[ids[start + k - 1]] if k else 0
            high = first_choice[ids[start + k - 1] + 1] if k else 0
            for other in range(low, high):
                earlier[choices[other]] = 0
            for choice in range(first_choice[word], first_choice[word + 1]):
                tag = choices[choice]
                emitted[word, tag] += alpha[k, tag] * beta[tag]
                if k == 0:
                    moved[edge, tag] += alpha[k, tag] * beta[tag]
                ahead = beta[tag] * emissions[word, tag] * scales[k]
                for other in range(low, high):
                    before = choices[other]
                    earlier[before] += moves[before, tag] * ahead
                    moved[before, tag] += alpha[k - 1, before] * moves[before, tag] * ahead
            beta, earlier = earlier, beta
    return log_probability, emitted.astype(np.float32), moved
