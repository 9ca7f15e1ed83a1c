"""Evidence: what is believed about the tags of a text. Every tagger trains on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.text.corpus import Corpus
from tagbridge.text.tagset import UNTAGGED, TagSet


def widened(rows: Floats, own: TagSet, tags: TagSet) -> Floats:
    """Rows with a column for each of their `own` tags, over a larger set."""
    if tags == own:
        return rows
    wide = np.zeros((len(rows), len(tags)), np.float32)
    wide[:, list(map(tags.index, own))] = rows
    return wide


@dataclass(frozen=True, eq=False)
class Evidence:
    """A weight for each tag of each word, and a weight for the word.

    Only the ratios within a row of `tag_weights` matter, and zero rules a tag out; every row
    allows some tag. A word of weight zero serves only as context for its neighbours.
    """

    corpus: Corpus
    tags: TagSet
    tag_weights: Floats
    word_weights: Floats

    @classmethod
    def from_labels(cls, corpus: Corpus, tags: TagSet, labels: Ints) -> Self:
        """One certain tag for each word, and no opinion where the label is `UNTAGGED`."""
        tagged = labels != UNTAGGED
        tag_weights = np.eye(len(tags), dtype=np.float32)[labels]
        tag_weights[~tagged] = 1
        return cls(corpus, tags, tag_weights, tagged.astype(np.float32))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Several texts as one, over all their tags."""
        tags = tuple(sorted({tag for part in parts for tag in part.tags}))
        if len(parts) == 1 and tags == parts[0].tags:
            return parts[0]
        return cls(
            Corpus.join([part.corpus for part in parts]),
            tags,
            np.concatenate([part.weights_over(tags) for part in parts]),
            np.concatenate([part.word_weights for part in parts]),
        )

    def weights_over(self, tags: TagSet) -> Floats:
        """`tag_weights` with a column for each tag of a larger set."""
        return widened(self.tag_weights, self.tags, tags)

    def select(self, sentences: Ints) -> "Evidence":
        words = self.corpus.positions(sentences)
        corpus = self.corpus.select(sentences)
        return Evidence(corpus, self.tags, self.tag_weights[words], self.word_weights[words])
