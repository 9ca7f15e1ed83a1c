"""Many tags are reconciled as a few classes, and each class is then shared out among its tags.

The consensus passes over a row for each word dozens of times, and hundreds of tags would make that
most of a run.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tagbridge.projection.consensus import Spellings
from tagbridge.projection.task import Source, Task
from tagbridge.projection.votes import cast_votes
from tagbridge.runtime.arrays import Floats, Ints, normalized, sum_rows, unit_rows
from tagbridge.runtime.threads import run_all
from tagbridge.taggers.chain import MOST_DENSE_TAGS
from tagbridge.text.supervision import NO_SUPERVISION
from tagbridge.text.word_types import KINDS, LETTERS, WordTypes, kinds

CLASSES = 32
CONTEXT_WORDS = 200
WORDS_PER_CHUNK = 1 << 9


def has_many_tags(task: Task) -> bool:
    return len(task.tags) > MOST_DENSE_TAGS


@dataclass(frozen=True, eq=False)
class TagClasses:
    """`members` has a row for each of the task's tags, with a one in the column of its class.

    A class is named after its most typical tag, its `seed`.
    """

    task: Task
    seeds: Ints
    members: Floats

    @classmethod
    def of(cls, task: Task) -> Self:
        """Each next seed is the tag with the most uses that the classes so far describe badly."""
        uses, profiles = _profiles(task)
        likeness = profiles @ profiles.T
        seeds = [int(uses.argmax())]
        while len(seeds) < CLASSES:
            misfit = (uses + 1) * (1.001 - likeness[seeds].max(axis=0))
            misfit[seeds] = -1
            seeds.append(int(misfit.argmax()))
        seeds.sort()
        class_of = likeness[seeds].argmax(axis=0)
        class_of[seeds] = np.arange(CLASSES)
        return cls(task, np.array(seeds), np.eye(CLASSES, dtype=np.float32)[class_of])

    def coarse(self) -> Task:
        """The task, with its classes for tags."""
        sources = list(map(self._coarse, self.task.sources))
        return replace(self.task, sources=sources, treebanks=(), supervision=NO_SUPERVISION)

    def _coarse(self, source: Source) -> Source:
        tags = self.task.tags
        members = self.members[list(map(tags.index, source.tags))]
        return replace(
            source,
            tags=tuple(tags[seed] for seed in self.seeds),
            marginals=source.marginals @ members,
            best_path=members.argmax(axis=1)[source.best_path],
            treebank=None,
            tagger=None,
        )

    def refined(self, types: WordTypes, posteriors: Floats) -> Floats:
        """From each word's `posteriors` over the classes, those over the tags.

        Within a class, a tag has to suit the word's votes, its type's other uses and its spelling.
        """
        settings, class_of = self.task.settings.consensus, self.members.argmax(axis=1)
        votes = cast_votes(self.task, types)
        counts = sum_rows(types.ids, votes, len(types))
        counts += normalized(Spellings(types).prior(counts, settings.affix_prior))

        def refine(first: int) -> None:
            words = slice(first, first + WORDS_PER_CHUNK)
            own, found = votes[words], counts[types.ids[words]]
            doubt = (1 - (1 - settings.noise) * own.sum(axis=1, keepdims=True)) / len(class_of)
            found -= own
            np.maximum(found, 1e-6, out=found)
            found *= own + doubt
            found *= (posteriors[words] / (found @ self.members)) @ self.members.T
            np.add(found, np.float32(1e-7), out=own)

        run_all(refine, range(0, len(votes), WORDS_PER_CHUNK))
        return votes


def _profiles(task: Task) -> tuple[Ints, Floats]:
    """Each tag's uses in the best source, and a unit vector for the words that stand around it."""
    source, tags = task.best_source, len(task.tags)
    text, labels = source.bitext.source.folded, source.labels(task.tags).astype(np.int64)
    ranks = np.minimum(np.argsort(np.argsort(-text.counts, kind="stable")), CONTEXT_WORDS)[text.ids]
    kind = kinds(text.vocabulary)[text.ids]
    is_common = (kind == LETTERS) & (ranks < CONTEXT_WORDS)

    def shares(values: Ints, size: int) -> Floats:
        counts = np.bincount(labels * size + values, minlength=tags * size)
        roots: Floats = np.sqrt(normalized(counts.reshape(tags, size).astype(np.float32)))
        return roots

    parts = [shares(np.roll(ranks, step), CONTEXT_WORDS + 1) for step in (1, -1)]
    parts.append(shares(np.where(is_common, len(KINDS), kind), len(KINDS) + 1))
    return np.bincount(labels, minlength=tags), unit_rows(np.hstack(parts))
