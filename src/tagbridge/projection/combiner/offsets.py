"""Write the combiner's corrections into a CRF's weights."""

from dataclasses import replace

import numpy as np

from tagbridge.projection.combiner.features import GROUPINGS, Features
from tagbridge.projection.combiner.network import Network
from tagbridge.projection.measures import Measures
from tagbridge.runtime.arrays import Floats
from tagbridge.runtime.threads import ordered_map, serial_algebra
from tagbridge.settings.projection import CombinerSettings
from tagbridge.taggers.crf import CrfTagger
from tagbridge.taggers.editing import WORD, WORD_AFTER, WORD_BEFORE, shifted
from tagbridge.taggers.feature_index import KeyTable
from tagbridge.text.tagset import UPOS, TagSet

# A rarer word changes nothing of its neighbours, which keeps the model small.
FEWEST_USES_AS_CONTEXT = 5
TYPES_PER_CHUNK = 2048


def trust_in(network: Network, language: Floats, settings: CombinerSettings) -> float:
    """From none at 0 to full at 1. It falls where the task is unlike any that was learned from, and
    for a close relative, whose treebank knows the conventions better than other languages do."""
    measures = Measures(*language[: len(Measures._fields)])
    distance = 1 - measures.linked * measures.root_kinship / settings.close_relative
    familiarity = max(network.unfamiliarity(language), 1) ** -settings.caution
    return float(settings.trust * familiarity * np.clip(4 * distance, 0, 1))


def corrected(tagger: CrfTagger, features: Features, network: Network, trust: float) -> CrfTagger:
    """`trust` scales the corrections."""
    language = network.standardized("language", features.language)
    words, shares = network.source_words(features.translations)

    def of_types(start: int) -> Floats:
        part = slice(start, start + TYPES_PER_CHUNK)
        rows = network.standardized("types", features.types[part])
        scores: Floats = network.of_types(rows, language, words[part], shares[part])
        return scores

    with serial_algebra():
        by_type = np.concatenate([*ordered_map(of_types, range(0, len(words), TYPES_PER_CHUNK))])
        by_group = network.of_groups(network.standardized("groups", features.groups), language)
    own, to_next, to_last, by_group = (
        trust * _from_upos(each, tagger.tags) for each in (*np.hsplit(by_type, 3), by_group)
    )
    keys = {template: features.keys[:, k] for k, template in enumerate(tagger.features.singles)}
    # Affixes speak only for unknown words, so each known word takes its own back.
    groups, table = KeyTable(features.group_keys), np.pad(by_group, ((1, 0), (0, 0)))
    own -= sum(table[groups.find(keys[template])] for template in GROUPINGS[1:])
    lends = features.uses >= FEWEST_USES_AS_CONTEXT
    edits = [(keys[WORD], own), (features.group_keys, by_group)]
    edits += [(keys[WORD_BEFORE][lends], to_next[lends]), (keys[WORD_AFTER][lends], to_last[lends])]
    scaled = rescaled(tagger, network, features.language)
    moves = _from_upos(_from_upos(network.arrays["transitions"], tagger.tags).T, tagger.tags).T
    scaled.transitions[:, : len(moves)] += trust * moves
    return shifted(scaled, edits)


def rescaled(tagger: CrfTagger, network: Network, language: Floats) -> CrfTagger:
    """As sure of itself as the network would have it, with no correction."""
    on_weights, on_moves = network.inverse_temperatures(network.standardized("language", language))
    weights, transitions = tagger.weights * np.float32(on_weights), tagger.transitions * on_moves
    return replace(tagger, weights=weights, transitions=transitions)


def _from_upos(scores: Floats, tags: TagSet) -> Floats:
    """With a column for each of `tags`. One that is not UPOS takes the row's mean."""
    padded = np.column_stack([scores, scores.mean(axis=1)])
    return padded[:, [UPOS.index(tag) if tag in UPOS else -1 for tag in tags]]
