"""Projection itself: sources vote, the votes are reconciled, and a CRF learns the outcome."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagbridge.projection.consensus import consensus
from tagbridge.projection.measures import Measures
from tagbridge.projection.neighbours import neighbour_prior
from tagbridge.projection.tag_classes import TagClasses, has_many_tags
from tagbridge.projection.task import Task
from tagbridge.projection.training import trained
from tagbridge.projection.votes import Votes
from tagbridge.runtime.arrays import Floats, sum_rows
from tagbridge.runtime.threads import both, serial_algebra
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.embeddings import Embeddings
from tagbridge.text.evidence import Evidence
from tagbridge.text.word_types import WordTypes


@dataclass(frozen=True, eq=False)
class Projected:
    """`prior` is what similar words say of each type. `posteriors` are the consensus.

    If the task `has_many_tags`, `votes` and `prior` are over classes of them.
    """

    votes: Votes
    embeddings: Embeddings
    prior: Floats
    posteriors: Floats
    tagger: CrfTagger
    measures: Measures

    @classmethod
    def of(cls, task: Task) -> Self:
        settings = task.settings
        with serial_algebra():
            classes = TagClasses.of(task) if has_many_tags(task) else None
            coarse = classes.coarse() if classes else task
            embeddings, votes = both(
                lambda: Embeddings.of(task.untagged, settings.embeddings),
                lambda: Votes.of(coarse, WordTypes.of(task.target)),
            )
            by_type = sum_rows(votes.types.ids, votes.weights, len(votes.types))
            prior = neighbour_prior(votes.types, by_type, embeddings, settings.neighbours)
            agreed = consensus(votes, prior, settings.consensus) + np.float32(1e-6)
            posteriors = classes.refined(votes.types, agreed) if classes else agreed
        evidence = Evidence(
            task.target, task.tags, posteriors, np.ones(len(posteriors), np.float32)
        )
        tagger, measures = both(
            lambda: trained(task, evidence, embeddings, settings.training),
            lambda: Measures.of(coarse, votes, agreed),
        )
        return cls(votes, embeddings, prior, posteriors, tagger, measures)
