"""Tag a text of which some words have their tags already."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.taggers import chain
from tagbridge.taggers.contract import Tagger
from tagbridge.taggers.crf import CrfTagger
from tagbridge.taggers.ensemble import EnsembleTagger
from tagbridge.taggers.markov import RULED_OUT, MarkovTagger
from tagbridge.taggers.stemmed import StemmedTagger
from tagbridge.text.corpus import Corpus

# A given tag must win even between two transitions that a Markov tagger has ruled out.
_NOT_THE_GIVEN_TAG = 4 * RULED_OUT


def guided(tagger: Tagger, corpus: Corpus, given: Ints) -> tuple[Ints, Floats]:
    """The best tags that agree with `given`, which is negative for an open word, and the marginals.

    Where a tagger decides each word alone, the given tags cannot change their neighbours'.
    """
    if isinstance(tagger, StemmedTagger):
        return guided(tagger.inner, tagger.stemmer.stemmed(corpus), given)
    if isinstance(tagger, CrfTagger | MarkovTagger) and corpus.word_count:
        marginals = _decoded(tagger, corpus, given, chain.marginals)[:, : len(tagger.tags)]
        return _decoded(tagger, corpus, given, chain.viterbi), marginals
    if isinstance(tagger, EnsembleTagger):
        marginals = (tagger.blstm.probabilities(corpus) + guided(tagger.crf, corpus, given)[1]) / 2
    else:
        marginals = tagger.probabilities(corpus)
    marginals[given >= 0] = np.eye(len(tagger.tags))[given[given >= 0]]
    return marginals.argmax(axis=1), marginals


def _decoded(
    tagger: CrfTagger | MarkovTagger,
    corpus: Corpus,
    given: Ints,
    decode: Callable[[Floats, Ints, Floats], NDArray[Any]],
) -> NDArray[Any]:
    chunks: list[Any] = tagger.decode(corpus, _as_given)
    parts, start = [], 0
    for scores, offsets, transitions in chunks:
        tags = given[start : start + len(scores)]
        start += len(scores)
        words = np.flatnonzero(tags >= 0)
        scores[words] = _NOT_THE_GIVEN_TAG
        scores[words, tags[words]] = 0
        parts.append(decode(scores, offsets, transitions))
    return np.concatenate(parts)


def _as_given(*arguments: Any) -> Any:
    return arguments
