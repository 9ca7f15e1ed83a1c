"""Aligners that compare the vectors of a pretrained encoder: alone, or as a prior for the HMM.

The two-way softmax is that of Dou and Neubig (2021), and LaBSE the choice of Wang et al. (2022).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from tagbridge.aligners.bitext import Bitext, Cells
from tagbridge.aligners.hmm import THRESHOLD, HmmAligner
from tagbridge.aligners.lexicon import LinkCounts, PairScorer
from tagbridge.aligners.links import Links
from tagbridge.formats.modelfile import State
from tagbridge.formats.pretrained import LABSE, encoder_state, read_encoder, stored_encoder
from tagbridge.runtime.arrays import Floats, Ints, chunks, offsets_of, ranges
from tagbridge.runtime.progress import track
from tagbridge.runtime.threads import serial_algebra

if TYPE_CHECKING:
    from tagbridge.text.encoder import Encoder

WORDS_PER_CHUNK = 1 << 14
# What cosines are multiplied by before the softmax.
SHARPNESS_ALONE, SHARPNESS_AS_PRIOR, SHARPNESS_BESIDE = 17.0, 12.0, 7.0
# The power of the HMM's own scores beside the prior.
LEXICON_POWER = 0.4


@dataclass(frozen=True, eq=False)
class SimilarityAligner:
    """It learns nothing from the text, so it can align a single pair."""

    name: ClassVar[str] = "encoder-alone"
    symmetrization: ClassVar[str] = "posterior"

    encoder: "Encoder"

    @classmethod
    def fit(cls, bitext: Bitext, encoder: "Encoder | None" = None) -> Self:
        return cls(encoder or read_encoder(LABSE))

    def align(self, bitext: Bitext) -> Links:
        return _links(bitext, _softmaxes(bitext, cosines(self.encoder, bitext), SHARPNESS_ALONE))

    def state(self) -> State:
        return encoder_state(self.encoder)

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(stored_encoder(state))


@dataclass(frozen=True, eq=False)
class GuidedAligner:
    """The HMM knows word order and the corpus's own terms; the encoder knows rare words."""

    name: ClassVar[str] = "encoder"
    symmetrization: ClassVar[str] = "posterior"

    encoder: "Encoder"
    hmm: HmmAligner

    @classmethod
    def fit(cls, bitext: Bitext, encoder: "Encoder | None" = None) -> Self:
        return cls(encoder or read_encoder(LABSE), HmmAligner.fit(bitext))

    def align(self, bitext: Bitext) -> Links:
        likeness = cosines(self.encoder, bitext)
        prior = _softmaxes(bitext, likeness, SHARPNESS_AS_PRIOR)
        # Scaled to a mean of one, the prior changes nothing where the encoder has no opinion.
        sentence = np.repeat(np.arange(len(bitext)), np.diff(bitext.cells.offsets))
        prior *= np.column_stack([bitext.source.lengths, bitext.target.lengths])[sentence]
        guided = _GuidedHmm(**vars(self.hmm), scorer=_CellScorer(bitext, self.hmm, prior))
        found = guided.align(_OwnPairs(bitext.source, bitext.target))
        # The HMM is too sure of one link for each word; a soft softmax brings back the others.
        chances = _softmaxes(bitext, likeness, SHARPNESS_BESIDE)
        pair, (row, column) = bitext.source.sentence_of[found.source], found.within_sentences()
        cells = bitext.cells.offsets[pair] + row * bitext.target.lengths[pair] + column
        chances[cells] += np.column_stack([found.forward, found.reverse])
        return _links(bitext, chances / 2)

    def state(self) -> State:
        return encoder_state(self.encoder).with_part("hmm", self.hmm)

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(stored_encoder(state), HmmAligner.from_state(state.part("hmm")[1]))


def cosines(encoder: "Encoder", bitext: Bitext) -> Floats:
    """The likeness of the two words of each cell."""
    found = [np.zeros(0, np.float32)]
    pairs = np.flatnonzero(bitext.alignable)
    sizes = (bitext.source.lengths + bitext.target.lengths)[pairs]
    for first, end in track("Encoding text", chunks(offsets_of(sizes), 2 * WORDS_PER_CHUNK)):
        sides = [side.select(pairs[first:end]) for side in (bitext.source, bitext.target)]
        source, target = (map(_unit, np.split(encoder.encode(s), s.offsets[1:-1])) for s in sides)
        with serial_algebra():
            found += [
                (ours @ theirs.T).ravel() for ours, theirs in zip(source, target, strict=True)
            ]
    return np.concatenate(found)


def _unit(vectors: Floats) -> Floats:
    """Less the sentence's mean, which tells more of its language than of any word."""
    rows = vectors - vectors.mean(axis=0, dtype=np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True) + np.float32(1e-9)
    return rows


def _cell_words(bitext: Bitext) -> tuple[Ints, Ints]:
    """The source word and the target word of each cell."""
    sentence = bitext.source.sentence_of
    widths = (bitext.target.lengths * bitext.alignable)[sentence]
    source = np.repeat(np.arange(len(widths), dtype=np.int32), widths)
    return source, ranges(bitext.target.offsets[sentence], widths).astype(np.int32)


def _softmaxes(bitext: Bitext, cosines: Floats, sharpness: float) -> Floats:
    """For each cell, its share of its target word and of its source word."""
    weights = np.exp(sharpness * cosines)
    source, target = _cell_words(bitext)
    shares = [weights / np.bincount(words, weights)[words] for words in (target, source)]
    return np.column_stack(shares).astype(np.float32)


def _links(bitext: Bitext, chances: Floats) -> Links:
    forward, reverse = chances.T
    return Links(bitext, *_cell_words(bitext), forward, reverse).keep(forward + reverse > THRESHOLD)


class _OwnPairs(Bitext):
    """The HMM looks up a score for each pair of types. Here every cell is a pair of its own."""

    @cached_property
    def cells(self) -> Cells:
        offsets = offsets_of(self.source.lengths * self.target.lengths * self.alignable)
        first_pair = np.zeros(len(self.source.folded.vocabulary) + 1, np.int64)
        pairs = np.arange(offsets[-1], dtype=np.int32)
        return Cells(offsets, pairs, first_pair, np.zeros(0, np.int32))


class _CellScorer(PairScorer):
    def __init__(self, bitext: Bitext, hmm: HmmAligner, prior: Floats) -> None:
        super().__init__(bitext, hmm.source.vocabulary, hmm.target.vocabulary)
        types = bitext.source.folded.ids[_cell_words(bitext)[0]]
        self.pair_of = self.cells.first_pair[types] + self.cells.pairs
        self.prior = prior

    def score(self, counts: LinkCounts, backoff: float) -> Floats:
        return (super().score(counts, backoff) ** LEXICON_POWER)[self.pair_of] * self.prior


@dataclass(frozen=True, eq=False)
class _GuidedHmm(HmmAligner):
    scorer: PairScorer

    def _scorer(self, bitext: Bitext) -> PairScorer:
        return self.scorer
