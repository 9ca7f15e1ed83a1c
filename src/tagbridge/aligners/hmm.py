"""The default aligner: two HMMs, one for each direction, trained to agree (Liang et al. 2006)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.hmm_kernels import BACK, JUMPS, Side, expect, tally
from tagbridge.aligners.lexicon import LinkCounts, PairScorer, Vocabulary
from tagbridge.aligners.links import Links
from tagbridge.formats.modelfile import State, pack_strings, unpack_strings
from tagbridge.runtime.arrays import Floats, Ints, normalized
from tagbridge.runtime.progress import track
from tagbridge.runtime.threads import ordered_map
from tagbridge.text.corpus import Corpus

MODEL_1_ROUNDS = 2
HMM_ROUNDS = 3
BACKOFF = 20.0
UNLINKED = 0.05
# The commonest words of each side have jump tables of their own.
JUMP_CONTEXTS = 100
JUMP_PRIOR = 30.0
# Cells whose two posteriors sum to less are forgotten.
THRESHOLD = 0.02

_SIDES = ("source", "target")


@dataclass(frozen=True, eq=False)
class _Habits:
    """One side's words, with how readily each goes unlinked; 1 is the average."""

    vocabulary: Vocabulary
    aloofness: Floats

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        return cls(Vocabulary.of(corpus), np.ones(len(corpus.folded.vocabulary), np.float32))

    def side(self, corpus: Corpus, numbers: Ints) -> Side:
        size = max(len(self.aloofness), int(numbers.max(initial=0)) + 1)
        aloofness = np.pad(self.aloofness, (0, size - len(self.aloofness)), constant_values=1)
        commonest = np.argsort(-self.vocabulary.uses, kind="stable")[:JUMP_CONTEXTS]
        contexts = np.zeros(size, np.int32)
        contexts[commonest] = 1 + np.arange(len(commonest))
        types = corpus.folded.ids
        return Side(
            corpus.offsets, (UNLINKED * aloofness)[numbers][types], contexts[numbers][types]
        )

    def updated(self, corpus: Corpus, linked: Floats) -> Self:
        uses = self.vocabulary.uses
        unlinked = np.bincount(corpus.folded.ids, 1 - np.minimum(linked, 1), len(uses))
        average = max(unlinked.sum() / max(uses.sum(), 1), 1e-3)
        rate = (unlinked + 3 * average) / (uses + 3)
        return replace(self, aloofness=(rate / average).astype(np.float32))


@dataclass(frozen=True, eq=False)
class HmmAligner:
    name: ClassVar[str] = "hmm"
    symmetrization: ClassVar[str] = "posterior"

    source: _Habits
    target: _Habits
    counts: LinkCounts
    jumps: Floats

    @classmethod
    def fit(cls, bitext: Bitext) -> Self:
        jumps = np.exp(-0.7 * np.abs(np.arange(JUMPS + 1) - BACK - 1))
        jumps[JUMPS] = 0.5
        tables = np.tile(normalized(jumps), (2, JUMP_CONTEXTS + 1, 1)).astype(np.float32)
        aligner = cls(
            _Habits.of(bitext.source), _Habits.of(bitext.target), LinkCounts.none(), tables
        )
        scorer = aligner._scorer(bitext)
        for use_jumps in track("Aligning words", [False] * MODEL_1_ROUNDS + [True] * HMM_ROUNDS):
            aligner = aligner._improved(bitext, scorer, use_jumps)
        return aligner

    def align(self, bitext: Bitext) -> Links:
        found = list(self._expect(bitext, self._scorer(bitext), use_jumps=True))
        places = np.concatenate([np.zeros((0, 3), np.int32), *(part[0] for part in found)])
        posteriors = np.concatenate([np.zeros((0, 2), np.float32), *(part[1] for part in found)])
        return Links(bitext, *places.T[:2].copy(), *posteriors.T.copy())

    def _scorer(self, bitext: Bitext) -> PairScorer:
        return PairScorer(bitext, self.source.vocabulary, self.target.vocabulary)

    def _expect(
        self, bitext: Bitext, scorer: PairScorer, use_jumps: bool
    ) -> Iterator[tuple[Ints, Floats, Floats]]:
        # Early rounds agree on few links, and a prior of full weight would drown those.
        words = max(int(self.target.vocabulary.uses.sum()), 1)
        agreed = 2 * float(self.counts.count.sum(dtype=np.float64)) / words
        scores = scorer.score(self.counts, BACKOFF * min(agreed or 1, 1))
        cells = bitext.cells
        index = (cells.offsets, cells.pairs, cells.first_pair[bitext.source.folded.ids], scores)
        source = self.source.side(bitext.source, scorer.source_numbers)
        target = self.target.side(bitext.target, scorer.target_numbers)
        arguments = (*index, source, target, self.jumps, use_jumps, THRESHOLD)
        return ordered_map(lambda part: expect(part[0], part[1], *arguments), cells.chunks())

    def _improved(self, bitext: Bitext, scorer: PairScorer, use_jumps: bool) -> Self:
        """One round of expectation and maximisation."""
        cells = bitext.cells
        sums = np.zeros((len(cells.pair_target), 2), np.float32)
        source_linked = np.zeros(bitext.source.word_count, np.float32)
        target_linked = np.zeros(bitext.target.word_count, np.float32)
        taken = np.zeros(self.jumps.shape)
        for places, posteriors, jumps in self._expect(bitext, scorer, use_jumps):
            tally(places, posteriors, sums, source_linked, target_linked)
            taken += jumps
        pairs = np.flatnonzero(sums[:, 0] > 1e-4)
        count, squares = sums[pairs].T
        rows = np.diff(np.searchsorted(pairs, cells.first_pair))
        source = np.repeat(np.arange(len(rows), dtype=np.int32), rows)
        counts = LinkCounts(source, cells.pair_target[pairs], count.copy(), squares / count)
        if not use_jumps:
            return replace(self, counts=counts)
        overall = normalized(taken.sum(axis=1, keepdims=True) + self.jumps[:, :1])
        return type(self)(
            self.source.updated(bitext.source, source_linked),
            self.target.updated(bitext.target, target_linked),
            counts,
            normalized(taken + JUMP_PRIOR * overall).astype(np.float32),
        )

    def state(self) -> State:
        arrays = {f"links.{name}": column for name, column in self.counts._asdict().items()}
        for name, habits in zip(_SIDES, (self.source, self.target), strict=True):
            arrays[f"{name}.words"] = pack_strings(habits.vocabulary.words)
            arrays[f"{name}.uses"] = habits.vocabulary.uses
            arrays[f"{name}.aloofness"] = habits.aloofness
        return State({}, arrays | {"jumps": self.jumps})

    @classmethod
    def from_state(cls, state: State) -> Self:
        arrays = state.arrays
        source, target = (
            _Habits(
                Vocabulary(unpack_strings(arrays[f"{name}.words"]), arrays[f"{name}.uses"]),
                arrays[f"{name}.aloofness"],
            )
            for name in _SIDES
        )
        counts = LinkCounts(*(arrays[f"links.{name}"] for name in LinkCounts._fields))
        return cls(source, target, counts, arrays["jumps"])
