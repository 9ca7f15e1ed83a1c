"""What every tagger does, and where to find each by name."""

from typing import ClassVar, Protocol, Self

from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.runtime.registry import Registry
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.tagset import TagSet


class Tagger(Protocol):
    """The tags of a sentence depend on that sentence alone."""

    name: ClassVar[str]

    @property
    def tags(self) -> TagSet: ...

    @classmethod
    def fit(cls, evidence: Evidence, seed: int) -> Self: ...

    def predict(self, corpus: Corpus) -> Ints:
        """The number of each word's tag."""

    def probabilities(self, corpus: Corpus) -> Floats:
        """A row for each word, with a column for each tag."""

    def state(self) -> State: ...

    @classmethod
    def from_state(cls, state: State) -> Self: ...


TAGGERS: Registry[type[Tagger]] = Registry(
    "tagger",
    {
        "crf": "tagbridge.taggers.crf:CrfTagger",
        "frequency": "tagbridge.taggers.frequency:FrequencyTagger",
        "blstm": "tagbridge.taggers.blstm:BlstmTagger",
        "ensemble": "tagbridge.taggers.ensemble:EnsembleTagger",
        "hmm": "tagbridge.taggers.hmm:HmmTagger",
        "encoder": "tagbridge.encoders.tagger:EncoderTagger",
    },
    internal={
        "feature-hmm": "tagbridge.taggers.feature_hmm:FeatureHmmTagger",
        "stemmed": "tagbridge.taggers.stemmed:StemmedTagger",
    },
)
