"""The default method: soft votes, narrowed by type, train a CRF."""

import numpy as np

from tagbridge.methods.contract import Induced, Task
from tagbridge.projection.constraints import allowed_by_votes, word_kinds
from tagbridge.projection.votes import add_votes
from tagbridge.runtime.arrays import normalized, sum_rows
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.evidence import Evidence


def induce(task: Task) -> Induced:
    target = task.target.folded
    votes = np.zeros((target.word_count, len(task.tags)), np.float32)
    for source in task.sources:
        links = source.links
        words = source.bitext.source.folded
        ends = source.target_positions[links.target]
        alike = (
            word_kinds(words.vocabulary)[words.ids[links.source]]
            == word_kinds(target.vocabulary)[target.ids[ends]]
        )
        opinions = source.probabilities(task.tags)
        add_votes(links.source, ends, links.probability**2 * alike, opinions, votes)
    by_type = sum_rows(target.ids, votes, len(target.vocabulary))
    prior = (normalized(by_type) + 1e-6) * allowed_by_votes(by_type)
    weights = normalized((votes + 0.3 * prior[target.ids]) * (prior[target.ids] > 0))
    evidence = Evidence(task.target, task.tags, weights, np.minimum(by_type.sum(1), 1)[target.ids])
    return Induced(CrfTagger.fit(evidence, task.seed), evidence)
