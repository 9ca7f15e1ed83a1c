"""Every source votes on the tags of the target words, through its links."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagbridge.projection.task import Source, Task
from tagbridge.projection.universals import TagStatistics
from tagbridge.runtime.arrays import Flags, Floats, Ints, normalized
from tagbridge.runtime.jit import in_place
from tagbridge.text.word_types import LETTERS, SYMBOLS, WordTypes, kinds


@dataclass(frozen=True, eq=False)
class Votes:
    """A row of `weights` for each word sums to at most one: the strength of what is known of it.

    `plausibility` has a factor for each tag of each type. The votes of a `settled` word are final.
    """

    types: WordTypes
    weights: Floats
    plausibility: Floats
    settled: Flags

    @classmethod
    def of(cls, task: Task, types: WordTypes) -> Self:
        """The corpus of `types` starts with the task's target."""
        settings, best = task.settings.votes, task.best_source
        votes = cast_votes(task, types)
        statistics = TagStatistics.of(best.bitext.source, best.probabilities(task.tags), settings)
        is_sign = (types.kind != LETTERS)[types.ids]
        signs = types.ids[is_sign]
        say = np.where(types.kind[signs] == SYMBOLS, settings.on_symbols, settings.on_signs)
        votes[is_sign] *= say.astype(np.float32)[:, None]
        votes[is_sign] = normalized(votes[is_sign] + statistics.of_signs(types)[signs])
        plausibility = statistics.plausibility(types, task.tags, settings)
        votes *= plausibility[types.ids]
        votes /= np.maximum(votes.sum(axis=1, keepdims=True), 1)
        return cls(types, votes, plausibility, is_sign)


def cast_votes(task: Task, types: WordTypes) -> Floats:
    """What the links alone say of each word."""
    votes = np.zeros((len(types.ids), len(task.tags)), np.float32)
    # Each word hears from the sources that translate it, whatever others there are elsewhere.
    heard = np.full(len(votes), 1e-30, np.float32)
    for source, weight in zip(task.sources, source_weights(task), strict=True):
        _vote(source, weight, task, types, votes)
        heard[source.target_positions] += weight
    votes /= heard[:, None]
    return votes


def source_weights(task: Task) -> Floats:
    """The best source has the weight one."""
    fit = task.linked_shares + 1e-9
    weights: Floats = np.maximum((fit / fit.max()) ** task.settings.votes.source_power, 1e-9)
    return weights


def _vote(source: Source, weight: float, task: Task, types: WordTypes, votes: Floats) -> None:
    links, words, settings = source.links, source.bitext.source.folded, task.settings.votes
    marginals = source.probabilities(task.tags)
    ends = source.target_positions[links.target]
    kind = types.kind[types.ids[ends]]
    from_word = (kinds(words.vocabulary) == LETTERS)[words.ids[links.source]]
    alike = (from_word == (kind == LETTERS)) | (kind == SYMBOLS)
    strengths = links.agreement**settings.certainty * alike * np.float32(weight)
    add_votes(links.source, ends, strengths, marginals, votes)


@in_place
def add_votes(
    source: Ints, target: Ints, strengths: Floats, marginals: Floats, votes: Floats
) -> None:
    """For each link, add its source word's `marginals` to its target word's `votes`."""
    for link in range(len(source)):
        for tag in range(votes.shape[1]):
            votes[target[link], tag] += np.float32(strengths[link]) * marginals[source[link], tag]
