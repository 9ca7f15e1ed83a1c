"""Bring the votes into line with what a speaker has told: answers, and tagged sentences."""

from dataclasses import replace

import numpy as np

from tagbridge.projection.task import Task
from tagbridge.projection.votes import Votes
from tagbridge.runtime.arrays import Flags, Floats, Ints, normalized, sum_rows
from tagbridge.taggers.adjusting import constrained
from tagbridge.taggers.crf import CrfTagger, Training
from tagbridge.text.evidence import Evidence

SHARING_ROUNDS = 8


def supervised(votes: Votes, task: Task) -> Votes:
    """The corpus of the votes ends with the task's tagged sentences."""
    if not task.supervision:
        return votes
    types, settings = votes.types, task.settings.supervision
    answers = task.supervision.dictionary.allowed(task.tags, types.words)
    is_answered = answers.sum(axis=1) > 0
    gold: Floats = np.zeros((0, len(task.tags)), np.float32)
    if task.supervision.gold is not None:
        gold = (
            task.supervision.gold.weights_over(task.tags)
            * task.supervision.gold.word_weights[:, None]
        )
    gold_words = np.arange(len(types.ids) - len(gold), len(types.ids))
    seen = sum_rows(types.ids[gold_words], gold, len(types))
    projected = normalized(sum_rows(types.ids, votes.weights, len(types)))

    known = normalized(np.where(is_answered[:, None], answers, seen)).astype(np.float32)
    # Conventions for common words say little about rare ones.
    bands = (types.uses >= settings.common_uses) * 2 + types.is_common_word
    expected = _converted(projected, known, bands, settings.trust_in_projection)
    wanted = normalized(seen + settings.projected_uses * expected)
    wanted[is_answered] = normalized((wanted[is_answered] + settings.spread) * answers[is_answered])

    # A word keeps its leaning relative to its type, while the type moves to where it is wanted.
    strength = votes.weights.sum(axis=1, keepdims=True)
    leaning = (votes.weights + 0.1) / (strength * projected[types.ids] + 0.1)
    strength = np.maximum(strength, settings.least_say * (known.sum(axis=1) > 0)[types.ids, None])
    weights = normalized(leaning * wanted[types.ids]) * strength
    plausibility = np.where(known > 0, 1, votes.plausibility).astype(np.float32)
    plausibility[is_answered[:, None] & ~answers] = 0
    settled = votes.settled.copy()
    is_tagged = gold.sum(axis=1) > 0
    weights[gold_words[is_tagged]], settled[gold_words[is_tagged]] = gold[is_tagged], True
    return replace(
        votes, weights=weights.astype(np.float32), plausibility=plausibility, settled=settled
    )


def share_out(posteriors: Floats, ids: Ints, answers: Flags, spread: float) -> None:
    """Give each tag of an answer with several a fair share of the word's uses, its likeliest.

    A speaker names a tag only if it is common, whereas consensus favours a word's commonest.
    """
    words = np.flatnonzero((answers.sum(axis=1) > 1)[ids])
    types, found = ids[words], (posteriors[words] + 1e-4) * answers[ids[words]]

    def shares() -> Floats:
        return normalized(sum_rows(types, found, len(answers)))

    wanted = normalized(answers * (shares() + spread))
    for _ in range(SHARING_ROUNDS):
        found = normalized(found * (wanted / (shares() + 1e-6))[types])
    posteriors[words] = found


def with_gold_tagger(gold: Evidence, task: Task, posteriors: Floats) -> Floats:
    """Posteriors weighed with those of a tagger that knows the tagged sentences alone."""
    widened = replace(gold, tags=task.tags, tag_weights=gold.weights_over(task.tags))
    tagger = CrfTagger.fit(widened, task.seed, training=Training(epochs=10, dropout=0.5))
    return normalized(
        (posteriors + 0.01)
        * constrained(tagger, task.supervision.dictionary).probabilities(task.target)
    )


def _converted(projected: Floats, known: Floats, bands: Ints, trust: float) -> Floats:
    """Projected tags in the speaker's conventions, as the known types of each band show them."""
    converted = np.empty_like(projected)
    for band in np.unique(bands).tolist():
        rows = bands == band
        conversion = projected[rows].T @ known[rows] + trust * np.eye(known.shape[1])
        converted[rows] = projected[rows] @ normalized(conversion)
    return converted
