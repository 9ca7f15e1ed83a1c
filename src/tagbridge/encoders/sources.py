"""The source languages' part in `--encoder`: what it learns from, and its tags for their text."""

from dataclasses import replace

import numpy as np

from tagbridge.projection.task import Source, Task
from tagbridge.runtime.arrays import offsets_of
from tagbridge.taggers.contract import Tagger
from tagbridge.text.evidence import Evidence
from tagbridge.text.sampling import sample


def lessons(task: Task) -> Evidence:
    """An equal sample of each treebank, or with none, of the text that the source taggers tag."""
    parts = [each.evidence() for each in task.treebanks] or list(map(_tagged, task.sources))
    parts = [
        part.select(np.unique(part.corpus.sentence_of[part.word_weights > 0])) for part in parts
    ]
    share = task.settings.encoder.treebank_words // len(parts)
    joined = Evidence.join([part.select(sample(part.corpus, share)) for part in parts])
    return replace(joined, tags=task.tags, tag_weights=joined.weights_over(task.tags))


def _tagged(source: Source) -> Evidence:
    return Evidence.from_labels(source.bitext.source, source.tags, source.best_path)


def retagged(source: Source, teacher: Tagger, words: int) -> Source:
    """The source, with the teacher's tags too where its own tagger is least sure."""
    text, marginals = source.bitext.source, source.marginals.copy()
    doubt = np.bincount(text.sentence_of, 1 - marginals.max(axis=1), len(text)) / (text.lengths + 1)
    order = np.argsort(-doubt, kind="stable")
    chosen = order[offsets_of(text.lengths[order])[:-1] < words]
    second = teacher.probabilities(text.select(chosen))
    second = second[:, [teacher.tags.index(tag) for tag in source.tags]]
    positions = text.positions(chosen)
    marginals[positions] += second
    marginals[positions] /= marginals[positions].sum(axis=1, keepdims=True)
    return replace(source, marginals=marginals, best_path=marginals.argmax(axis=1))
