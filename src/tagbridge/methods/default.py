"""The default method: sources vote, the votes are reconciled, and a CRF learns the outcome."""

from dataclasses import replace

import numpy as np

from tagbridge.methods.ballot import Ballot
from tagbridge.methods.consensus import consensus
from tagbridge.methods.contract import Induced, Task
from tagbridge.methods.supervision import informed
from tagbridge.projection.neighbours import neighbours_opinion
from tagbridge.projection.translation import parallelism, translated
from tagbridge.runtime.arrays import sum_rows
from tagbridge.runtime.threads import both, serial_algebra
from tagbridge.taggers.cluster_features import ClusterFeatures
from tagbridge.taggers.crf import CrfTagger, Training
from tagbridge.text.contexts import Contexts
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.word_types import WordTypes

# A source whose word order is kept this well lends its treebank.
RELATED = 0.55
TREEBANK_WEIGHT = 1.0
# The tagger reads a text often enough to see this many words, within `EPOCHS`.
WORDS_TO_SEE = 600_000
EPOCHS = (2, 10)
BESIDE_GOLD = 0.3
GOLD_REPEATS = 5


def induce(task: Task) -> Induced:
    text = task.target if task.gold is None else Corpus.join([task.target, task.gold.corpus])
    with serial_algebra():
        contexts, ballot = both(
            lambda: Contexts.of(task.untagged), lambda: Ballot.of(task, WordTypes.of(text))
        )
        projected = _reconciled(task, informed(ballot, task), contexts)
        features = ClusterFeatures.of(contexts)
    tagger = _trained(task, projected, features)
    return Induced(tagger.bound(task.dictionary), projected)


def _reconciled(task: Task, ballot: Ballot, contexts: Contexts) -> Evidence:
    types = ballot.types
    type_votes = sum_rows(types.ids, ballot.votes, len(types))
    factors = neighbours_opinion(types, type_votes, contexts) * (ballot.plausibility > 0)
    beliefs = consensus(ballot, factors)[: task.target.word_count]
    beliefs += 1e-6
    return Evidence(task.target, task.tags, beliefs, np.ones(len(beliefs), np.float32))


def _trained(task: Task, projected: Evidence, features: ClusterFeatures) -> CrfTagger:
    parts = [projected, *_borrowed(task)]
    epochs = _epochs(sum(part.corpus.word_count for part in parts))
    if task.gold is not None:
        parts = [replace(part, word_weights=part.word_weights * BESIDE_GOLD) for part in parts]
        parts += [task.gold] * GOLD_REPEATS
    training = Training(epochs=epochs, dropout=1)
    return CrfTagger.fit(Evidence.join(parts), task.seed, features, training)


def _borrowed(task: Task) -> list[Evidence]:
    """The treebank of the closest source, in the target's words, if it is close enough."""
    closest = max(task.sources, key=lambda source: parallelism(source.links))
    if closest.treebank is None or parallelism(closest.links) < RELATED:
        return []
    evidence = translated(closest.treebank.evidence(), closest.links)
    return [replace(evidence, word_weights=evidence.word_weights * TREEBANK_WEIGHT)]


def _epochs(words: int) -> int:
    return int(np.clip(round(WORDS_TO_SEE / words), *EPOCHS))
