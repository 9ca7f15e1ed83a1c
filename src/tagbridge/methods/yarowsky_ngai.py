"""Yarowsky and Ngai (2001): an HMM whose two models are made robust to noisy projection."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagbridge.aligners.model3 import Model3
from tagbridge.aligners.symmetrize import forward
from tagbridge.methods.contract import Induced, Task
from tagbridge.projection.smoothing import (
    Numbered,
    lexical_priors,
    project_numbered,
    sentence_weights,
)
from tagbridge.runtime.arrays import Floats, Ints, sum_rows
from tagbridge.taggers.hmm import HmmTagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.tagset import UNTAGGED

# The share of sentence pairs, best aligned first, that the tag-sequence model learns from.
TRUSTED_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Projection:
    """The target side of every pair, with tags copied across Model 3's links.

    `positions` places its words in the task's target, and `scores` rates each pair's alignment.
    """

    text: Corpus
    positions: Ints
    scores: Floats
    tags: Numbered

    @classmethod
    def of(cls, task: Task) -> Self:
        parts = []
        for source in task.sources:
            links, scores = Model3.fit(source.bitext).align(source.bitext)
            tags = project_numbered(links.keep(forward(links)), source.labels(task.tags))
            parts.append((source.target_positions, scores, *tags))
        text = Corpus.join([source.bitext.target for source in task.sources])
        positions, scores, labels, numbers = map(np.concatenate, zip(*parts, strict=True))
        return cls(text, positions, scores, Numbered(labels, numbers))


def induce(task: Task) -> Induced:
    return robust_tagger(task, Projection.of(task))


def robust_tagger(task: Task, projection: Projection) -> Induced:
    """Smooth each word's tags, learn tag sequences from trusted sentences, and join the two."""
    words = projection.text.canonical
    priors = lexical_priors(words, projection.tags, task.tags)
    linked = projection.tags.labels != UNTAGGED
    lexical = _evidence(task, projection.text, priors[words.ids], linked.astype(np.float32))
    sequences = trusted_sequences(task, projection, priors)
    projected = sum_rows(projection.positions, priors[words.ids], task.target.word_count)
    return Induced(
        HmmTagger.estimate(lexical, sequences),
        _evidence(task, task.target, projected, np.ones(len(projected), np.float32)),
    )


def trusted_sequences(task: Task, projection: Projection, priors: Floats) -> Evidence:
    """The best-aligned sentences, weighted by how well their tags fit the lexical priors.

    A word keeps the tag of a 1:1 link if its priors allow that tag, and otherwise takes its priors.
    """
    words, (labels, numbers) = projection.text.canonical, projection.tags
    scores = projection.scores
    trusted = scores >= np.quantile(scores[np.isfinite(scores)], 1 - TRUSTED_SHARE)
    weights = trusted * sentence_weights(words, labels, priors)
    posteriors = priors[words.ids]
    kept = (labels != UNTAGGED) & (numbers == 0) & (priors[words.ids, labels] > 0)
    posteriors[kept] = np.eye(len(task.tags), dtype=np.float32)[labels[kept]]
    return _evidence(task, projection.text, posteriors, weights[words.sentence_of])


def _evidence(task: Task, text: Corpus, posteriors: Floats, weights: Floats) -> Evidence:
    """A word of which nothing is believed has no weight."""
    known = posteriors.any(axis=1)
    return Evidence(
        text, task.tags, posteriors + ~known.reshape(-1, 1), (weights * known).astype(np.float32)
    )
