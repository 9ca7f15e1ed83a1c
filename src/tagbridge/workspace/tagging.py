"""The tag of every word of a workspace: a person's where there is one, and else the model's."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints, chunks
from tagbridge.taggers.contract import Tagger
from tagbridge.text.supervision import Supervision
from tagbridge.text.tagset import UNTAGGED, TagSet
from tagbridge.workspace.texts import Texts

GIVERS = ("model", "dictionary", "person")
"""Who gave a tag: the model, an answer about the word in general, or one about this use."""
MODEL, DICTIONARY, PERSON = range(3)

DOUBTFUL_BELOW = 0.6
_WORDS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Tagging:
    texts: Texts
    tags: TagSet
    labels: Ints
    confidences: Floats
    givers: Ints

    @classmethod
    def predicted(cls, texts: Texts, tags: TagSet, tagger: Tagger) -> Self:
        labels, confidences = [], []
        for first, end in chunks(texts.corpus.offsets, _WORDS_AT_ONCE):
            part = texts.corpus.part(first, end)
            labels.append(tagger.predict(part))
            confidences.append(tagger.probabilities(part)[np.arange(part.word_count), labels[-1]])
        ours = np.array(list(map(tags.index, tagger.tags)), np.int16)[np.concatenate(labels)]
        return cls(texts, tags, ours, np.concatenate(confidences), np.zeros(len(ours), np.int8))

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
