"""Which sentences repay the time that an encoder takes to read them."""

import numpy as np

from tagbridge.runtime.arrays import Ints, offsets_of
from tagbridge.text.corpus import Corpus
from tagbridge.text.sampling import distinct
from tagbridge.text.word_types import LETTERS, kinds

WORDS_PER_ROUND = 1000
# A word used n times recurs about n - 0.7 times in as much new text (Good-Turing).
DISCOUNT = 0.7
# What is left to learn of a word after each reading of it.
LEFT = 0.3
# In words: the pieces around a sentence, and a little more against mere headings.
SENTENCE_COST = 4


def informative(corpus: Corpus, words: int, first: Ints) -> Ints:
    """The sentences `first`, then those richest in common words that are not yet read."""
    text = corpus.folded
    worth = np.sqrt(np.maximum(text.counts - DISCOUNT, 0)) * (kinds(text.vocabulary) == LETTERS)
    uses = np.unique(text.sentence_of.astype(np.int64) * len(worth) + text.ids)
    sentences, types = np.divmod(uses, len(worth))
    unread = np.zeros(len(text), np.bool_)
    unread[distinct(corpus)[0]] = True
    unread &= text.lengths > 0
    rounds = [first]
    while True:
        latest = text.ids[text.positions(rounds[-1])]
        words -= len(latest)
        unread[rounds[-1]] = False
        if words <= 0 or not unread.any():
            return np.concatenate(rounds)
        np.multiply.at(worth, latest, LEFT)
        gains = np.bincount(sentences, worth[types], len(text)) / (text.lengths + SENTENCE_COST)
        best = np.flatnonzero(unread)[np.argsort(-gains[unread], kind="stable")]
        rounds.append(best[offsets_of(text.lengths[best])[:-1] < WORDS_PER_ROUND])
