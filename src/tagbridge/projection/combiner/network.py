"""The combiner's layers. The same code runs on arrays here, and on tensors in training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from tagbridge.errors import InputError
from tagbridge.memory import PathLike
from tagbridge.projection.combiner.linked import Translations
from tagbridge.runtime.arrays import Floats, Ints, find_sorted
from tagbridge.taggers.attributes import word_hashes
from tagbridge.text.corpus import Corpus

WEIGHTS = Path(__file__).with_name("weights.safetensors")
# No feature counts as further from its mean than this many standard deviations.
FURTHEST = 4


@dataclass(frozen=True, eq=False)
class Network:
    arrays: Mapping[str, Any]

    @staticmethod
    def load(path: PathLike | None = None) -> "Network":
        """By default, the weights that ship."""
        try:
            stored = load_file(path or WEIGHTS)
        except (OSError, SafetensorError):
            stored = {}
        shapes = {name: array.shape for name, array in stored.items()}
        if not stored or (
            path and shapes != {k: v.shape for k, v in Network.load().arrays.items()}
        ):
            raise InputError("holds no weights for this version's combiner", str(path or WEIGHTS))
        halves = {k: v.astype(np.float32) for k, v in stored.items() if v.dtype == np.float16}
        return Network(stored | halves)

    def standardized(self, name: str, rows: Any) -> Any:
        mean, scale = self.arrays[f"{name}.mean"], self.arrays[f"{name}.scale"]
        return ((rows - mean) * scale).clip(-FURTHEST, FURTHEST)

    def source_words(self, translations: Translations) -> tuple[Ints, Floats]:
        """The row of each source word, or else of its ending, and its share."""
        words, endings = (find_sorted(self.arrays["vocabulary"], each) for each in translations[:2])
        shares = translations.shares
        return np.where(words, words, endings), shares / shares.sum(axis=1, keepdims=True).clip(1)

    def familiarity(self, text: Corpus) -> float:
        """The share of a source text's words that it has an embedding of."""
        words = text.folded
        known = find_sorted(self.arrays["vocabulary"], word_hashes(words.vocabulary)) > 0
        return float(words.counts @ known) / max(words.word_count, 1)

    def of_types(self, rows: Any, language: Any, words: Any, shares: Any, mask: Any = 1) -> Any:
        """Scores for each type's own tags, then those of the word after it, then the one before."""
        linked = (self.arrays["types.embeddings"][words] * shares[:, :, None]).sum(1)
        return self._layers("types", rows, language, linked @ self.arrays["types.linked"], mask)

    def of_groups(self, rows: Any, language: Any, mask: Any = 1) -> Any:
        return self._layers("groups", rows, language, 0, mask)

    def inverse_temperatures(self, language: Any) -> Any:
        """The factors on the CRF's own weights, and on its transitions."""
        return (language @ self.arrays["temperature"] + self.arrays["temperature.bias"]).clip(0.05)

    def regression(self, name: str, inputs: Sequence[float]) -> float:
        """One of the linear models behind the estimate. It does not reach past what it has seen."""
        low, high, slopes = self.arrays[f"{name}.inputs"]
        return float(np.clip(inputs, low, high) @ slopes + self.arrays[f"{name}.bias"][0])

    def unfamiliarity(self, language: Floats) -> float:
        """How far a task lies from those of training, relative to nine in ten of them."""
        gaps = (language - self.arrays["language.mean"]) * self.arrays["language.scale"]
        gaps = gaps[: len(self.arrays["language.precision"])]
        return float(np.sqrt(gaps @ self.arrays["language.precision"] @ gaps))

    def _layers(self, name: str, rows: Any, language: Any, more: Any, mask: Any) -> Any:
        def layer(part: str) -> Any:
            return self.arrays[f"{name}.{part}"]

        hidden = rows @ layer("input") + language @ layer("language") + more + layer("input.bias")
        hidden = hidden.clip(min=0) * mask
        hidden = hidden + (hidden @ layer("inner") + layer("inner.bias")).clip(min=0)
        return hidden @ layer("output") + layer("output.bias")
