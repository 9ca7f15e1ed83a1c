"""Bring the votes into line with what a speaker has told: answers, and tagged sentences."""

from dataclasses import replace

import numpy as np

from tagbridge.methods.ballot import Ballot
from tagbridge.methods.contract import Task
from tagbridge.runtime.arrays import Flags, Floats, Ints, normalized, sum_rows
from tagbridge.taggers.adjusting import bound
from tagbridge.taggers.crf import CrfTagger, Training
from tagbridge.text.evidence import Evidence

# How many known types it takes to overrule the belief that a projected tag is right.
TRUST_IN_PROJECTION = 10.0
# What projection counts for, in tagged uses, where a type is in the tagged sentences.
PROJECTED_USES = 0.5
# The strength of the vote of a word that the speaker knows, even if it has no link.
LEAST_SAY = 0.75
# How far each tag of an answer is likely regardless of the votes.
SPREAD = 0.5
SHARING_ROUNDS = 8
# Conventions for common words say little about rare ones.
COMMON_USES = 30


def informed(ballot: Ballot, task: Task) -> Ballot:
    """The corpus of the ballot ends with the task's tagged sentences."""
    if task.gold is None and not task.dictionary.words:
        return ballot
    types = ballot.types
    answers = task.dictionary.allowed(task.tags, types.words)
    is_answered = answers.sum(axis=1) > 0
    gold: Floats = np.zeros((0, len(task.tags)), np.float32)
    if task.gold is not None:
        gold = task.gold.weights_over(task.tags) * task.gold.word_weights[:, None]
    gold_words = np.arange(len(types.ids) - len(gold), len(types.ids))
    seen = sum_rows(types.ids[gold_words], gold, len(types))
    projected = normalized(sum_rows(types.ids, ballot.votes, len(types)))

    known = normalized(np.where(is_answered[:, None], answers, seen)).astype(np.float32)
    expected = _converted(projected, known, (types.uses >= COMMON_USES) * 2 + types.is_common_word)
    wanted = normalized(seen + PROJECTED_USES * expected)
    wanted[is_answered] = normalized((wanted[is_answered] + SPREAD) * answers[is_answered])

    # A word keeps its leaning relative to its type, while the type moves to where it is wanted.
    strength = ballot.votes.sum(axis=1, keepdims=True)
    leaning = (ballot.votes + 0.1) / (strength * projected[types.ids] + 0.1)
    strength = np.maximum(strength, LEAST_SAY * (known.sum(axis=1) > 0)[types.ids, None])
    votes = normalized(leaning * wanted[types.ids]) * strength
    plausibility = np.where(known > 0, 1, ballot.plausibility).astype(np.float32)
    plausibility[is_answered[:, None] & ~answers] = 0
    settled = ballot.settled.copy()
    is_tagged = gold.sum(axis=1) > 0
    votes[gold_words[is_tagged]], settled[gold_words[is_tagged]] = gold[is_tagged], True
    return replace(
        ballot, votes=votes.astype(np.float32), plausibility=plausibility, settled=settled
    )


def share_out(beliefs: Floats, ids: Ints, answers: Flags) -> None:
    """Give each tag of an answer with several a fair share of the word's uses, its likeliest.

    A speaker names a tag only if it is common, whereas consensus favours a word's commonest.
    """
    words = np.flatnonzero((answers.sum(axis=1) > 1)[ids])
    types, found = ids[words], (beliefs[words] + 1e-4) * answers[ids[words]]

    def shares() -> Floats:
        return normalized(sum_rows(types, found, len(answers)))

    wanted = normalized(answers * (shares() + SPREAD))
    for _ in range(SHARING_ROUNDS):
        found = normalized(found * (wanted / (shares() + 1e-6))[types])
    beliefs[words] = found


def second_opinion(gold: Evidence, task: Task, beliefs: Floats) -> Floats:
    """Beliefs weighed with those of a tagger that knows the tagged sentences and nothing else."""
    widened = replace(gold, tags=task.tags, tag_weights=gold.weights_over(task.tags))
    tagger = CrfTagger.fit(widened, task.seed, training=Training(epochs=10, dropout=1))
    return normalized((beliefs + 0.01) * bound(tagger, task.dictionary).probabilities(task.target))


def _converted(projected: Floats, known: Floats, bands: Ints) -> Floats:
    """Projected tags in the speaker's conventions, as the known types of each band show them."""
    converted = np.empty_like(projected)
    for band in np.unique(bands).tolist():
        rows = bands == band
        conversion = projected[rows].T @ known[rows] + TRUST_IN_PROJECTION * np.eye(known.shape[1])
        converted[rows] = projected[rows] @ normalized(conversion)
    return converted
