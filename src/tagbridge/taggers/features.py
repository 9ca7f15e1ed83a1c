"""What the CRF sees of a word and its neighbours."""

from dataclasses import dataclass
from typing import ClassVar, Protocol, Self

import numpy as np

from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Hashes, Ints
from tagbridge.runtime.registry import Registry
from tagbridge.taggers.attributes import affix_hashes, shape_hashes
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import respell_all
from tagbridge.text.word_types import kinds

Template = tuple[int, int]
"""A column of attributes, and the offset (-2 to 2) of the word that it is read from."""


class Features(Protocol):
    """Column zero of the attributes names the word itself."""

    name: ClassVar[str]

    @property
    def singles(self) -> list[Template]:
        """Features of one word. They cost nothing to tag with, being summed once per type."""

    @property
    def pairs(self) -> list[tuple[Template, Template]]:
        """Features of two words together, looked up for every word of the text."""

    def describe(self, corpus: Corpus) -> tuple[Ints, Hashes]:
        """The type of each word, and a row of attributes for each type."""

    def state(self) -> State: ...

    @classmethod
    def from_state(cls, state: State) -> Self: ...


FEATURES: Registry[type[Features]] = Registry(
    "feature set",
    {
        "standard": "tagbridge.taggers.features:StandardFeatures",
        "clusters": "tagbridge.taggers.cluster_features:ClusterFeatures",
        "affixes": "tagbridge.taggers.affix_features:AffixFeatures",
    },
)

_AFFIXES = (0, -1, -2, -3, -4, -5, 1, 2, 3, 4, 5)
_WORD, _END_1, _END_2, _END_3, _END_4, _END_5, _START_1, _START_2, _START_3 = range(9)
_SHAPE, _LENGTH, _KIND, STANDARD_COLUMNS = range(len(_AFFIXES), len(_AFFIXES) + 4)
_LONG_WORD = 7


@dataclass(frozen=True, eq=False)
class StandardFeatures:
    """The word in lower case, its affixes, shape and length; less of the words around it."""

    name: ClassVar[str] = "standard"

    @property
    def singles(self) -> list[Template]:
        near = (_WORD, _END_2, _END_3, _START_3, _SHAPE)
        return [
            *((column, 0) for column in range(STANDARD_COLUMNS)),
            *((column, offset) for offset in (-1, 1) for column in near),
            *((_WORD, offset) for offset in (-2, 2)),
        ]

    @property
    def pairs(self) -> list[tuple[Template, Template]]:
        return [
            ((_WORD, -1), (_WORD, 0)),
            ((_WORD, 0), (_WORD, 1)),
            ((_SHAPE, -1), (_SHAPE, 0)),
            ((_SHAPE, 0), (_SHAPE, 1)),
        ]

    def describe(self, corpus: Corpus) -> tuple[Ints, Hashes]:
        words = corpus.canonical.vocabulary
        lower = respell_all(str.lower, words)
        lengths = np.fromiter(map(len, words), np.uint64, len(words))
        return corpus.canonical.ids, np.column_stack(
            [
                affix_hashes(lower, _AFFIXES),
                shape_hashes(words),
                np.minimum(lengths, _LONG_WORD),
                kinds(words).astype(np.uint64) + 1,
            ]
        )

    def state(self) -> State:
        return State({}, {})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls()
