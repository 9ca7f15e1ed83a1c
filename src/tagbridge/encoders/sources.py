"""The source languages' part in `--encoder`: what its head learns from."""

from dataclasses import replace

import numpy as np

from tagbridge.projection.task import Source, Task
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
