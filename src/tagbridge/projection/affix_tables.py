"""The tables of Mishra et al. (2017), which turn the affixes of one language into another's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from tagbridge.aligners.links import Links
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.text.corpus import intern

PREFIXES = {f"prefix {length}": slice(length) for length in range(1, 8)}
SUFFIXES = {f"suffix {length}": slice(-length, None) for length in range(1, 5)}
AFFIXES = PREFIXES | SUFFIXES
"""Where each affix lies in a word. A word too short for one stands for it whole."""


class Mapped(NamedTuple):
    """The likeliest target value, its share of the source value's links, and their sum."""

    target: str
    probability: float
    links: float


Table = dict[str, Mapped]


def features_of(word: str) -> list[str]:
    """The word, its eleven affixes and its length."""
    return [word, *(word[part] for part in AFFIXES.values()), str(len(word))]


@dataclass(frozen=True, eq=False)
class AffixTables:
    words: Table
    affixes: dict[str, Table]

    @classmethod
    def of(cls, links: Links) -> Self:
        source, target = links.bitext.source.canonical, links.bitext.target.canonical
        ends = source.ids[links.source], target.ids[links.target]
        shape = len(source.vocabulary), len(target.vocabulary)
        pairs = csr_array((links.probability, ends), shape).tocoo()

        def table(part: slice) -> Table:
            left, sources = intern(word[part] for word in source.vocabulary)
            right, targets = intern(word[part] for word in target.vocabulary)
            return _likeliest(left[pairs.row], right[pairs.col], pairs.data, sources, targets)

        return cls(table(slice(None)), {name: table(part) for name, part in AFFIXES.items()})

    def rewritten(self, word: str) -> list[str]:
        """`features_of` a source word, in the target language.

        An unknown word stays as it is, and an unknown affix takes the next shorter one's value.
        """
        values = [self.words[word].target if word in self.words else word]
        for series in (PREFIXES, SUFFIXES):
            shorter = ""
            for name, part in series.items():
                mapped = self.affixes[name].get(word[part])
                shorter = mapped.target if mapped else shorter
                values.append(shorter)
        return [*values, str(len(word))]


def _likeliest(
    source: Ints, target: Ints, weights: Floats, sources: Sequence[str], targets: Sequence[str]
) -> Table:
    sums = csr_array((weights, (source, target)), (len(sources), len(targets))).tocoo()
    order = np.lexsort((-sums.data, sums.row))
    best = order[np.diff(sums.row[order], prepend=-1) > 0]
    totals = np.bincount(sums.row, sums.data)[sums.row[best]]
    columns = (sums.row[best], sums.col[best], sums.data[best] / totals, totals)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return {sources[row]: Mapped(targets[column], *figures) for row, column, *figures in rows}
