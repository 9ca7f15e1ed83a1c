"""A tagger that reads the vectors of a pretrained encoder. It needs PyTorch to run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

import numpy as np

from tagbridge.encoders import XLM_R
from tagbridge.encoders.head import Head, train_head
from tagbridge.encoders.loading import encoder_state, read_encoder, stored_encoder
from tagbridge.encoders.weighing import pooled
from tagbridge.formats.checks import ascending, require
from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Flags, Floats, Hashes, Ints, find_sorted, normalized
from tagbridge.taggers.attributes import word_hashes
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.dictionary import EMPTY_DICTIONARY, Dictionary
from tagbridge.text.evidence import Evidence
from tagbridge.text.tagset import TagSet

if TYPE_CHECKING:
    from tagbridge.encoders.network import Encoder


class HashedDictionary(NamedTuple):
    """The word that hashes to `keys[k]` may take the tags `rows[k]`."""

    keys: Hashes
    rows: Flags

    @classmethod
    def of(cls, dictionary: "Dictionary | HashedDictionary", tags: TagSet) -> "HashedDictionary":
        if isinstance(dictionary, HashedDictionary):
            return dictionary
        keys, order = np.unique(word_hashes(dictionary.words), return_index=True)
        return cls(keys, dictionary.allowed(tags)[order])

    def allowed(self, tags: TagSet, words: Sequence[str]) -> Flags:
        return np.pad(self.rows, ((1, 0), (0, 0)))[find_sorted(self.keys, word_hashes(words))]


@dataclass(frozen=True, eq=False)
class EncoderTagger:
    """The words of `dictionary` get none but their own tags. A `crf` with the same tags gives a
    second opinion, and the encoder has that `share` of the say."""

    name: ClassVar[str] = "encoder"

    tags: TagSet
    encoder: "Encoder"
    head: Head
    dictionary: Dictionary | HashedDictionary = EMPTY_DICTIONARY
    crf: CrfTagger | None = None
    share: float = 1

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
        if self.crf:
            found = pooled(found, self.crf.probabilities(corpus), self.share)
        allowed = self.dictionary.allowed(self.tags, corpus.folded.vocabulary)[corpus.folded.ids]
        bound = allowed.any(axis=1)
        found[bound] = normalized((found[bound] + 1e-9) * allowed[bound])
        return found

    def state(self) -> State:
        state = encoder_state(self.encoder)
        keys, rows = HashedDictionary.of(self.dictionary, self.tags)
        arrays = self.head._asdict() | {"dictionary.keys": keys, "dictionary.rows": rows}
        arrays |= {"share": np.array([self.share], np.float64)} if self.crf else {}
        state = State(state.values | {"tags": list(self.tags)}, state.arrays | arrays)
        return state.with_part("crf", self.crf) if self.crf else state

    @classmethod
    def from_state(cls, state: State) -> Self:
        tags, encoder = state.tags, stored_encoder(state)
        width, hidden = encoder.width, len(state.arrays["hidden_bias"])
        shapes = [width], [width], [width, hidden], [hidden], [hidden, len(tags)], [len(tags)]
        named = zip(Head._fields, shapes, strict=True)
        head = Head(*(state.array(name, np.floating, shape) for name, shape in named))
        if "dictionary" in state.values:  # format 1
            entries = {word: frozenset(each) for word, each in state.values["dictionary"].items()}
            return cls(tags, encoder, head, HashedDictionary.of(Dictionary(entries), tags))
        keys = ascending("dictionary", state.array("dictionary.keys", np.uint64, [None]))
        rows = state.array("dictionary.rows", np.bool_, [len(keys), len(tags)])
        if "crf" not in state.values:
            return cls(tags, encoder, head, HashedDictionary(keys, rows))
        crf = CrfTagger.from_state(state.part("crf")[1])
        require(crf.tags == tags, "the two taggers differ in their tags")
        (share,) = state.array("share", np.floating, [1], 0, 1).tolist()
        return cls(tags, encoder, head, HashedDictionary(keys, rows), crf, share)
