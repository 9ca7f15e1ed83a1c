"""Answers about words and tagged sentences, in one form: uses of words, with their tags."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tagbridge.runtime.arrays import Flags, Floats, Ints, offsets_of, ranges
from tagbridge.settings.supervision import SupervisionSettings
from tagbridge.taggers.feature_index import REACH
from tagbridge.text.corpus import Corpus
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.evidence import Evidence
from tagbridge.text.supervision import Supervision
from tagbridge.text.tagset import TagSet

# However common a word is, this many uses with one tag are believed; by the number of tagged uses.
MOST_NEEDED = {700: 12, 1200: 3}
# Trust starts slowly: a small correction flips doubtful words by chance as often as by knowledge.
TRUST_POWER = 3
# A tagger made from a very small text has no claim to caution: these limits then take over.
AMPLE_SHARE, FEW_USES = 0.01, 20


class WordIndex:
    """Where each folded word of a text is used: at random, but first in the user's own text."""

    def __init__(self, text: Corpus, own_start: int, seed: int) -> None:
        self.text, folded = text, text.folded
        self._types = {word: number for number, word in enumerate(folded.vocabulary)}
        order = np.random.default_rng(seed).permutation(text.word_count)
        self._uses = order[np.argsort(2 * folded.ids[order] + (order < own_start), kind="stable")]
        self._counts = np.append(folded.counts, 0)
        self._starts = offsets_of(folded.counts)

    def types(self, words: Sequence[str]) -> Ints:
        """A word that the text lacks gets the number after the last."""
        return np.array([self._types.get(word, len(self._types)) for word in words], np.int64)

    def counts(self, types: Ints) -> Ints:
        return self._counts[types]

    def uses(self, types: Ints, most: int) -> Ints:
        """The first positions of each type, end to end."""
        return self._uses[ranges(self._starts[types], np.minimum(self._counts[types], most))]


def reconciled(supervision: Supervision) -> Dictionary:
    """An answered word may also take any tag that it was given in a sentence."""
    dictionary, gold = supervision.dictionary, supervision.gold
    if gold is None:
        return dictionary
    entries, text = dict(dictionary.entries), gold.corpus.folded
    tagged = np.flatnonzero(gold.word_weights)
    labels = gold.tag_weights[tagged].argmax(axis=1)
    for number, label in set(zip(text.ids[tagged].tolist(), labels.tolist(), strict=True)):
        word = dictionary.capitals.get(text.vocabulary[number], text.vocabulary[number])
        if entries.get(word):
            entries[word] |= {gold.tags[label]}
    return replace(dictionary, entries=entries)


@dataclass(frozen=True, eq=False)
class TaggedUses:
    """`corpus` has the tagged sentences, then a few words around some uses of each answered word.

    The word at `positions[k]` has one of the tags `allowed[k]`, and counts `weights[k]` times. Its
    `reach`, up to one, is how much it says of the word's other uses. A handful of tags is too
    small a sample to go by, even if each is right, and gets less `trust`.
    """

    corpus: Corpus
    positions: Ints
    allowed: Flags
    weights: Floats
    reach: Floats
    in_context: Flags
    trust: float = 1

    @classmethod
    def of(
        cls,
        dictionary: Dictionary,
        gold: Evidence | None,
        tags: TagSet,
        index: WordIndex,
        settings: SupervisionSettings,
    ) -> Self:
        parts = [answers := cls._of_answers(dictionary, tags, index, settings)]
        # An answer speaks for a word's usual sense, so it counts twice.
        told = float(2 * answers.weights.sum() + (gold.word_weights.sum() if gold else 0))
        if gold:
            most = float(np.interp(told, list(MOST_NEEDED), list(MOST_NEEDED.values())))
            parts.insert(0, cls._in_sentences(gold, tags, index, settings.common, most))
        starts = offsets_of([part.corpus.word_count for part in parts])
        enough = min(settings.full_trust, AMPLE_SHARE * index.text.word_count)
        return cls(
            Corpus.join([part.corpus for part in parts]),
            np.concatenate([start + p.positions for start, p in zip(starts, parts, strict=False)]),
            np.concatenate([part.allowed for part in parts]),
            np.concatenate([part.weights for part in parts]),
            np.concatenate([part.reach for part in parts]),
            np.concatenate([part.in_context for part in parts]),
            min(told / enough, 1) ** TRUST_POWER,
        )

    @classmethod
    def _in_sentences(
        cls, gold: Evidence, tags: TagSet, index: WordIndex, common: float, most: float
    ) -> Self:
        """People correct just the rare senses, so the commoner a word, the more uses must agree."""
        text, positions = gold.corpus.folded, np.flatnonzero(gold.word_weights)
        allowed, words = gold.weights_over(tags)[positions] > 0, text.ids[positions]
        senses = words.astype(np.int64) * len(tags) + allowed.argmax(axis=1)
        _, sense, agreeing = np.unique(senses, return_inverse=True, return_counts=True)
        counts = index.counts(index.types(text.vocabulary))[words]
        needed = np.clip(counts / max(common * index.text.word_count, FEW_USES), 1, most)
        reach = np.minimum(agreeing[sense] / needed, 1) ** 2
        ones = np.ones(len(positions))
        return cls(gold.corpus, positions, allowed, ones, reach, ones > 0)

    @classmethod
    def _of_answers(
        cls, dictionary: Dictionary, tags: TagSet, index: WordIndex, settings: SupervisionSettings
    ) -> Self:
        text, types, most = index.text, index.types(dictionary.words), settings.answer_uses
        counts, uses = np.minimum(index.counts(types), most), index.uses(types, most)
        sentences = text.sentence_of[uses]
        starts = np.maximum(uses - REACH, text.offsets[sentences])
        ends = np.minimum(uses + REACH + 1, text.offsets[sentences + 1])
        stretches = text.stretches(starts, ends - starts).compacted()
        allowed = np.repeat(dictionary.allowed(tags), counts, axis=0)
        weights = settings.answer_weight / np.sqrt(np.repeat(counts, counts))
        positions, ones = stretches.offsets[:-1] + uses - starts, np.ones(len(uses))
        return cls(stretches, positions, allowed, weights, ones, ones == 0)
