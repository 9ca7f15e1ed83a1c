"""Apply the combiner to what projection gave."""

from dataclasses import replace

import numpy as np

from tagbridge.projection.combiner.features import Features, language_features
from tagbridge.projection.combiner.network import Network
from tagbridge.projection.combiner.offsets import corrected, rescaled, trust_in
from tagbridge.projection.projected import Projected
from tagbridge.projection.tag_classes import has_many_tags
from tagbridge.projection.task import Task
from tagbridge.runtime.arrays import normalized, sum_rows
from tagbridge.taggers.adjusting import tempered
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.evidence import Evidence
from tagbridge.text.sampling import spread_sample
from tagbridge.text.tagset import is_mostly_upos

# Smaller corrections are not worth the time that their features take.
LEAST_TRUST = 0.01


def combined(task: Task, projected: Projected, network: Network) -> CrfTagger:
    """It knows only UPOS, so a tagger with another tag set is just made less sure of itself."""
    settings = task.settings.combiner
    if not (is_mostly_upos(task.tags) and settings.trust):
        return tempered(projected.tagger, settings.without)
    known = [network.familiarity(spread_sample(each.bitext.source)) for each in task.sources]
    lead = int(np.argmax(known))
    language = language_features(projected, task.sources[lead])
    if (trust := trust_in(network, language, settings)) < LEAST_TRUST:
        scaled = rescaled(projected.tagger, network, language)
        return replace(scaled, weights=scaled.weights.astype(np.float16))
    return corrected(projected.tagger, Features.of(task, projected, lead), network, trust)


def evidence_of(task: Task, projected: Projected, tagger: CrfTagger) -> Evidence:
    """The tagger's marginals, moved towards what the links say of each use of a word."""
    types, posteriors = projected.votes.types, projected.posteriors
    if has_many_tags(task):  # only UPOS is combined, and each array below would take gigabytes
        return Evidence(task.target, task.tags, posteriors, np.ones(len(posteriors), np.float32))
    usual = normalized(sum_rows(types.ids, posteriors, len(types))) + np.float32(0.02)
    weights = np.sqrt((posteriors + np.float32(0.02)) / usual[types.ids])
    weights *= tagger.probabilities(task.target)
    weights = normalized(weights) + np.float32(1e-6)
    return Evidence(task.target, task.tags, weights, np.ones(len(weights), np.float32))
