"""Das and Petrov (2011): a dictionary from label propagation guides an unsupervised tagger."""

import numpy as np

from tagbridge.aligners.links import Links
from tagbridge.methods.contract import Induced, Task
from tagbridge.projection.graph import TrigramGraph
from tagbridge.projection.propagation import propagate, tag_dictionary, word_posteriors
from tagbridge.projection.votes import add_votes
from tagbridge.runtime.arrays import Floats, Ints, normalized, sum_rows
from tagbridge.taggers.feature_hmm import FeatureHmmTagger
from tagbridge.text.evidence import Evidence

# A link is confident if both directions give it at least this probability.
CONFIDENCE = 0.7


def induce(task: Task) -> Induced:
    graph = TrigramGraph.of(task.untagged.folded)
    seeds = from_source_vertices(task, graph.vertex_of)
    return through_dictionary(task, graph.vertex_of, propagate(graph.edges, seeds))


def confident(links: Links) -> Links:
    return links.keep(np.minimum(links.forward, links.reverse) >= CONFIDENCE)


def from_source_vertices(task: Task, vertex_of: Ints) -> Floats:
    """The first stage: each link brings the tags of its source type to a target trigram."""
    seeds = np.zeros((int(vertex_of.max()) + 1, len(task.tags)), np.float32)
    for source in task.sources:
        words, links = source.bitext.source.canonical, confident(source.links)
        tagged = np.eye(len(task.tags), dtype=np.float32)[source.labels(task.tags)]
        by_type = normalized(sum_rows(words.ids, tagged, len(words.vocabulary)))
        trigrams = vertex_of[source.target_positions[links.target]]
        add_votes(words.ids[links.source], trigrams, np.ones_like(links.forward), by_type, seeds)
    return normalized(seeds)


def through_dictionary(task: Task, vertex_of: Ints, posteriors: Floats) -> Induced:
    """Sum the trigrams' posteriors into a dictionary, and learn from untagged text within it."""
    text = task.untagged.folded
    allowed = tag_dictionary(word_posteriors(posteriors, vertex_of, text.ids, len(text.vocabulary)))
    weights = allowed.astype(np.float32)[text.ids], np.ones(text.word_count, np.float32)
    evidence = Evidence(task.untagged, task.tags, *weights)
    tagger = FeatureHmmTagger.fit(evidence, task.seed)
    return Induced(tagger, evidence.select(np.arange(len(task.target))))
