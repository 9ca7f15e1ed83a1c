"""The tag of every word of a workspace: a person's where there is one, and else the model's."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.taggers import chain
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.supervision import Supervision
from tagbridge.text.tagset import UNTAGGED, TagSet
from tagbridge.workspace.texts import Texts

GIVERS = ("model", "dictionary", "person")
"""Who gave a tag: the model, an answer about the word in general, or one about this use."""
MODEL, DICTIONARY, PERSON = range(3)

DOUBTFUL_BELOW = 0.6


@dataclass(frozen=True, eq=False)
class Tagging:
    texts: Texts
    tags: TagSet
    labels: Ints
    confidences: Floats
    givers: Ints

    @classmethod
    def predicted(cls, texts: Texts, tags: TagSet, tagger: CrfTagger) -> Self:
        parts = tagger.decode(texts.corpus, _best_with_confidence)
        best, confidences = np.concatenate(parts, axis=1)
        labels = np.array(list(map(tags.index, tagger.tags)), np.int16)[best.astype(np.int16)]
        return cls(texts, tags, labels, confidences, np.zeros(len(labels), np.int8))

    def overruled(self, supervision: Supervision) -> Self:
        """With what people have said, whether or not the model has learned it yet."""
        texts, types = self.texts, self.texts.corpus.folded.ids
        said = np.full(len(texts.folded_types), UNTAGGED, np.int16)
        for word, given in supervision.dictionary.entries.items():
            if len(given) == 1 and word in texts.folded_types:
                said[texts.folded_types[word]] = self.tags.index(min(given))
        is_said = said[types] != UNTAGGED
        labels, givers = np.where(is_said, said[types], self.labels), is_said.astype(np.int8)
        for treebank in supervision.sentences:
            ours = np.array(list(map(self.tags.index, treebank.tags)), np.int16)
            starts = treebank.corpus.offsets.tolist()
            for start, words in zip(starts, treebank.corpus.sentences(), strict=False):
                told = treebank.labels[start : start + len(words)]
                places = np.flatnonzero(told != UNTAGGED)
                for first in texts.corpus.offsets[texts.sentences_of(words)].tolist():
                    labels[first + places], givers[first + places] = ours[told[places]], PERSON
        confidences = np.where(givers == MODEL, self.confidences, np.float32(1))
        return replace(self, labels=labels, confidences=confidences, givers=givers)

    def tag(self, position: int) -> str:
        return self.tags[int(self.labels[position])]

    def giver(self, position: int) -> str:
        return GIVERS[int(self.givers[position])]


def _best_with_confidence(scores: Floats, offsets: Ints, transitions: Floats) -> Floats:
    """Both from one pass over the features, as two rows."""
    marginals = chain.marginals(scores, offsets, transitions)
    best = chain.viterbi(scores, offsets, transitions)
    return np.array([best, marginals[np.arange(len(best)), best]], np.float32)
