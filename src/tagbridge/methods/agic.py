"""Agić, Hovy and Søgaard (2015): many source languages vote on each word of one text.

The second round, in which newly tagged languages vote too, is this method run with relays.
"""

import numpy as np

from tagbridge.aligners.symmetrize import forward
from tagbridge.methods.contract import Induced, Task
from tagbridge.runtime.arrays import Ints
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.evidence import Evidence
from tagbridge.text.tagset import UNTAGGED


def induce(task: Task) -> Induced:
    evidence = Evidence.from_labels(task.target, task.tags, majority(task))
    return Induced(CrfTagger.fit(evidence, task.seed), evidence)


def majority(task: Task) -> Ints:
    """Each source has one vote for each target word that it links. Surer links break a tie."""
    votes = np.zeros((task.target.word_count, len(task.tags)), np.float32)
    tie_break = 1 / (len(task.sources) + 1)
    for source in task.sources:
        links = source.links.keep(forward(source.links))
        ballots = source.target_positions[links.target], source.labels(task.tags)[links.source]
        np.add.at(votes, ballots, 1 + tie_break * links.probability)
    return np.where(votes.any(axis=1), votes.argmax(axis=1), UNTAGGED)
