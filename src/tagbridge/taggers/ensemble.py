"""A CRF and a BLSTM that vote. They err on different words, so together they beat either."""

from dataclasses import dataclass
from typing import ClassVar, Self

from tagbridge.formats.checks import require
from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.taggers.blstm import BlstmTagger
from tagbridge.taggers.crf import CrfTagger
from tagbridge.taggers.vectors import Vectors
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.tagset import TagSet


@dataclass(frozen=True, eq=False)
class EnsembleTagger:
    name: ClassVar[str] = "ensemble"

    blstm: BlstmTagger
    crf: CrfTagger

    @property
    def tags(self) -> TagSet:
        return self.crf.tags

    @classmethod
    def fit(cls, evidence: Evidence, seed: int, vectors: Vectors | None = None) -> Self:
        return cls(BlstmTagger.fit(evidence, seed, vectors), CrfTagger.fit(evidence, seed))

    def predict(self, corpus: Corpus) -> Ints:
        labels: Ints = self.probabilities(corpus).argmax(axis=1)
        return labels

    def probabilities(self, corpus: Corpus) -> Floats:
        return (self.blstm.probabilities(corpus) + self.crf.probabilities(corpus)) / 2

    def state(self) -> State:
        return State({}, {}).with_part("blstm", self.blstm).with_part("crf", self.crf)

    @classmethod
    def from_state(cls, state: State) -> Self:
        blstm, crf = state.part("blstm")[1], state.part("crf")[1]
        require(blstm.tags == crf.tags, "the two taggers differ in their tags")
        return cls(BlstmTagger.from_state(blstm), CrfTagger.from_state(crf))
