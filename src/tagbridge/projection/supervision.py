"""Correct a tagger by what a person has told of the language."""

import numpy as np

from tagbridge.projection.task import Task
from tagbridge.taggers.adjusting import constrained, tempered
from tagbridge.taggers.crf import CrfTagger, Training
from tagbridge.text.evidence import Evidence, widened
from tagbridge.text.supervision import Supervision


class Learner:
    """It starts from `base` each time, so the same supervision always gives the same tagger."""

    def __init__(self, task: Task, base: CrfTagger) -> None:
        self.task, self.base = task, base

    def refit(self, supervision: Supervision) -> CrfTagger:
        if not supervision:
            return self.base
        text = self.task.untagged
        tags = tuple(sorted({*self.base.tags, *supervision.tags}))
        weights = widened(self.base.probabilities(text), self.base.tags, tags) ** 2 + 1e-4
        allowed = supervision.dictionary.allowed(tags, text.folded.vocabulary)[text.folded.ids]
        weights *= allowed | ~allowed.any(axis=1, keepdims=True)
        parts = [Evidence(text, tags, weights, np.full(len(weights), 0.1, np.float32))]
        if supervision.gold:
            parts += [supervision.gold] * self.task.settings.supervision.gold_repeats
        training = Training(epochs=2 if text.word_count > 9000 else 10)
        tagger = CrfTagger.fit(Evidence.join(parts), self.task.seed, self.base.features, training)
        return constrained(tempered(tagger, 0.5), supervision.dictionary)
