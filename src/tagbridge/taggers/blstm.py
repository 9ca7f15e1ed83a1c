"""A bidirectional LSTM over word embeddings. Only training it needs PyTorch."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import ClassVar, Self

import numpy as np

from tagbridge.errors import UsageError
from tagbridge.formats.checks import ascending, require
from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Floats, Hashes, Ints, chunks, normalized
from tagbridge.runtime.threads import ordered_map, serial_algebra
from tagbridge.taggers.blstm_network import Inputs, Settings, Weights, input_keys, tag_scores
from tagbridge.taggers.vectors import Vectors
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.tagset import TagSet

WORDS_PER_CHUNK = 1 << 13


def require_torch() -> None:
    if find_spec("torch") is None:
        raise UsageError("training a BLSTM needs PyTorch: pip install 'tagbridge[neural]'")


@dataclass(frozen=True, eq=False)
class BlstmTagger:
    """`keys` names the words and shapes that have embeddings, which add to any `vectors`."""

    name: ClassVar[str] = "blstm"

    tags: TagSet
    keys: Hashes
    vectors: Vectors | None
    weights: Weights

    @classmethod
    def fit(
        cls,
        evidence: Evidence,
        seed: int,
        vectors: Vectors | None = None,
        settings: Settings | None = None,
    ) -> Self:
        require_torch()
        from tagbridge.taggers.blstm_training import train

        types = evidence.corpus.canonical.vocabulary
        keys = np.unique(input_keys(types))
        inputs = Inputs.of(types, keys, vectors)
        weights = train(evidence, inputs, len(keys) + 1, settings or Settings(), seed)
        # Words that were only held out, or never met, have nothing to store.
        kept = np.append(True, weights.embeddings[1:].any(axis=1))
        embeddings = weights.embeddings[kept].astype(np.float16)
        return cls(evidence.tags, keys[kept[1:]], vectors, weights._replace(embeddings=embeddings))

    def predict(self, corpus: Corpus) -> Ints:
        labels: Ints = self.probabilities(corpus).argmax(axis=1)
        return labels

    def probabilities(self, corpus: Corpus) -> Floats:
        words = corpus.canonical

        def tagged(part: tuple[int, int]) -> Floats:
            offsets = words.offsets[part[0] : part[1] + 1]
            types, ids = np.unique(words.ids[offsets[0] : offsets[-1]], return_inverse=True)
            inputs = Inputs.of([words.vocabulary[each] for each in types], self.keys, self.vectors)
            scores = tag_scores(self.weights, inputs, ids, offsets - offsets[0])
            return normalized(np.exp(scores - scores.max(axis=1, keepdims=True)))

        with serial_algebra():
            parts = list(ordered_map(tagged, chunks(words.offsets, WORDS_PER_CHUNK)))
        return np.concatenate([np.zeros((0, len(self.tags)), np.float32), *parts])

    def state(self) -> State:
        own = State({"tags": list(self.tags)}, {"keys": self.keys, **self.weights._asdict()})
        return own.with_part("vectors", self.vectors) if self.vectors else own

    @classmethod
    def from_state(cls, state: State) -> Self:
        vectors = (
            Vectors.from_state(state.part("vectors")[1]) if "vectors" in state.values else None
        )
        keys, tags = ascending("keys", state.array("keys", np.uint64, [None])), len(state.tags)
        width, size = state.arrays["embeddings"].shape[1], state.arrays["from_hidden"].shape[2]
        require(width and size and (not vectors or vectors.width == width), "the widths differ")
        shapes = {
            "embeddings": (len(keys) + 1, width),
            "from_input": (2, 4 * size, width),
            "from_hidden": (2, 4 * size, size),
            "bias": (2, 4 * size),
            "output": (tags, 2 * size),
            "output_bias": (tags,),
        }
        arrays = {name: state.array(name, np.floating, shape) for name, shape in shapes.items()}
        return cls(state.tags, keys, vectors, Weights(**arrays))
