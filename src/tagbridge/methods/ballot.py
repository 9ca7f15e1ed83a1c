"""The default method's first step: every source votes on the tags of the target words."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagbridge.methods.contract import Source, Task
from tagbridge.projection.universals import Habits, promote_possessives
from tagbridge.projection.votes import add_votes
from tagbridge.runtime.arrays import Flags, Floats, normalized
from tagbridge.text.segmented import Treebank
from tagbridge.text.tagset import UNTAGGED, TagSet
from tagbridge.text.word_types import LETTERS, SYMBOLS, WordTypes, kinds

# A link's vote is its agreement to this power, so that only sure links count for much.
CERTAINTY = 2.5
# A source weighs as its share of surely linked words, to this power.
SOURCE_POWER = 12
# What votes weigh against the source's habits, by kind: a symbol may well stand for a word.
_SAY_OF_VOTES = np.array([1, 0.3, 3, 0.3], np.float32)


@dataclass(frozen=True, eq=False)
class Ballot:
    """A row of `votes` for each word sums to at most one: the strength of what is known of it.

    `plausibility` has a factor for each tag of each type. The votes of a `settled` word are final.
    `genre_bias` is how much commoner each tag is in the treebank than in the source text, as a
    logarithm: a Bible, for one, has few adjectives.
    """

    types: WordTypes
    votes: Floats
    plausibility: Floats
    settled: Flags
    genre_bias: Floats

    @classmethod
    def of(cls, task: Task, types: WordTypes) -> Self:
        """The corpus of `types` starts with the task's target."""
        votes = np.zeros((len(types.ids), len(task.tags)), np.float32)
        weights = source_weights(task.sources)
        best = int(np.argmax(weights))
        habits = [
            _vote(source, weight, task, types, votes)
            for source, weight in zip(task.sources, weights, strict=True)
        ][best]
        # Each word hears from the sources that translate it, whatever others there are elsewhere.
        heard = np.full(len(votes), 1e-30, np.float32)
        for source, weight in zip(task.sources, weights, strict=True):
            heard[source.target_positions] += weight
        votes /= heard[:, None]
        is_sign = (types.kind != LETTERS)[types.ids]
        signs = types.ids[is_sign]
        votes[is_sign] *= _SAY_OF_VOTES[types.kind[signs], None]
        votes[is_sign] = normalized(votes[is_sign] + habits.of_signs(types)[signs])
        plausibility = habits.plausibility(types, task.tags)
        votes *= plausibility[types.ids]
        votes /= np.maximum(votes.sum(axis=1, keepdims=True), 1)
        bias = _genre_bias(task.sources[best].treebank, habits, task.tags)
        return cls(types, votes, plausibility, is_sign, bias)


def source_weights(sources: list[Source]) -> Floats:
    """The best source has the weight one."""
    fit = np.array([linked_share(source) for source in sources]) + 1e-9
    weights: Floats = np.maximum((fit / fit.max()) ** SOURCE_POWER, 1e-9)
    return weights


def linked_share(source: Source) -> float:
    """The share of the target words that have a sure counterpart."""
    return float((source.links.agreement**CERTAINTY).sum()) / source.bitext.target.word_count


def _vote(source: Source, weight: float, task: Task, types: WordTypes, votes: Floats) -> Habits:
    links, words = source.links, source.bitext.source.folded
    opinions = source.probabilities(task.tags)
    habits = Habits.of(words, opinions)
    promote_possessives(opinions, words, task.tags)
    ends = source.target_positions[links.target]
    kind = types.kind[types.ids[ends]]
    from_word = (kinds(words.vocabulary) == LETTERS)[words.ids[links.source]]
    alike = (from_word == (kind == LETTERS)) | (kind == SYMBOLS)
    strengths = links.agreement**CERTAINTY * alike * np.float32(weight)
    add_votes(links.source, ends, strengths, opinions, votes)
    return habits


def _genre_bias(treebank: Treebank | None, habits: Habits, tags: TagSet) -> Floats:
    if treebank is None:
        return np.zeros(len(tags), np.float32)
    counts = np.zeros(len(tags), np.float32)
    labels = treebank.labels[treebank.labels != UNTAGGED]
    counts[list(map(tags.index, treebank.tags))] = np.bincount(labels, minlength=len(treebank.tags))
    bias: Floats = np.log((normalized(counts) + 0.003) / (habits.shares + 0.003))
    return bias
