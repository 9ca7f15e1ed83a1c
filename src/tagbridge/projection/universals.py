"""What holds of tags in any language. Which tags it holds of is read from the source text."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagbridge.runtime.arrays import Flags, Floats, normalized, sum_rows
from tagbridge.text.corpus import Corpus
from tagbridge.text.tagset import TagSet
from tagbridge.text.word_types import KINDS, LETTERS, LOWER, WordTypes, kinds

# A class is open if its words are new at least this often, relative to all words.
OPEN_NOVELTY = 0.8
# A word rarer than this is seldom a function word.
RARE = 1e-4
RARE_IN_CLOSED_CLASS = 0.4
NAME_IN_LOWER_CASE = 0.01
POSSESSIVE_SHIFT = 0.7


@dataclass(frozen=True, eq=False)
class Habits:
    """How a source language uses its tags: how often, which are open classes, and what each of
    the `KINDS` of word and each word without letters takes."""

    shares: Floats
    is_open: Flags
    by_kind: Floats
    by_sign: dict[str, Floats]

    @classmethod
    def of(cls, source: Corpus, opinions: Floats) -> Self:
        text = source.folded
        by_type, kind = sum_rows(text.ids, opinions, len(text.vocabulary)), kinds(text.vocabulary)
        novelty = by_type[text.counts == 1].sum(axis=0) / np.maximum(by_type.sum(axis=0), 1)
        usual = min((text.counts == 1).sum() / text.word_count, 0.05)
        signs = np.flatnonzero((kind != LETTERS) & (text.counts > 0)).tolist()
        by_kind = sum_rows(kind, by_type, len(KINDS))
        # A kind that the source lacks is taken to be like its other words without letters.
        by_kind[LETTERS + 1 :] += normalized(by_kind[LETTERS + 1 :].sum(axis=0)) * 1e-3
        return cls(
            normalized(by_type.sum(axis=0)),
            novelty > OPEN_NOVELTY * usual,
            normalized(by_kind),
            {text.vocabulary[sign]: normalized(by_type[sign]) for sign in signs},
        )

    def of_signs(self, types: WordTypes) -> Floats:
        """The tags of each type without letters; zeros for the others."""
        tags: Floats = self.by_kind[types.kind] * (types.kind != LETTERS)[:, None]
        words = types.corpus.folded.vocabulary
        for sign in np.flatnonzero(types.kind != LETTERS).tolist():
            tags[sign] = self.by_sign.get(words[types.folded[sign]], tags[sign])
        return tags

    def plausibility(self, types: WordTypes, tags: TagSet) -> Floats:
        """A factor for each tag of each type."""
        factors = np.ones((len(types), len(tags)), np.float32)
        is_word = types.kind == LETTERS
        of_words = self.by_kind[LETTERS] / (self.by_kind.max(axis=0) + 1e-9)
        factors[is_word] *= np.minimum(30 * of_words, 1) + 1e-4
        is_rare = is_word & (types.uses < RARE * types.corpus.word_count)
        factors[np.ix_(is_rare, ~self.is_open)] *= RARE_IN_CLOSED_CLASS
        if "PROPN" in tags:
            factors[types.case == LOWER, tags.index("PROPN")] = NAME_IN_LOWER_CASE
        return factors


def promote_possessives(opinions: Floats, source: Corpus, tags: TagSet) -> None:
    """A pronoun that stands where determiners stand is mostly translated by a determiner."""
    if not {"PRON", "DET"} <= {*tags}:
        return
    text, labels = source.folded, opinions.argmax(axis=1)
    pronoun, determiner = pair = [tags.index("PRON"), tags.index("DET")]
    slots = np.roll(labels, 1) * len(tags) + np.roll(labels, -1)
    uses = np.bincount(slots, minlength=len(tags) ** 2)
    fillers = sum_rows(slots, opinions[:, pair], len(uses)) / np.maximum(uses, 1)[:, None]
    share = normalized(sum_rows(text.ids, fillers[slots], len(text.vocabulary)))[:, 1]
    moved = opinions[:, pronoun] * POSSESSIVE_SHIFT * np.clip(5 * (share - 0.5), 0, 1)[text.ids]
    opinions[:, pronoun] -= moved
    opinions[:, determiner] += moved
