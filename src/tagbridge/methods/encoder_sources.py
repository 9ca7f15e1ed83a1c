"""The source languages' part in `--encoder`: what it learns from, and its tags for their text."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from tagbridge.methods.contract import Source, Task
from tagbridge.runtime.arrays import Floats, Ints, offsets_of
from tagbridge.taggers.contract import Tagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.sampling import sample
from tagbridge.text.segmented import Treebank
from tagbridge.text.tagset import TagSet

TREEBANK_WORDS = 60_000
SOURCE_WORDS = 10_000


@dataclass(frozen=True, eq=False)
class UnpairedTask(Task):
    """With no parallel text there are no sources, but only their treebanks."""

    treebanks: tuple[Treebank, ...] = ()

    @cached_property
    def tags(self) -> TagSet:
        told = (*self.dictionary.tags, *(self.gold.tags if self.gold else ()))
        return tuple(sorted({*told, *(tag for each in self.treebanks for tag in each.tags)}))


def lessons(task: Task) -> Evidence:
    """An equal sample of each treebank, or with none, of the text that the source taggers tag."""
    treebanks = [source.treebank for source in task.sources if source.treebank]
    treebanks += task.treebanks if isinstance(task, UnpairedTask) else ()
    parts = [each.evidence() for each in treebanks] or list(map(_tagged, task.sources))
    parts = [
        part.select(np.unique(part.corpus.sentence_of[part.word_weights > 0])) for part in parts
    ]
    share = TREEBANK_WORDS // len(parts)
    joined = Evidence.join([part.select(sample(part.corpus, share)) for part in parts])
    return replace(joined, tags=task.tags, tag_weights=joined.weights_over(task.tags))


def _tagged(source: Source) -> Evidence:
    text, tagger = source.bitext.source, source.tagger
    return Evidence.from_labels(text, tagger.tags, tagger.predict(text))


def retagged(source: Source, teacher: Tagger, words: int) -> Source:
    """The source, with a second opinion on the sentences of which its tagger is least sure."""
    text, own = source.bitext.source, source.tagger
    opinions = own.probabilities(text)
    doubt = np.bincount(text.sentence_of, 1 - opinions.max(axis=1), len(text)) / (text.lengths + 1)
    order = np.argsort(-doubt, kind="stable")
    chosen = order[offsets_of(text.lengths[order])[:-1] < words]
    second = teacher.probabilities(text.select(chosen))
    second = second[:, [teacher.tags.index(tag) for tag in own.tags]]
    positions = text.positions(chosen)
    opinions[positions] += second
    opinions[positions] /= opinions[positions].sum(axis=1, keepdims=True)
    return replace(source, tagger=cast(Tagger, _Retagged(own.tags, opinions)))


@dataclass(frozen=True, eq=False)
class _Retagged:
    """Stands in for a source's tagger, which methods ask about the source's own text alone."""

    tags: TagSet
    opinions: Floats

    def probabilities(self, corpus: Corpus) -> Floats:
        assert corpus.word_count == len(self.opinions)
        return self.opinions.copy()

    def predict(self, corpus: Corpus) -> Ints:
        labels: Ints = self.probabilities(corpus).argmax(axis=1)
        return labels
