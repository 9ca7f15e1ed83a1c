"""Huck, Dutka and Fraser (2019): tags copied across fast_align's links train a BLSTM."""

import numpy as np

from tagbridge.aligners.fast_align import forward_links
from tagbridge.methods.contract import Induced, Task
from tagbridge.projection.direct import copy_tags
from tagbridge.taggers.learning import learner
from tagbridge.text.evidence import Evidence
from tagbridge.text.tagset import UNTAGGED


def induce(task: Task) -> Induced:
    learn = learner(task.tagger or "blstm", task.seed, task.untagged, task.vectors)
    votes = np.zeros((task.target.word_count, len(task.tags)), np.float32)
    for source in task.sources:
        labels = copy_tags(forward_links(source.bitext), source.labels(task.tags))
        linked = labels != UNTAGGED
        np.add.at(votes, (source.target_positions[linked], labels[linked]), 1)
    # With several sources the majority decides, and a tie allows each of its tags.
    most = votes.max(axis=1, keepdims=True)
    winners, has_votes = (votes == most).astype(np.float32), (most[:, 0] > 0).astype(np.float32)
    evidence = Evidence(task.target, task.tags, winners, has_votes)
    return Induced(learn(evidence), evidence)
