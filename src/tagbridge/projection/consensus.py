"""Each word's votes are weighed against all else that is known.

A hidden Markov model does the weighing. A word's tag has to suit its own votes, the other uses of
its type, the types that are spelt or used alike, and the tags beside it.
"""

import numpy as np

from tagbridge.projection.votes import Votes
from tagbridge.runtime.arrays import Floats, Hashes, Ints, chunks, normalized, sum_rows
from tagbridge.runtime.simd import padded
from tagbridge.runtime.threads import run_all
from tagbridge.settings.projection import ConsensusSettings
from tagbridge.taggers import chain
from tagbridge.taggers.attributes import affix_hashes
from tagbridge.taggers.feature_index import KeyTable
from tagbridge.text.word_types import CAPITAL, CASES, LETTERS, WordTypes

WORDS_PER_CHUNK = 1 << 12

_ENDINGS, _BEGINNINGS = (-1, -2, -3, -4), (1, 2, 3, 4, 5)


def consensus(votes: Votes, type_factors: Floats, settings: ConsensusSettings) -> Floats:
    """The probability of each tag of each word."""
    types, spellings = votes.types, Spellings(votes.types)
    posteriors = votes.weights
    for round in range(settings.rounds):
        counts = sum_rows(types.ids, posteriors, len(types))
        by_spelling = spellings.prior(counts, settings.affix_prior)
        prior = normalized(by_spelling * votes.plausibility) + np.float32(1e-6)
        weighing = (votes, posteriors, counts + prior, type_factors, settings.noise)
        context = posteriors if round else _weighed(*weighing, None)
        posteriors = _weighed(*weighing, _transitions(context))
    return posteriors if settings.rounds else normalized(posteriors + np.float32(0.01))


def _weighed(
    votes: Votes,
    posteriors: Floats,
    counts: Floats,
    factors: Floats,
    noise: float,
    transitions: Floats | None,
) -> Floats:
    """Each word's new posterior. Its own old one is taken off its type's `counts`."""
    offsets, tags = votes.types.corpus.offsets, posteriors.shape[1]
    weighed = np.empty_like(posteriors)

    def weigh(part: tuple[int, int]) -> None:
        bounds = offsets[part[0] : part[1] + 1]
        words = slice(bounds[0], bounds[-1])
        ids, own, settled = votes.types.ids[words], votes.weights[words], votes.settled[words]
        doubt = (1 - (1 - noise) * own.sum(axis=1, keepdims=True)) / tags
        found = np.maximum(counts[ids] - posteriors[words], 1e-6) * (own + doubt) * factors[ids]
        found[settled] = own[settled]
        if transitions is None:
            found = normalized(found)
        else:
            scores = np.zeros((len(ids), transitions.shape[1]), np.float32)
            np.log(found + np.float32(1e-30), out=scores[:, :tags])
            found = chain.marginals(scores, bounds - bounds[0], transitions)[:, :tags]
            found[settled] = own[settled]
        weighed[words] = found

    run_all(weigh, chunks(offsets, WORDS_PER_CHUNK))
    return weighed


def _transitions(posteriors: Floats) -> Floats:
    """How much likelier two tags are side by side than by chance, as logarithms."""
    tags = posteriors.shape[1]
    pairs = posteriors[:-1].T @ posteriors[1:] + 0.1
    transitions = np.zeros((tags, padded(tags)), np.float32)
    transitions[:, :tags] = np.log(normalized(pairs) / normalized(pairs.sum(axis=0)))
    return transitions


class Spellings:
    """Groups of types that look alike: by case and frequency, by ending and by beginning."""

    def __init__(self, types: WordTypes) -> None:
        band = np.minimum(np.log(types.uses + 0.1) / 1.5, 7).astype(np.int64)
        self.classes = 1 + (types.case + len(CASES) * (types.kind != LETTERS)) * 8 + band
        affixes = affix_hashes(types.words, _ENDINGS + _BEGINNINGS)
        affixes[types.case == CAPITAL] *= np.uint64(3)
        groups = list(map(_groups, affixes.T))
        self.endings, self.beginnings = groups[: len(_ENDINGS)], groups[len(_ENDINGS) :]

    def prior(self, counts: Floats, affix_prior: float) -> Floats:
        """What the other types of its groups say of each type. No type has more than one vote."""
        votes = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

        def refined(prior: Floats, levels: list[Ints], weight: float) -> Floats:
            for group in levels:
                sums = sum_rows(group, votes, int(group.max()) + 1)
                sums[0] = 0
                prior = normalized(np.maximum(sums[group] - votes, 0) + weight * prior)
            return prior

        base = refined(np.full_like(votes, 1 / votes.shape[1]), [self.classes], 1)
        by_ending = refined(base, self.endings, affix_prior)
        return by_ending * refined(base, self.beginnings, affix_prior) / base


def _groups(hashes: Hashes) -> Ints:
    """Zero for a word that is too short to have the affix."""
    return KeyTable(np.ascontiguousarray(hashes)).rows
