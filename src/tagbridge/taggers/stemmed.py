"""Any tagger, reading stems in place of words."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from tagbridge.formats.checks import strings
from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.taggers.contract import TAGGERS, Tagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.stems import LEARNED, Stemmer
from tagbridge.text.tagset import TagSet


@dataclass(frozen=True, eq=False)
class StemmedTagger:
    """`inner` was trained on stems."""

    name: ClassVar[str] = "stemmed"

    stemmer: Stemmer
    inner: Tagger

    @property
    def tags(self) -> TagSet:
        return self.inner.tags

    @classmethod
    def fit(cls, evidence: Evidence, seed: int) -> Self:
        """A CRF on learned stems."""
        stemmer = Stemmer.of(LEARNED, evidence.corpus)
        return cls(stemmer, TAGGERS["crf"].fit(on_stems(evidence, stemmer), seed))

    def predict(self, corpus: Corpus) -> Ints:
        return self.inner.predict(self.stemmer.stemmed(corpus))

    def probabilities(self, corpus: Corpus) -> Floats:
        return self.inner.probabilities(self.stemmer.stemmed(corpus))

    def state(self) -> State:
        return State({"stemmer": self.stemmer.to_json()}, {}).with_part("inner", self.inner)

    @classmethod
    def from_state(cls, state: State) -> Self:
        name, inner = state.part("inner")
        strings("endings", state.values["stemmer"]["endings"])
        stemmer = Stemmer.from_json(state.values["stemmer"])
        return cls(stemmer, TAGGERS.stored(name).from_state(inner))


def on_stems(evidence: Evidence, stemmer: Stemmer | None) -> Evidence:
    return replace(evidence, corpus=stemmer.stemmed(evidence.corpus)) if stemmer else evidence
