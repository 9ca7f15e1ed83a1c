"""The default aligner: two HMMs, one for each direction, trained to agree (Liang et al. 2006)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import starmap
from operator import call
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from tagbridge.aligners.attach import Roles, attached
from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.blocks import Block, blocks_of, last_pass
from tagbridge.aligners.hmm_kernels import BACK, JUMPS, Round, Side, expect, tally
from tagbridge.aligners.lexicon import FIRST_SCORES, LinkCounts, PairScorer, Vocabulary, linked
from tagbridge.aligners.links import Links
from tagbridge.formats.checks import require
from tagbridge.formats.modelfile import State, pack_strings
from tagbridge.runtime.arrays import Floats, Ints, normalized
from tagbridge.runtime.progress import track
from tagbridge.runtime.threads import ordered_map
from tagbridge.text.corpus import Corpus


class Schedule(NamedTuple):
    """Rounds of Model 1 and of the HMM, and the links in a block that make a pair worth keeping."""

    plain: int
    jumping: int
    least_count: float


# From `AMPLE_WORDS` a side, less work gives links as good.
THOROUGH, BRISK = Schedule(2, 3, 1e-4), Schedule(1, 2, 3e-3)
AMPLE_WORDS = 500_000
BACKOFF = 20.0
UNLINKED = 0.05
# The commonest words of each side have jump tables of their own.
JUMP_CONTEXTS = 100
JUMP_PRIOR = 30.0
# Cells whose two posteriors sum to less are forgotten.
THRESHOLD = 0.02
# Nor does training count those whose product is less.
LEAST_AGREEMENT = 1e-4

_SIDES = ("source", "target")


@dataclass(frozen=True, eq=False)
class _Language:
    """One side's words, with how readily each goes unlinked; 1 is the average."""

    vocabulary: Vocabulary
    null_weights: Floats

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        return cls(Vocabulary.of(corpus), np.ones(len(corpus.folded.vocabulary), np.float32))

    @classmethod
    def from_state(cls, state: State, side: str) -> Self:
        words = state.vocabulary(f"{side}.words")
        uses = state.array(f"{side}.uses", np.int64, [len(words)], 0, 1e12)
        null_weights = state.array(f"{side}.aloofness", np.float32, [len(words)], least=1e-20)
        return cls(Vocabulary(words, uses), null_weights)

    def by_type(self, numbers: Ints) -> tuple[Floats, Ints]:
        """The weight of no link and the jump context of some words, known or not."""
        size = max(len(self.null_weights), int(numbers.max(initial=0)) + 1)
        null_weights = np.pad(
            self.null_weights, (0, size - len(self.null_weights)), constant_values=1
        )
        contexts = np.zeros(size, np.int32)
        commonest = self.vocabulary.by_use[:JUMP_CONTEXTS]
        contexts[commonest] = 1 + np.arange(len(commonest))
        return (UNLINKED * null_weights)[numbers], contexts[numbers]

    def roles(self, corpus: Corpus, words: Ints, count: Floats) -> Roles:
        known, numbers = self.vocabulary.extended(corpus)
        uses, links = known.uses[numbers], linked(words, count, len(known.uses))[numbers]
        return Roles.of(corpus.folded.vocabulary, uses, links, int(known.uses.sum()))

    def updated(self, words: Ints, count: Floats) -> Self:
        uses = self.vocabulary.uses
        unlinked = np.maximum(uses - linked(words, count, len(uses)), 0)
        average = max(unlinked.sum() / max(uses.sum(), 1), 1e-3)
        rate = (unlinked + 3 * average) / (uses + 3)
        return replace(self, null_weights=(rate / average).astype(np.float32))


_Expected = Iterator[tuple[Ints, Floats, Floats]]


