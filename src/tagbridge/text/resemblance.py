"""How much a text looks like a known language, by the words that it uses."""

import numpy as np

from tagbridge.runtime.arrays import Flags, Floats
from tagbridge.text.corpus import Corpus, intern
from tagbridge.text.normalize import has_letter


def _word_shares(corpus: Corpus) -> Floats:
    uses = corpus.counts * np.array([has_letter(word) for word in corpus.vocabulary], np.bool_)
    shares: Floats = uses / max(uses.sum(), 1)
    return shares


def shared_usage(known: Corpus, text: Corpus) -> float:
    """The overlap of two texts' word frequencies, from zero to one."""
    known, text = known.folded, text.folded
    numbers, words = intern([*known.vocabulary, *text.vocabulary])
    usual = np.pad(_word_shares(known), (0, len(words) - len(known.vocabulary)))
    return float(np.minimum(usual[numbers[len(known.vocabulary) :]], _word_shares(text)).sum())


def share_known(is_known: Flags, text: Corpus) -> float:
    """The share of a text's words with letters that are flagged."""
    has_letters = (_word_shares(text) > 0)[text.ids]
    return float((is_known & has_letters).sum() / max(has_letters.sum(), 1))
