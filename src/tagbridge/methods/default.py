"""The default method: sources vote, the votes are reconciled, and a CRF learns the outcome."""

from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from tagbridge.methods.ballot import Ballot
from tagbridge.methods.consensus import consensus
from tagbridge.methods.contract import Induced, Task
from tagbridge.methods.quality import Quality
from tagbridge.methods.supervision import informed, second_opinion, share_out
from tagbridge.projection.neighbours import neighbours_opinion
from tagbridge.projection.translation import kinship, translated
from tagbridge.runtime.arrays import Floats, normalized, sum_rows
from tagbridge.runtime.threads import both, serial_algebra
from tagbridge.taggers.adjusting import biased, bound, tempered, with_new_marks
from tagbridge.taggers.cluster_features import ClusterFeatures
from tagbridge.taggers.crf import CrfTagger, Training
from tagbridge.text.contexts import Contexts
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.word_types import PUNCTUATION, WordTypes, kinds

# A source lends its treebank if this share of its linked words look like their translations.
RELATED = 0.3
# Beside tagged sentences, which are read several times over, all else weighs this much.
BESIDE_GOLD = 0.3
GOLD_REPEATS = 5
GENRE_CORRECTION = 1.5


class Study(NamedTuple):
    """The tagger reads its text often enough to see so many `words`, within two bounds."""

    words: int
    fewest_epochs: int
    most_epochs: int
    dropout: int

    def training(self, words: int) -> Training:
        epochs = np.clip(round(self.words / words), self.fewest_epochs, self.most_epochs)
        return Training(epochs=int(epochs), dropout=self.dropout)


# Projected tags are noisy, so half of the features are hidden, and long study gains nothing.
BRIEF = Study(600_000, 2, 10, dropout=1)


def induce(task: Task) -> Induced:
    text = task.target if task.gold is None else Corpus.join([task.target, task.gold.corpus])
    with serial_algebra():
        contexts, ballot = both(
            lambda: Contexts.of(task.untagged), lambda: Ballot.of(task, WordTypes.of(text))
        )
        projected = _reconciled(task, informed(ballot, task), contexts)
    tagger, quality = both(
        lambda: trained(task, projected, contexts), lambda: Quality.of(task, ballot)
    )
    bias = GENRE_CORRECTION * ballot.genre_bias * (task.gold is None)
    tagger = tempered(biased(tagger, bias), quality.sharpness)
    return Induced(tagger, projected, quality.findings())


def _reconciled(task: Task, ballot: Ballot, contexts: Contexts) -> Evidence:
    types = ballot.types
    type_votes = sum_rows(types.ids, ballot.votes, len(types))
    answers = task.dictionary.allowed(task.tags, types.words)
    factors = neighbours_opinion(types, type_votes, contexts)
    beliefs = consensus(ballot, np.where(answers.any(axis=1, keepdims=True), answers, factors))
    share_out(beliefs, types.ids, answers)
    beliefs = beliefs[: task.target.word_count]
    if task.gold is not None:
        beliefs = second_opinion(task.gold, task, beliefs)
    beliefs += 1e-6
    return Evidence(task.target, task.tags, beliefs, np.ones(len(beliefs), np.float32))


def trained(task: Task, evidence: Evidence, contexts: Contexts, study: Study = BRIEF) -> CrfTagger:
    """A CRF that has learned the evidence, and what the user knows of the language."""
    with serial_algebra():
        features = ClusterFeatures.of(contexts)
    parts = [evidence, *_borrowed(task)]
    training = study.training(sum(part.corpus.word_count for part in parts))
    if task.gold is not None:
        parts = [replace(part, word_weights=part.word_weights * BESIDE_GOLD) for part in parts]
        parts += [task.gold] * GOLD_REPEATS
    whole = Evidence.join(parts)
    tagger = CrfTagger.fit(whole, task.seed, features, training)
    return bound(with_new_marks(tagger, *_marks(whole)), task.dictionary)


def _marks(evidence: Evidence) -> tuple[list[str], Floats]:
    """The punctuation marks of a text, and the share of each tag among them."""
    text = evidence.corpus.folded
    is_mark = (kinds(text.vocabulary) == PUNCTUATION) & (text.counts > 0)
    tags = normalized(evidence.tag_weights[is_mark[text.ids]]).sum(axis=0)
    return list(compress(text.vocabulary, is_mark)), normalized(tags + 1e-3)


def _borrowed(task: Task) -> list[Evidence]:
    """The treebank of the closest source, in the target's words, if it is close enough."""
    kin = {source: kinship(source.links) for source in task.sources if source.treebank}
    closest = max(kin, key=kin.__getitem__, default=None)
    if closest is None or closest.treebank is None or kin[closest] < RELATED:
        return []
    return [translated(closest.treebank.evidence(), closest.links)]
