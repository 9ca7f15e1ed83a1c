"""How well projection went, as far as that shows without any tagged target text."""

from typing import NamedTuple, Self

import numpy as np

from tagbridge.projection.task import Task
from tagbridge.projection.translation import kinship
from tagbridge.projection.votes import Votes, source_weights
from tagbridge.runtime.arrays import Floats, normalized, sum_rows
from tagbridge.text.word_types import CAPITAL, LETTERS


class Measures(NamedTuple):
    """Each is on a scale on which its effect is about linear.

    `novelty` is the share of words that occur once. `consistency` is the share of the votes that
    the other uses of the same word predict, and `capitals` that of words with a capital by choice.
    """

    log_words: float
    log_novelty: float
    linked: float
    log_length_ratio: float
    root_kinship: float
    consistency: float
    sureness: float
    log_sources: float
    capitals: float

    @classmethod
    def of(cls, task: Task, votes: Votes, posteriors: Floats) -> Self:
        best, types, words = task.best_source, votes.types, task.target.word_count
        some = np.flatnonzero(~votes.settled)
        some = some[:: len(some) // 50_000 + 1]
        own, by_type = votes.weights[some], sum_rows(types.ids, votes.weights, len(types))
        others = normalized(np.maximum(by_type[types.ids[some]] - own, 0))
        capitals = ((types.case == CAPITAL) & (types.kind == LETTERS))[types.ids[some]]
        measures = (
            np.log(words),
            np.log((task.target.folded.counts == 1).sum() / words + 1e-3),
            task.linked_shares.max(),
            np.log(best.bitext.target.word_count / best.bitext.source.word_count),
            np.sqrt(kinship(best.links)),
            (own * others).sum() / max((own.sum(axis=1) * others.sum(axis=1)).sum(), 1),
            posteriors[some].max(axis=1).sum() / max(len(some), 1),
            np.log(source_weights(task).sum()),
            capitals.sum() / max(len(some), 1),
        )
        return cls(*map(float, measures))
