"""Mishra, Mujadia and Sharma (2017): project the features of a treebank, and keep its tags."""

from dataclasses import replace

import numpy as np

from tagbridge.methods.contract import Induced, Task
from tagbridge.projection.affix_tables import AffixTables
from tagbridge.projection.task import Source
from tagbridge.taggers.affix_features import AffixFeatures, RewrittenFeatures
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.evidence import Evidence


def induce(task: Task) -> Induced:
    return through_tables(task, [AffixTables.of(source.links) for source in task.sources])


def through_tables(task: Task, tables: list[AffixTables]) -> Induced:
    """Train on each treebank's rewritten features, and tag with the target's own."""
    treebanks = [_treebank(source) for source in task.sources]
    types = []
    values: list[list[str]] = []
    for table, treebank in zip(tables, treebanks, strict=True):
        words = treebank.corpus.canonical
        types.append(words.ids + len(values))
        values += map(table.rewritten, words.vocabulary)
    rewritten = RewrittenFeatures(np.concatenate(types), values)
    tagger = CrfTagger.fit(Evidence.join(treebanks), task.seed, features=rewritten)
    return Induced(replace(tagger, features=AffixFeatures()))


def _treebank(source: Source) -> Evidence:
    """A saved tagger brings no treebank, so the source text that it tags stands in."""
    if source.treebank is not None:
        return source.treebank.evidence()
    tags = source.tags
    return Evidence.from_labels(source.bitext.source, tags, source.labels(tags))
