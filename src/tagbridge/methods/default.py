"""The default method: sources vote, the votes are reconciled, and a CRF learns the outcome."""

import numpy as np

from tagbridge.methods.contract import Induced, Task
from tagbridge.projection.consensus import consensus
from tagbridge.projection.estimate import Estimate
from tagbridge.projection.neighbours import neighbour_prior
from tagbridge.projection.supervision import share_out, supervised, with_gold_tagger
from tagbridge.projection.training import trained
from tagbridge.projection.votes import Votes
from tagbridge.runtime.arrays import sum_rows
from tagbridge.runtime.threads import both, serial_algebra
from tagbridge.taggers.adjusting import biased, tempered
from tagbridge.text.corpus import Corpus
from tagbridge.text.embeddings import Embeddings
from tagbridge.text.evidence import Evidence
from tagbridge.text.word_types import WordTypes


def induce(task: Task) -> Induced:
    settings, gold = task.settings, task.supervision.gold
    text = task.target if gold is None else Corpus.join([task.target, gold.corpus])
    with serial_algebra():
        embeddings, votes = both(
            lambda: Embeddings.of(task.untagged, settings.embeddings),
            lambda: Votes.of(task, WordTypes.of(text)),
        )
        projected = _reconciled(task, supervised(votes, task), embeddings)
    tagger, estimate = both(
        lambda: trained(task, projected, embeddings, settings.training),
        lambda: Estimate.of(task, votes),
    )
    bias = settings.treebank.genre_correction * votes.genre_bias * (gold is None)
    tagger = tempered(biased(tagger, bias), estimate.inverse_temperature)
    return Induced(tagger, projected, estimate.findings())


def _reconciled(task: Task, votes: Votes, embeddings: Embeddings) -> Evidence:
    types, settings = votes.types, task.settings
    type_votes = sum_rows(types.ids, votes.weights, len(types))
    answers = task.supervision.dictionary.allowed(task.tags, types.words)
    factors = neighbour_prior(types, type_votes, embeddings, settings.neighbours)
    factors = np.where(answers.any(axis=1, keepdims=True), answers, factors)
    posteriors = consensus(votes, factors, settings.consensus)
    share_out(posteriors, types.ids, answers, settings.supervision.spread)
    posteriors = posteriors[: task.target.word_count]
    if task.supervision.gold is not None:
        posteriors = with_gold_tagger(task.supervision.gold, task, posteriors)
    posteriors += 1e-6
    return Evidence(task.target, task.tags, posteriors, np.ones(len(posteriors), np.float32))