@dataclass(frozen=True, eq=False)
class HmmAligner:
    name: ClassVar[str] = "hmm"
    symmetrization: ClassVar[str] = "posterior"

    source: _Language
    target: _Language
    counts: LinkCounts
    jumps: Floats

    @classmethod
    def fit(cls, bitext: Bitext) -> Self:
        jumps = np.exp(-0.7 * np.abs(np.arange(JUMPS + 1) - BACK - 1))
        jumps[JUMPS] = 0.5
        tables = np.tile(normalized(jumps), (2, JUMP_CONTEXTS + 1, 1)).astype(np.float32)
        aligner = cls(
            _Language.of(bitext.source), _Language.of(bitext.target), LinkCounts.none(), tables
        )
        words = (bitext.source.word_count + bitext.target.word_count) / 2
        plain, jumping, least_count = THOROUGH if words < AMPLE_WORDS else BRISK
        for use_jumps in track("Aligning words", [False] * plain + [True] * jumping):
            aligner = aligner._improved(bitext, use_jumps, least_count)
        return aligner

    def align(self, bitext: Bitext) -> Links:
        parts = (
            (places[:, 0] + block.first_source, places[:, 1] + block.first_target, *posteriors.T)
            for block, found in self._expect(bitext, Round(True, False, THRESHOLD, 0.0))
            for places, posteriors, _ in found
        )
        with last_pass(bitext):
            return Links.of(bitext, parts)

    def decided(self, links: Links) -> Links:
        """The `posterior` links, with some of their unlinked neighbours attached."""
        return attached(
            links,
            self.source.roles(links.bitext.source, self.counts.source, self.counts.count),
            self.target.roles(links.bitext.target, self.counts.target, self.counts.count),
        )

    def _expect(self, bitext: Bitext, round: Round) -> Iterator[tuple[Block, _Expected]]:
        scorer = PairScorer(bitext, self.source.vocabulary, self.target.vocabulary)
        # Early rounds agree on few links, and a prior of full weight would drown those.
        words = max(int(self.target.vocabulary.uses.sum()), 1)
        agreed = 2 * float(self.counts.count.sum(dtype=np.float64)) / words
        scorer.learn(self.counts, BACKOFF * min(agreed or 1, 1))
        by_type = (
            self.source.by_type(scorer.source_numbers),
            self.target.by_type(scorer.target_numbers),
        )
        for block in blocks_of(bitext, scorer.signatures):
            cells = block.cells
            ours, theirs = (Side(*w, *rest) for w, rest in zip(block.words, by_type, strict=True))
            index = cells.offsets, cells.pairs, cells.first_pair
            given = (ours, theirs, self.jumps, round)
            if self._needs_no_scores(round):
                arguments: tuple[Any, ...] = (*index, FIRST_SCORES, *given, block.likeness)
            else:
                scorer.score(cells, block.likeness, block.scores)
                arguments = (*index, block.scores, *given)
            jobs = [partial(expect, first, end, *arguments) for first, end in cells.chunks()]
            yield block, ordered_map(call, jobs)

    def _needs_no_scores(self, round: Round) -> bool:
        return not (round.use_jumps or len(self.counts.count))

    def _improved(self, bitext: Bitext, use_jumps: bool, least_count: float) -> Self:
        """One round of expectation and maximisation."""
        taken = np.zeros(self.jumps.shape)

        round = Round(use_jumps, use_jumps, THRESHOLD, LEAST_AGREEMENT)

        def agreed(found: _Expected) -> Iterator[tuple[Ints, Floats]]:
            for places, posteriors, jumps in found:
                taken[:] += jumps
                yield places[:, 2].copy(), posteriors[:, 0] * posteriors[:, 1]

        def counted(block: Block, found: _Expected) -> LinkCounts:
            # The sums take the place of the scores, so links wait until those have been read.
            links = agreed(found) if self._needs_no_scores(round) else list(agreed(found))
            sums = block.scores
            sums.fill(0)
            for pairs, strengths in links:
                tally(pairs, strengths, sums)
            return LinkCounts.of(block.cells, sums, least_count)

        counts = LinkCounts.total(starmap(counted, self._expect(bitext, round)))
        if not use_jumps:
            return replace(self, counts=counts)
        overall = normalized(taken.sum(axis=1, keepdims=True) + self.jumps[:, :1])
        return type(self)(
            self.source.updated(counts.source, counts.count),
            self.target.updated(counts.target, counts.count),
            counts,
            normalized(taken + JUMP_PRIOR * overall).astype(np.float32),
        )

    def state(self) -> State:
        arrays = {f"links.{name}": column for name, column in self.counts._asdict().items()}
        for name, language in zip(_SIDES, (self.source, self.target), strict=True):
            arrays[f"{name}.words"] = pack_strings(language.vocabulary.words)
            arrays[f"{name}.uses"] = language.vocabulary.uses
            arrays[f"{name}.aloofness"] = language.null_weights
        return State({}, arrays | {"jumps": self.jumps})

    @classmethod
    def from_state(cls, state: State) -> Self:
        source, target = (_Language.from_state(state, side) for side in _SIDES)
        shape = [len(state.arrays["links.count"])]
        counts = LinkCounts(
            state.array("links.source", np.int32, shape, 0, len(source.null_weights) - 1),
            state.array("links.target", np.int32, shape, 0, len(target.null_weights) - 1),
            state.array("links.count", np.float32, shape, least=0),
            state.array("links.own", np.float32, shape, 0, 1.01),
        )
        require((counts.source[1:] >= counts.source[:-1]).all(), "links.source is out of order")
        require((counts.own <= 1.01 * counts.count).all(), "links.own exceeds links.count")
        jumps = state.array("jumps", np.float32, [2, JUMP_CONTEXTS + 1, JUMPS + 1], 0, 1)
        require(np.allclose(jumps.sum(axis=2), 1, atol=0.01), "jumps are no probabilities")
        return cls(source, target, counts, jumps)
