"""What the CRF of Mishra et al. (2017) sees: affixes, length, and the words on either side."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import ClassVar, Self

from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Hashes, Ints
from tagbridge.taggers.attributes import word_hashes
from tagbridge.taggers.features import Template
from tagbridge.text.affixes import features_of
from tagbridge.text.corpus import Corpus

_COLUMNS = len(features_of(""))


@dataclass(frozen=True, eq=False)
class AffixFeatures:
    name: ClassVar[str] = "affixes"

    @property
    def singles(self) -> list[Template]:
        return [*((column, 0) for column in range(_COLUMNS)), (0, -1), (0, 1)]

    @property
    def pairs(self) -> list[tuple[Template, Template]]:
        return []

    def describe(self, corpus: Corpus) -> tuple[Ints, Hashes]:
        text = corpus.canonical
        return text.ids, _hashed(list(map(features_of, text.vocabulary)))

    def state(self) -> State:
        return State({}, {})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls()


@dataclass(frozen=True, eq=False)
class RewrittenFeatures(AffixFeatures):
    """For training only: word `w` of the one text that it describes has `values[types[w]]`."""

    types: Ints
    values: Sequence[Sequence[str]]

    def describe(self, corpus: Corpus) -> tuple[Ints, Hashes]:
        return self.types, _hashed(self.values)


def _hashed(rows: Sequence[Sequence[str]]) -> Hashes:
    """An empty value is no feature."""
    hashes = word_hashes(list(chain.from_iterable(rows)))
    hashes[hashes == word_hashes([""])[0]] = 0
    return hashes.reshape(-1, _COLUMNS)
