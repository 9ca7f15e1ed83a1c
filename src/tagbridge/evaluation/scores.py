"""A tagger's accuracy. Every breakdown comes from one table of counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tagbridge.evaluation.raw_scores import Match
from tagbridge.model import Model, Seen
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.text.corpus import Corpus
from tagbridge.text.segmented import Treebank
from tagbridge.text.tagset import UNTAGGED, TagSet

RESAMPLES = 1000
MISTAKES_KEPT = 25
CONTEXT_WORDS = 5


def percent(part: float, whole: float) -> float | None:
    """None where there is nothing to score."""
    return 100 * float(part) / float(whole) if whole else None


class TagScore(NamedTuple):
    words: int
    precision: float | None
    recall: float | None
    f1: float | None


class Confusion(NamedTuple):
    gold: str
    predicted: str
    words: int


class Mistake(NamedTuple):
    """A word that gets one wrong tag several `times`, and the words around its first such use."""

    word: str
    gold: str
    predicted: str
    times: int
    before: str
    after: str


@dataclass(frozen=True, eq=False)
class Scores:
    """`counts[is known, gold tag, predicted tag]`, and each sentence's right and scored words.

    Accuracies are percentages. `mistakes` are the commonest, and `raw` holds the scores from raw
    text, if they were asked for.
    """

    tags: TagSet
    counts: Ints
    by_sentence: Ints
    overlapping_sentences: int
    seed: int
    mistakes: Sequence[Mistake] = ()
    raw: dict[str, Match] | None = None

    @property
    def words(self) -> int:
        return int(self.counts.sum())

    @property
    def unknown_words(self) -> int:
        return int(self.counts[0].sum())

    @property
    def accuracy(self) -> float:
        return 100 * float(np.trace(self.confusion_matrix)) / self.words

    @property
    def known_accuracy(self) -> float | None:
        return percent(np.trace(self.counts[1]), self.counts[1].sum())

    @property
    def unknown_accuracy(self) -> float | None:
        return percent(np.trace(self.counts[0]), self.counts[0].sum())

    @property
    def confusion_matrix(self) -> Ints:
        matrix: Ints = self.counts.sum(axis=0)
        return matrix

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The 95% bootstrap interval of the accuracy, resampling whole sentences."""
        low, high = np.percentile(resampled_accuracies(self.by_sentence, self.seed), [2.5, 97.5])
        return float(low), float(high)

    @property
    def per_tag(self) -> dict[str, TagScore]:
        matrix = self.confusion_matrix
        totals = zip(self.tags, matrix.diagonal(), matrix.sum(1), matrix.sum(0), strict=True)
        return {
            tag: TagScore(
                int(gold),
                percent(right, given),
                percent(right, gold),
                percent(2 * right, gold + given),
            )
            for tag, right, gold, given in totals
            if gold or given
        }

    @property
    def confusions(self) -> list[Confusion]:
        """Every kind of error, commonest first."""
        matrix = self.confusion_matrix
        errors = [
            Confusion(self.tags[gold], self.tags[given], int(matrix[gold, given]))
            for gold, given in np.argwhere(matrix)
            if gold != given
        ]
        return sorted(errors, key=lambda error: -error.words)

    def to_json(self) -> dict[str, Any]:
        return {
            "accuracy": self.accuracy,
            "interval": list(self.interval),
            "words": self.words,
            "sentences": len(self.by_sentence),
            "known": {"accuracy": self.known_accuracy, "words": self.words - self.unknown_words},
            "unknown": {"accuracy": self.unknown_accuracy, "words": self.unknown_words},
            "overlapping_sentences": self.overlapping_sentences,
            "per_tag": {tag: score._asdict() for tag, score in self.per_tag.items()},
            "confusions": [confusion._asdict() for confusion in self.confusions],
            "mistakes": [mistake._asdict() for mistake in self.mistakes],
            "raw": self.raw and {unit: match._asdict() for unit, match in self.raw.items()},
        }


def resampled_accuracies(by_sentence: Ints, seed: int) -> Floats:
    """The accuracy on each of many resamplings of rows of (right words, scored words)."""
    # Sentences with the same two counts are drawn as one kind, so a large file costs no more.
    kinds, uses = np.unique(by_sentence, axis=0, return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(uses.sum(), uses / uses.sum(), RESAMPLES)
    right, scored = (drawn @ kinds).T
    accuracies: Floats = 100 * right / scored
    return accuracies


def score(model: Model, gold: Treebank, seed: int = 0) -> Scores:
    """Tag the gold words and compare."""
    return score_labels(model.tags, model.tagger.predict(gold.corpus), gold, seed, model.seen)


def score_labels(
    own: TagSet, labels: Ints, gold: Treebank, seed: int = 0, seen: Seen | None = None
) -> Scores:
    """Words without a gold tag are not scored. One that is `UNTAGGED` in `labels` is wrong."""
    own += ("_",) * bool((labels == UNTAGGED).any())
    tags = tuple(sorted({*own, *gold.tags}))
    scored = gold.labels != UNTAGGED
    wanted = np.searchsorted(tags, gold.tags)[gold.labels[scored]]
    given = np.searchsorted(tags, own)[labels[scored]]
    counts = np.zeros((2, len(tags), len(tags)), np.int64)
    is_known = seen.has_words(gold.corpus)[scored].astype(int) if seen else np.ones_like(given)
    np.add.at(counts, (is_known, wanted, given), 1)
    sentences = gold.corpus.sentence_of[scored]
    by_sentence = np.column_stack([np.bincount(sentences, wanted == given), np.bincount(sentences)])
    by_sentence = by_sentence[by_sentence[:, 1] > 0].astype(np.int64)
    overlap = int(seen.has_sentences(gold.text).sum()) if seen else 0
    errors = np.column_stack([np.flatnonzero(scored), wanted, given])[wanted != given]
    return Scores(tags, counts, by_sentence, overlap, seed, _mistakes(gold.corpus, tags, errors))


def _mistakes(corpus: Corpus, tags: TagSet, errors: Ints) -> list[Mistake]:
    """`errors` has rows of (position, gold tag, predicted tag)."""
    kinds = np.column_stack([corpus.folded.ids[errors[:, 0]], errors[:, 1:]])
    _, firsts, times = np.unique(kinds, axis=0, return_index=True, return_counts=True)
    words, mistakes = corpus.words(), []
    for kind in np.argsort(-times, kind="stable")[:MISTAKES_KEPT].tolist():
        at, gold, given = errors[firsts[kind]].tolist()
        start, end = corpus.offsets[corpus.sentence_of[at] :][:2].tolist()
        before = " ".join(words[max(start, at - CONTEXT_WORDS) : at])
        after = " ".join(words[at + 1 : min(end, at + 1 + CONTEXT_WORDS)])
        mistakes.append(
            Mistake(words[at], tags[gold], tags[given], int(times[kind]), before, after)
        )
    return mistakes
