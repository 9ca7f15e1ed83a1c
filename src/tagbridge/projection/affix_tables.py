"""The tables of Mishra et al. (2017), which turn the affixes of one language into another's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from tagbridge.aligners.links import Links
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.text.affixes import AFFIXES, PREFIXES, SUFFIXES, affix
from tagbridge.text.corpus import intern


class Mapped(NamedTuple):
    """The likeliest target value, its share of the source value's links, and their sum."""

    target: str
    probability: float
    links: float


Table = dict[str, Mapped]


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

        def table(value: Callable[[str], str]) -> Table:
            left, sources = intern(map(value, source.vocabulary))
            right, targets = intern(map(value, target.vocabulary))
            found = _likeliest(left[pairs.row], right[pairs.col], pairs.data, sources, targets)
            found.pop("", None)
            return found

        affixes = {name: table(partial(affix, length=length)) for name, length in AFFIXES.items()}
        return cls(table(str), affixes)

    def rewritten(self, word: str) -> list[str]:
        """`features_of` a source word, in the target language.

        An unknown affix takes the next shorter one's value. An unknown word stays as it is, and
        has no length: most are names, and the CRF would learn that long words are names.
        """
        translation = self.words[word].target if word in self.words else ""
        values = [translation or word]
        for series in (PREFIXES, SUFFIXES):
            shorter = ""
            for name, length in series.items():
                value = affix(word, length)
                mapped = self.affixes[name].get(value)
                shorter = mapped.target if mapped else shorter
                values.append(value and shorter)
        return [*values, str(len(translation) or "")]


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
