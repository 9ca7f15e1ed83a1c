"""The default method: sources vote, the votes are reconciled, and a CRF learns the outcome."""

import numpy as np

from tagbridge.methods.contract import Induced, Task
from tagbridge.methods.supervised import supervised, without_supervision
from tagbridge.projection.consensus import consensus
from tagbridge.projection.estimate import Estimate
from tagbridge.projection.neighbours import neighbour_prior
from tagbridge.projection.training import trained
from tagbridge.projection.votes import Votes
from tagbridge.runtime.arrays import sum_rows
from tagbridge.runtime.threads import both, serial_algebra
from tagbridge.taggers.adjusting import biased, tempered
from tagbridge.text.embeddings import Embeddings
from tagbridge.text.evidence import Evidence
from tagbridge.text.word_types import WordTypes


def induce(task: Task) -> Induced:
    return supervised(task, zero_resource(without_supervision(task)))


def zero_resource(task: Task) -> Induced:
    settings = task.settings
    with serial_algebra():
        embeddings, votes = both(
            lambda: Embeddings.of(task.untagged, settings.embeddings),
            lambda: Votes.of(task, WordTypes.of(task.target)),
        )
        projected = _reconciled(task, votes, embeddings)
    tagger, estimate = both(
        lambda: trained(task, projected, embeddings, settings.training),
        lambda: Estimate.of(task, votes),
    )
    bias = settings.treebank.genre_correction * votes.genre_bias
    tagger = tempered(biased(tagger, bias), estimate.inverse_temperature)
    return Induced(tagger, projected, estimate.findings())


def _reconciled(task: Task, votes: Votes, embeddings: Embeddings) -> Evidence:
    types, settings = votes.types, task.settings
    type_votes = sum_rows(types.ids, votes.weights, len(types))
    factors = neighbour_prior(types, type_votes, embeddings, settings.neighbours)
    posteriors = consensus(votes, factors, settings.consensus)
    posteriors += 1e-6
    return Evidence(task.target, task.tags, posteriors, np.ones(len(posteriors), np.float32))
