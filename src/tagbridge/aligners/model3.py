"""IBM Model 3 in one direction: each target word has one source word, or none."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.ibm3_kernels import (
    FERTILITIES,
    REACH,
    Expected,
    Pairs,
    Tables,
    expect,
    tally,
)
from tagbridge.aligners.links import Links
from tagbridge.formats import checks
from tagbridge.formats.modelfile import State, pack_strings
from tagbridge.runtime.arrays import Floats, Ints, normalized
from tagbridge.runtime.progress import track
from tagbridge.runtime.threads import ordered_map
from tagbridge.text.corpus import places_in

# The model that each round of training uses. More of Model 2 ties links to the diagonal.
SCHEDULE = (1,) * 6 + (2,) + (3,) * 4
# Added to the count of every pair of words, so that rare words do not collect links (Moore 2004).
PSEUDOCOUNT = 0.001
# A word's fertilities are mixed with this many uses of the average word.
FERTILITY_PRIOR = 30.0
# Links and counts below this are forgotten.
THRESHOLD = 0.01

_FIRST_FERTILITIES = np.array([0.2, 0.65, 0.1, *(0.04 * 0.2 ** np.arange(FERTILITIES - 3))])


class Scored(NamedTuple):
    """Links with no `reverse` opinion, and each pair's log probability per target word."""

    links: Links
    scores: Floats


@dataclass(frozen=True, eq=False)
class Model3:
    """Expected counts. Those of source type `e` with `targets` start at `first_count[e]`."""

    name: ClassVar[str] = "model-3"

    source_words: list[str]
    target_words: list[str]
    first_count: Ints
    targets: Ints
    counts: Tables

    @classmethod
    def fit(cls, bitext: Bitext) -> Self:
        cells, pairs = bitext.cells, _pairs(bitext)
        source, target = bitext.source.folded.vocabulary, bitext.target.folded.vocabulary

        def nothing() -> Tables:
            return Tables(
                np.zeros(len(cells.pair_target), np.float32),
                np.zeros(len(target)),
                np.zeros(2 * REACH + 1),
                np.zeros((len(source), FERTILITIES)),
                np.zeros(2),
            )

        counts = nothing()
        for model in track("Aligning words", SCHEDULE):
            if model == 1:
                counts.distance[:] = 0
            totals = _row_sums(counts.translation, cells.first_pair)
            tables = _probabilities(counts, totals, cells.first_pair, counts)
            counts = nothing()
            for part, found in _expect(bitext, tables, fertile=model == 3):
                tally(*part, pairs, found, counts)
        kept = np.flatnonzero(counts.translation > THRESHOLD)
        counts = counts._replace(translation=counts.translation[kept])
        first_count = np.searchsorted(kept, cells.first_pair)
        return cls(source, target, first_count, cells.pair_target[kept], counts)

    def align(self, bitext: Bitext) -> Scored:
        offsets = bitext.cells.offsets
        places, chances, scores = [], [], []
        for (first, _), found in _expect(bitext, self._tables(bitext), fertile=True):
            likely = np.flatnonzero(found.cells > THRESHOLD)
            places.append(offsets[first] + likely)
            chances.append(found.cells[likely])
            scores.append(found.scores)
        cell, forward = np.concatenate(places), np.concatenate(chances)
        pair = np.searchsorted(offsets, cell, side="right") - 1
        row, column = np.divmod(cell - offsets[pair], bitext.target.lengths[pair])
        source = (bitext.source.offsets[pair] + row).astype(np.int32)
        target = (bitext.target.offsets[pair] + column).astype(np.int32)
        links = Links(bitext, source, target, forward, np.zeros_like(forward))
        return Scored(links, np.concatenate(scores) / np.maximum(bitext.target.lengths, 1))

    def _tables(self, bitext: Bitext) -> Tables:
        """The probabilities of another bitext's types. A new word has no counts."""
        cells, known = bitext.cells, self.counts
        source = places_in(self.source_words, bitext.source.folded.vocabulary)
        target = places_in(self.target_words, bitext.target.folded.vocabulary)
        first_count = np.pad(self.first_count, (0, 1), mode="edge")
        shape = (len(self.source_words) + 1, len(self.target_words) + 1)
        matrix = csr_array((known.translation, self.targets, first_count), shape).sorted_indices()
        rows = np.repeat(source, np.diff(cells.first_pair))
        counts = known._replace(
            translation=matrix[rows, target[cells.pair_target]],
            empty=np.pad(known.empty, (0, 1))[target],
            fertility=np.pad(known.fertility, ((0, 1), (0, 0)))[source],
        )
        totals = _row_sums(known.translation, first_count)[source]
        return _probabilities(counts, totals, cells.first_pair, known)

    def state(self) -> State:
        arrays = {
            "source_words": pack_strings(self.source_words),
            "target_words": pack_strings(self.target_words),
            "first_count": self.first_count,
            "targets": self.targets,
        }
        return State({}, arrays | self.counts._asdict())

    @classmethod
    def from_state(cls, state: State) -> Self:
        source, target = state.vocabulary("source_words"), state.vocabulary("target_words")
        targets = state.array("targets", np.int32, [None], 0, len(target) - 1)
        first_count = state.array("first_count", np.int64, [len(source) + 1])
        counts = Tables(
            state.array("translation", np.float32, [len(targets)], least=0),
            state.array("empty", np.float64, [len(target)], least=0),
            state.array("distance", np.float64, [2 * REACH + 1], least=0),
            state.array("fertility", np.float64, [len(source), FERTILITIES], least=-THRESHOLD),
            state.array("insertion", np.float64, [2], least=0),
        )
        checks.offsets("first_count", first_count, len(targets))
        return cls(source, target, first_count, targets, counts)


def _probabilities(counts: Tables, totals: Floats, first_pair: Ints, trained: Tables) -> Tables:
    """The maximisation step for some types, where `trained` has the counts of all types."""
    unseen = PSEUDOCOUNT * len(trained.empty)
    translation = counts.translation + np.float32(PSEUDOCOUNT)
    translation *= np.repeat((1 / (totals + unseen)).astype(np.float32), np.diff(first_pair))
    average = normalized(trained.fertility.sum(axis=0) + _FIRST_FERTILITIES)
    return Tables(
        translation,
        (counts.empty + PSEUDOCOUNT) / (trained.empty.sum() + unseen),
        normalized(counts.distance + 1),
        normalized(counts.fertility + FERTILITY_PRIOR * average),
        normalized(counts.insertion + 1),
    )


def _row_sums(values: Floats, starts: Ints) -> Floats:
    sums: Floats = np.add.reduceat(np.pad(values, (0, 1)), starts[:-1]) * (np.diff(starts) > 0)
    return sums


def _pairs(bitext: Bitext) -> Pairs:
    source, target, cells = bitext.source.folded, bitext.target.folded, bitext.cells
    words = (source.offsets, source.ids, target.offsets, target.ids)
    return Pairs(*words, cells.offsets, cells.pairs, cells.first_pair)


def _expect(
    bitext: Bitext, tables: Tables, fertile: bool
) -> Iterator[tuple[tuple[int, int], Expected]]:
    pairs = _pairs(bitext)
    return ordered_map(
        lambda part: (part, expect(part[0], part[1], pairs, tables, fertile)), bitext.cells.chunks()
    )
