"""A CRF learns from projected evidence and a related language's treebank."""

import numpy as np

from tagbridge.projection.signs import with_signs
from tagbridge.projection.task import Task
from tagbridge.projection.translation import kinship, translated
from tagbridge.runtime.threads import serial_algebra
from tagbridge.settings.projection import TrainingSettings
from tagbridge.taggers.cluster_features import ClusterFeatures
from tagbridge.taggers.crf import CrfTagger, Training
from tagbridge.text.embeddings import Embeddings
from tagbridge.text.evidence import Evidence


def trained(
    task: Task, evidence: Evidence, embeddings: Embeddings, schedule: TrainingSettings
) -> CrfTagger:
    with serial_algebra():
        features = ClusterFeatures.of(embeddings, task.settings.embeddings)
    whole = Evidence.join([evidence, *_borrowed(task)])
    training = _training(schedule, whole.corpus.word_count)
    tagger = CrfTagger.fit(whole, task.seed, features, training)
    return with_signs(tagger, task, whole.corpus)


def _training(schedule: TrainingSettings, words: int) -> Training:
    epochs = np.clip(round(schedule.words / words), schedule.fewest_epochs, schedule.most_epochs)
    return Training(
        int(epochs), schedule.rate, word_dropout=schedule.word_dropout, dropout=schedule.dropout
    )


def _borrowed(task: Task) -> list[Evidence]:
    """The best source's treebank, in the target's words, if the two languages are close."""
    best, settings = task.best_source if task.sources else None, task.settings.treebank
    if not (best and best.treebank) or kinship(best.links) < settings.least_kinship:
        return []
    return [translated(best.treebank.evidence(), best.links, settings.least_share)]
