"""The default method's second step: each word's votes are weighed against all else that is known.

A hidden Markov model does the weighing. A word's tag has to suit its own votes, the other uses of
its type, the types that are spelt or used alike, and the tags beside it.
"""

import numpy as np

from tagbridge.methods.ballot import Ballot
from tagbridge.runtime.arrays import Floats, Hashes, Ints, chunks, normalized, sum_rows
from tagbridge.runtime.lanes import padded
from tagbridge.runtime.threads import run_all
from tagbridge.taggers import chain
from tagbridge.taggers.attributes import affix_hashes
from tagbridge.taggers.feature_index import KeyTable
from tagbridge.text.word_types import CAPITAL, CASES, LETTERS, WordTypes

ROUNDS = 2
# The chance that even a sure link carries the wrong tag.
NOISE = 0.05
# How many other types an affix needs before it outweighs a shorter one.
AFFIX_PRIOR = 3
WORDS_PER_CHUNK = 1 << 12

_ENDINGS, _BEGINNINGS = (-1, -2, -3, -4), (1, 2, 3, 4, 5)


def consensus(ballot: Ballot, type_factors: Floats) -> Floats:
    """The probability of each tag of each word."""
    types, spellings = ballot.types, _Spellings(ballot.types)
    beliefs = ballot.votes
    for round in range(ROUNDS):
        counts = sum_rows(types.ids, beliefs, len(types))
        prior = normalized(spellings.opinion(counts) * ballot.plausibility) + np.float32(1e-6)
        weighing = (ballot, beliefs, counts + prior, type_factors)
        context = beliefs if round else _weighed(*weighing, None)
        beliefs = _weighed(*weighing, _transitions(context))
    return beliefs


def _weighed(
    ballot: Ballot, beliefs: Floats, counts: Floats, factors: Floats, transitions: Floats | None
) -> Floats:
    """Each word's new belief. Its own old one is taken off its type's `counts`."""
    offsets, tags = ballot.types.corpus.offsets, beliefs.shape[1]
    weighed = np.empty_like(beliefs)

    def weigh(part: tuple[int, int]) -> None:
        bounds = offsets[part[0] : part[1] + 1]
        words = slice(bounds[0], bounds[-1])
        ids, votes, settled = ballot.types.ids[words], ballot.votes[words], ballot.settled[words]
        doubt = (1 - (1 - NOISE) * votes.sum(axis=1, keepdims=True)) / tags
        found = np.maximum(counts[ids] - beliefs[words], 1e-6) * (votes + doubt) * factors[ids]
        found[settled] = votes[settled]
        if transitions is None:
            found = normalized(found)
        else:
            scores = np.zeros((len(ids), transitions.shape[1]), np.float32)
            np.log(found + np.float32(1e-30), out=scores[:, :tags])
            found = chain.marginals(scores, bounds - bounds[0], transitions)[:, :tags]
            found[settled] = votes[settled]
        weighed[words] = found

    run_all(weigh, chunks(offsets, WORDS_PER_CHUNK))
    return weighed


def _transitions(beliefs: Floats) -> Floats:
    """How much likelier two tags are side by side than by chance, as logarithms."""
    tags = beliefs.shape[1]
    pairs = beliefs[:-1].T @ beliefs[1:] + 0.1
    transitions = np.zeros((tags, padded(tags)), np.float32)
    transitions[:, :tags] = np.log(normalized(pairs) / normalized(pairs.sum(axis=0)))
    return transitions


class _Spellings:
    """Groups of types that look alike: by case and frequency, by ending and by beginning."""

    def __init__(self, types: WordTypes) -> None:
        band = np.minimum(np.log(types.uses + 0.1) / 1.5, 7).astype(np.int64)
        self.classes = 1 + (types.case + len(CASES) * (types.kind != LETTERS)) * 8 + band
        affixes = affix_hashes(types.words, _ENDINGS + _BEGINNINGS)
        affixes[types.case == CAPITAL] *= np.uint64(3)
        groups = list(map(_groups, affixes.T))
        self.endings, self.beginnings = groups[: len(_ENDINGS)], groups[len(_ENDINGS) :]

    def opinion(self, counts: Floats) -> Floats:
        """What the other types of its groups say of each type. No type has more than one vote."""
        votes = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

        def refined(prior: Floats, levels: list[Ints], weight: float) -> Floats:
            for group in levels:
                sums = sum_rows(group, votes, int(group.max()) + 1)
                sums[0] = 0
                prior = normalized(np.maximum(sums[group] - votes, 0) + weight * prior)
            return prior

        base = refined(np.full_like(votes, 1 / votes.shape[1]), [self.classes], 1)
        by_ending = refined(base, self.endings, AFFIX_PRIOR)
        return by_ending * refined(base, self.beginnings, AFFIX_PRIOR) / base


def _groups(hashes: Hashes) -> Ints:
    """Zero for a word that is too short to have the affix."""
    return KeyTable(np.ascontiguousarray(hashes)).rows
