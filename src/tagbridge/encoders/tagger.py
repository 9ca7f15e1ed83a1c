"""A tagger that reads the vectors of a pretrained encoder. It needs PyTorch to run."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

from tagbridge.encoders import XLM_R
from tagbridge.encoders.head import Head, train_head
from tagbridge.encoders.loading import encoder_state, read_encoder, stored_encoder
from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Floats, Ints, normalized
from tagbridge.text.corpus import Corpus
from tagbridge.text.dictionary import EMPTY_DICTIONARY, Dictionary
from tagbridge.text.evidence import Evidence
from tagbridge.text.tagset import TagSet

if TYPE_CHECKING:
    from tagbridge.encoders.network import Encoder


@dataclass(frozen=True, eq=False)
class EncoderTagger:
    """The words of `dictionary` get none but their own tags."""

    name: ClassVar[str] = "encoder"

    tags: TagSet
    encoder: "Encoder"
    head: Head
    dictionary: Dictionary = EMPTY_DICTIONARY

    @classmethod
    def fit(
        cls,
        evidence: Evidence,
        seed: int,
        encoder: "Encoder | None" = None,
        fine_tune: bool = False,
    ) -> Self:
        encoder = encoder or read_encoder(XLM_R)
        head = train_head(encoder.encode(evidence.corpus), evidence, seed)
        if fine_tune:
            from tagbridge.encoders.tuning import fine_tuned

            encoder, head = fine_tuned(encoder, head, evidence, seed)
        return cls(evidence.tags, encoder, head)

    def predict(self, corpus: Corpus) -> Ints:
        labels: Ints = self.probabilities(corpus).argmax(axis=1)
        return labels

    def probabilities(self, corpus: Corpus) -> Floats:
        found = self.encoder.encode(corpus, self.head.probabilities)
        allowed = self.dictionary.allowed(self.tags, corpus.folded.vocabulary)[corpus.folded.ids]
        bound = allowed.any(axis=1)
        found[bound] = normalized((found[bound] + 1e-9) * allowed[bound])
        return found

    def state(self) -> State:
        state = encoder_state(self.encoder)
        entries = {word: sorted(tags) for word, tags in self.dictionary.entries.items()}
        values = {"tags": list(self.tags), "dictionary": entries}
        return State(state.values | values, state.arrays | self.head._asdict())

    @classmethod
    def from_state(cls, state: State) -> Self:
        head = Head(*(state.arrays[name] for name in Head._fields))
        entries = {word: frozenset(tags) for word, tags in state.values["dictionary"].items()}
        return cls(tuple(state.values["tags"]), stored_encoder(state), head, Dictionary(entries))
