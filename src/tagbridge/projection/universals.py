"""What holds of tags in any language. Which tags it holds of is read from the source text."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagbridge.runtime.arrays import Flags, Floats, normalized, sum_rows
from tagbridge.settings.projection import VoteSettings
from tagbridge.text.corpus import Corpus
from tagbridge.text.tagset import TagSet
from tagbridge.text.word_types import KINDS, LETTERS, LOWER, WordTypes, kinds


@dataclass(frozen=True, eq=False)
class TagStatistics:
    """How a source language uses its tags: which are open classes, and what each of
    the `KINDS` of word and each word without letters takes."""

    is_open: Flags
    by_kind: Floats
    by_sign: dict[str, Floats]

    @classmethod
    def of(cls, source: Corpus, marginals: Floats, settings: VoteSettings) -> Self:
        text = source.folded
        by_type, kind = sum_rows(text.ids, marginals, len(text.vocabulary)), kinds(text.vocabulary)
        novelty = by_type[text.counts == 1].sum(axis=0) / np.maximum(by_type.sum(axis=0), 1)
        usual = min((text.counts == 1).sum() / text.word_count, 0.05)
        signs = np.flatnonzero((kind != LETTERS) & (text.counts > 0)).tolist()
        by_kind = sum_rows(kind, by_type, len(KINDS))
        # A kind that the source lacks is taken to be like its other words without letters.
        by_kind[LETTERS + 1 :] += normalized(by_kind[LETTERS + 1 :].sum(axis=0)) * 1e-3
        return cls(
            novelty > settings.open_novelty * usual,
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

    def plausibility(self, types: WordTypes, tags: TagSet, settings: VoteSettings) -> Floats:
        """A factor for each tag of each type."""
        factors = np.ones((len(types), len(tags)), np.float32)
        is_word = types.kind == LETTERS
        of_words = self.by_kind[LETTERS] / (self.by_kind.max(axis=0) + 1e-9)
        factors[is_word] *= np.minimum(30 * of_words, 1) + 1e-4
        is_rare = is_word & (types.uses < settings.rare * types.corpus.word_count)
        factors[np.ix_(is_rare, ~self.is_open)] *= settings.rare_in_closed_class
        if "PROPN" in tags:
            factors[types.case == LOWER, tags.index("PROPN")] = settings.name_in_lower_case
        return factors
