"""Changes to a trained CRF, for what is known of its tags but cannot be learned from its text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tagbridge.runtime.arrays import Floats, Hashes
from tagbridge.runtime.simd import padded
from tagbridge.taggers.crf import CrfTagger
from tagbridge.taggers.feature_index import Described, KeyTable
from tagbridge.taggers.features import STANDARD_COLUMNS, Template
from tagbridge.text.corpus import Corpus
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.evidence import widened
from tagbridge.text.tagset import TagSet

# More than all other features together could make up for.
FORBIDDEN = -1000
UNLIKELY = -3

_WORD, _KIND = (0, 0), (STANDARD_COLUMNS - 1, 0)
_ONE_OF_EACH_KIND = ["a", "1", "$", "."]


def constrained(tagger: CrfTagger, dictionary: Dictionary, penalty: float = FORBIDDEN) -> CrfTagger:
    """The words of the dictionary get none but their own tags, unless the `penalty` is mild."""
    scores = np.where(dictionary.allowed(tagger.tags), 0.0, penalty)
    return _shifted(tagger, _WORD, dictionary.words, scores)


def with_tags(tagger: CrfTagger, tags: TagSet) -> CrfTagger:
    """Over a larger set of tags, of which the new ones are unlikely everywhere."""
    if tags == tagger.tags:
        return tagger
    own = list(map(tags.index, tagger.tags))
    transitions = np.zeros((len(tags), padded(len(tags))), np.float32)
    transitions[np.ix_(own, own)] = tagger.transitions[:, : len(own)]
    weights = widened(tagger.weights, tagger.tags, tags).astype(tagger.weights.dtype)
    wide = replace(tagger, tags=tags, weights=weights, transitions=transitions)
    scores = np.where(np.isin(tags, tagger.tags), 0.0, UNLIKELY)
    return _shifted(wide, _KIND, _ONE_OF_EACH_KIND, scores[None])


def with_new_marks(tagger: CrfTagger, known_marks: Sequence[str], chances: Floats) -> CrfTagger:
    """Punctuation that training never met leans to the tags with the best `chances`."""
    scores = np.log(chances + 1e-4).round()
    leaning = _shifted(tagger, _KIND, ["."], scores[None])
    return _shifted(leaning, _WORD, known_marks, -scores)


def biased(tagger: CrfTagger, scores: Floats) -> CrfTagger:
    """Each tag gains its score wherever it follows another."""
    padding = tagger.transitions.shape[1] - len(scores)
    return replace(tagger, transitions=tagger.transitions + np.pad(scores, (0, padding)))


def tempered(tagger: CrfTagger, inverse_temperature: float) -> CrfTagger:
    """The same tags, given with less confidence if `inverse_temperature` is below one."""
    weights, transitions = (
        tagger.weights * inverse_temperature,
        tagger.transitions * inverse_temperature,
    )
    return replace(tagger, weights=weights, transitions=transitions)


def _shifted(
    tagger: CrfTagger, template: Template, words: Sequence[str], scores: Floats
) -> CrfTagger:
    """Add scores to the weights of one feature of each word."""
    if not words:
        return tagger
    text = Described.of(Corpus.from_sentences([words]), tagger.features)
    keys = text.single_keys()[text.ids, tagger.features.singles.index(template)]
    return with_added(tagger, keys, scores)


def with_added(tagger: CrfTagger, keys: Hashes, scores: Floats) -> CrfTagger:
    """Add scores to the weights of some distinct features, which may be new."""
    table = KeyTable(np.concatenate([tagger.keys, keys]))
    weights = np.pad(tagger.weights, ((0, len(table.keys) - len(tagger.keys)), (0, 0)))
    weights[table.rows[len(tagger.keys) :]] += scores
    weights[0] = 0
    return replace(tagger, keys=table.keys, weights=weights)
