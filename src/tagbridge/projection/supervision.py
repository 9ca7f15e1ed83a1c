"""Correct a tagger by what a person has told of the language.

1. The answers and tagged sentences become tagged uses of words.
2. A regression learns from them where the tagger errs, and corrects its marginals on a sample of
   the text.
3. The CRF goes on training towards those marginals. Where nothing was corrected, nothing moves.
"""

from functools import cached_property

import numpy as np

from tagbridge.projection.correction import Correction
from tagbridge.projection.tagged_uses import TaggedUses, WordIndex, reconciled
from tagbridge.projection.task import Task
from tagbridge.runtime.arrays import Flags, Floats, Ints, offsets_of
from tagbridge.runtime.threads import serial_algebra
from tagbridge.taggers.adjusting import constrained, with_tags
from tagbridge.taggers.crf import CrfTagger, Training
from tagbridge.taggers.retraining import Featured, Retraining
from tagbridge.text.corpus import Corpus
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.embeddings import Embeddings
from tagbridge.text.supervision import Supervision
from tagbridge.text.tagset import TagSet

BY_HEART = Training(epochs=4, rate=0.5)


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
        tags = tuple(sorted({*self.base.tags, *supervision.tags}))
        guided = constrained(with_tags(self.base, tags), supervision.lexicon, -settings.lexicon)
        dictionary = reconciled(supervision)
        uses = TaggedUses.of(dictionary, supervision.gold, tags, self._index, settings)
        if not len(uses.positions):
            return constrained(guided, dictionary)

        text = self._featured.followed_by(Featured.of(uses.corpus, guided.features))
        positions = self.sample.word_count + uses.positions
        crf = Retraining(guided, text)
        allowed = np.vstack([_allowed(dictionary, tags, c) for c in (self.sample, uses.corpus)])
        vectors = np.vstack([self._sample_vectors, self._vectors(uses.corpus)])
        correction = Correction(text, guided.features, crf.marginals(), allowed, vectors, settings)
        with serial_algebra():
            marginals, weights = correction.learned(uses, positions, random)

        crf.weights += weights
        order = random.permutation(len(text.offsets) - 1)
        damping = np.full(len(text.keys), Training.damping)
        crf.train(order, marginals, np.ones(len(marginals)), settings.rate, damping)
        if supervision.gold:
            # The tagged sentences themselves are then learned by heart, through rare features.
            sentences = len(self.sample) + np.arange(len(supervision.gold.corpus))
            order = np.concatenate([random.permutation(sentences) for _ in range(BY_HEART.epochs)])
            marginals[positions], tagged = uses.allowed, np.zeros(len(marginals))
            tagged[positions[uses.in_context]] = 1
            damping[: len(self._feature_uses)] *= (1.0 + self._feature_uses) ** 2
            crf.train(order, marginals, tagged, BY_HEART.rate, damping)
        return constrained(crf.tagger(), dictionary)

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
