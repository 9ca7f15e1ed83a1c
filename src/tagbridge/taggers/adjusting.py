"""Changes to a trained CRF, for what is known of its tags but cannot be learned from its text."""

from dataclasses import replace

import numpy as np

from tagbridge.runtime.simd import padded
from tagbridge.taggers.crf import CrfTagger
from tagbridge.taggers.editing import KIND, WORD, feature_keys, shifted
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.evidence import widened
from tagbridge.text.tagset import TagSet

# More than all other features together could make up for.
FORBIDDEN = -1000
UNLIKELY = -3

_ONE_OF_EACH_KIND = ["a", "1", "$", "."]


def constrained(tagger: CrfTagger, dictionary: Dictionary, penalty: float = FORBIDDEN) -> CrfTagger:
    """The words of the dictionary get none but their own tags, unless the `penalty` is mild."""
    if not (words := dictionary.words):
        return tagger
    scores = np.where(dictionary.allowed(tagger.tags), 0.0, penalty)
    return shifted(tagger, [(feature_keys(tagger, words, WORD), scores)])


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
    keys = feature_keys(wide, _ONE_OF_EACH_KIND, KIND)
    return shifted(wide, [(keys, np.tile(scores, (len(keys), 1)))])


def tempered(tagger: CrfTagger, inverse_temperature: float) -> CrfTagger:
    """The same tags, given with less confidence if `inverse_temperature` is below one."""
    weights, transitions = (
        tagger.weights * inverse_temperature,
        tagger.transitions * inverse_temperature,
    )
    return replace(tagger, weights=weights, transitions=transitions)
