"""Correct a tagger by what a person has told of the language.

1. The answers and tagged sentences become tagged uses of words.
2. A regression learns from them where the tagger errs, and corrects its marginals on a sample of
   the text.
3. The CRF goes on training towards those marginals. Where nothing was corrected, nothing moves.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagbridge.projection.correction import Corrected, Correction
from tagbridge.projection.tagged_uses import TaggedUses, WordIndex, reconciled
from tagbridge.projection.task import Task
from tagbridge.runtime.arrays import Flags, Floats, Ints, normalized, offsets_of
from tagbridge.runtime.threads import serial_algebra
from tagbridge.taggers.adjusting import constrained, with_tags
from tagbridge.taggers.crf import CrfTagger, Training
from tagbridge.taggers.retraining import Featured, Retraining
from tagbridge.text.corpus import Corpus
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.embeddings import Embeddings
from tagbridge.text.supervision import Supervision
from tagbridge.text.tagset import TagSet

BY_HEART = Training(epochs=4, rate=1.5, dropout=0)


class _Lesson(NamedTuple):
    """The text of `crf` and of `corrected` is the learner's sample, then the corpus of `uses`."""

    crf: Retraining
    dictionary: Dictionary
    uses: TaggedUses
    corrected: Corrected


class Learner:
    """It starts from `base` each time, so the same supervision always gives the same tagger.

    All that does not depend on the supervision is worked out once, when it is first needed.
    """

    def __init__(self, task: Task, base: CrfTagger) -> None:
        self.task, self.base = task, base

    def refit(self, supervision: Supervision) -> CrfTagger:
        if not supervision:
            return self.base
        settings, random = self.task.settings.supervision, np.random.default_rng(self.task.seed)
        crf, dictionary, uses, corrected = self._lesson(supervision)
        crf.weights += corrected.weights
        marginals, dropout = corrected.without_floor(), 0.0
        if uses.trust == 1:  # self-training gains more, but shifts even what was not corrected
            marginals, dropout = normalized(marginals**settings.sharpening), settings.dropout
        if len(uses.positions):
            order = random.permutation(len(crf.text.offsets) - 1)
            training = Training(rate=settings.rate, dropout=dropout)
            crf.train(order, marginals, np.ones(len(marginals)), training)
        if supervision.gold:
            sentences = len(self.sample) + np.arange(len(supervision.gold.corpus))
            order = np.concatenate([random.permutation(sentences) for _ in range(BY_HEART.epochs)])
            self._learn_by_heart(crf, uses, order)
        return constrained(crf.tagger(), dictionary)

    def marginals(self, supervision: Supervision) -> Floats:
        """For the words of `sample`, over `tags`. They show doubt better than the CRF's do."""
        return self._lesson(supervision).corrected.marginals[: self.sample.word_count]

    def tags(self, supervision: Supervision) -> TagSet:
        return tuple(sorted({*self.base.tags, *supervision.tags}))

    def _lesson(self, supervision: Supervision) -> _Lesson:
        settings, tags = self.task.settings.supervision, self.tags(supervision)
        guided = constrained(with_tags(self.base, tags), supervision.lexicon, -settings.lexicon)
        dictionary = reconciled(supervision)
        uses = TaggedUses.of(dictionary, supervision.gold, tags, self._index, settings)
        text = self._featured.followed_by(Featured.of(uses.corpus, guided.features))
        crf = Retraining(guided, text)
        allowed = np.vstack([_allowed(dictionary, tags, c) for c in (self.sample, uses.corpus)])
        vectors = np.vstack([self._sample_vectors, self._vectors(uses.corpus)])
        correction = Correction(text, guided.features, crf.marginals(), allowed, vectors, settings)
        with serial_algebra():
            corrected = correction.learned(uses, self.sample.word_count, self.task.seed)
        return _Lesson(crf, dictionary, uses, corrected)

    def _learn_by_heart(self, crf: Retraining, uses: TaggedUses, order: Ints) -> None:
        """Fit the tagged sentences themselves, through features that few other words have."""
        words = self.sample.word_count + uses.positions[uses.in_context]
        marginals = np.zeros((len(crf.text.rows), uses.allowed.shape[1]), np.float32)
        weights = np.zeros(len(marginals))
        marginals[words], weights[words] = uses.allowed[uses.in_context], 1
        inertia = np.ones(len(crf.text.keys))
        inertia[: len(self._feature_uses)] += self._feature_uses
        crf.train(order, marginals, weights, BY_HEART, inertia**3)

    @cached_property
    def sampled(self) -> Ints:
        """Sentences of the task's untagged text, at random: first of its `text`, then `target`."""
        task, settings = self.task, self.task.settings.supervision
        lengths, random = task.untagged.lengths, np.random.default_rng(task.seed)

        def first(order: Ints, words: float) -> Ints:
            return order[(offsets_of(lengths[order])[:-1] < words) & (lengths[order] > 0)]

        own = random.permutation(np.arange(len(task.target), len(lengths)))
        own = first(own, settings.text_share * settings.sample_words)
        return first(np.append(own, random.permutation(len(task.target))), settings.sample_words)

    @cached_property
    def sample(self) -> Corpus:
        return self.task.untagged.select(self.sampled).compacted()

    @cached_property
    def _featured(self) -> Featured:
        return Featured.of(self.sample, self.base.features)

    @cached_property
    def _feature_uses(self) -> Ints:
        return np.bincount(self._featured.rows.ravel())

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.task.untagged, self.task.target.word_count, self.task.seed)

    @cached_property
    def _embeddings(self) -> Embeddings:
        """Centred, with a last row of zeros for the words that have none."""
        with serial_algebra():
            found = Embeddings.of(self.task.untagged, self.task.settings.embeddings)
        centred = found.vectors - found.vectors.sum(axis=0) / max(len(found.words), 1)
        return Embeddings(found.words, np.pad(centred, ((0, 1), (0, 0))))

    @cached_property
    def _sample_vectors(self) -> Floats:
        return self._vectors(self.sample)

    def _vectors(self, corpus: Corpus) -> Floats:
        embeddings, text = self._embeddings, corpus.folded
        return embeddings.vectors[embeddings.rows(text.vocabulary)[text.ids]]


def _allowed(dictionary: Dictionary, tags: TagSet, corpus: Corpus) -> Flags:
    """The tags that each word may take."""
    allowed = dictionary.allowed(tags, corpus.folded.vocabulary)
    allowed |= ~allowed.any(axis=1, keepdims=True)
    return allowed[corpus.folded.ids]
