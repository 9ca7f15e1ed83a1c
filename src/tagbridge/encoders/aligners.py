"""Aligners that compare the vectors of a pretrained encoder: alone, or as a prior for the HMM.

Wang et al. (2022) found LaBSE to suit this best.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.blocks import Block
from tagbridge.aligners.hmm import THRESHOLD, HmmAligner
from tagbridge.aligners.hmm_kernels import Round, Side, expect
from tagbridge.aligners.links import Links
from tagbridge.encoders import LABSE
from tagbridge.encoders.loading import encoder_state, read_encoder, stored_encoder
from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Floats, Ints, chunks, offsets_of, ranges
from tagbridge.runtime.progress import track
from tagbridge.runtime.threads import serial_algebra

if TYPE_CHECKING:
    from tagbridge.encoders.network import Encoder

# Few enough for a chunk to be one block of the HMM, however long its sentences are.
WORDS_PER_CHUNK = 1 << 15
# What cosines are multiplied by before the softmax.
SHARPNESS_ALONE, SHARPNESS_AS_PRIOR, SHARPNESS_BESIDE = 17.0, 12.0, 7.0
# The power of the HMM's own scores beside the prior.
LEXICON_POWER = 0.4


@dataclass(frozen=True, eq=False)
class SimilarityAligner:
    """A softmax in each direction. It learns nothing from the text, so one pair is enough."""

    name: ClassVar[str] = "encoder-alone"
    symmetrization: ClassVar[str] = "posterior"

    encoder: "Encoder"

    @classmethod
    def fit(cls, bitext: Bitext, encoder: "Encoder | None" = None) -> Self:
        return cls(encoder or read_encoder(LABSE))

    def align(self, bitext: Bitext) -> Links:
        return _links(
            bitext, lambda part: _softmaxes(part, _cosines(self.encoder, part), SHARPNESS_ALONE)
        )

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
        return _links(bitext, self._chances)

    def decided(self, links: Links) -> Links:
        return self.hmm.decided(links)

    def _chances(self, bitext: Bitext) -> Floats:
        cosines = _cosines(self.encoder, bitext)
        lengths = np.column_stack([bitext.source.lengths, bitext.target.lengths])
        cells = lengths.prod(axis=1)
        # Scaled to a mean of one, the prior changes nothing where the encoder has no opinion.
        prior = _softmaxes(bitext, cosines, SHARPNESS_AS_PRIOR)
        prior *= np.repeat(lengths, cells, axis=0)
        hmm = self.hmm
        found = _HmmWithPrior(hmm.source, hmm.target, hmm.counts, hmm.jumps, prior).align(bitext)
        # The HMM is too sure of one link for each word; a soft softmax brings back the others.
        chances = _softmaxes(bitext, cosines, SHARPNESS_BESIDE)
        pair, (row, column) = bitext.source.sentence_of[found.source], found.within_sentences()
        places = offsets_of(cells)[pair] + row * lengths[pair, 1] + column
        chances[places] += np.column_stack([found.forward, found.reverse])
        return chances / 2

    def state(self) -> State:
        return encoder_state(self.encoder).with_part("hmm", self.hmm)

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(stored_encoder(state), HmmAligner.from_state(state.part("hmm")[1]))


@dataclass(frozen=True, eq=False)
class _HmmWithPrior(HmmAligner):
    """The HMM looks up scores by pair of types. Here each cell is a pair of its own."""

    prior: Floats

    def _expect(self, bitext: Bitext, round: Round) -> Iterator[tuple[Block, Any]]:
        for block, _ in super()._expect(bitext, round):
            cells, types = block.cells, bitext.source.folded.ids[_cell_words(bitext)[0]]
            scores = block.scores[cells.first_pair[types] + cells.pairs] ** LEXICON_POWER
            own_pairs = np.arange(len(scores), dtype=np.uint32), np.zeros_like(cells.first_pair)
            source, target = (
                Side(*words, *language.by_type(language.vocabulary.extended(text)[1]))
                for words, language, text in zip(
                    block.words,
                    (self.source, self.target),
                    (bitext.source, bitext.target),
                    strict=True,
                )
            )
            given = (cells.offsets, *own_pairs, scores * self.prior, source, target, self.jumps)
            yield block, [expect(first, end, *given, round) for first, end in cells.chunks()]


def _links(bitext: Bitext, chances: Callable[[Bitext], Floats]) -> Links:
    """`chances` gives both directions' probabilities for the cells of some alignable pairs."""
    pairs, sides = np.flatnonzero(bitext.alignable), (bitext.source, bitext.target)
    sizes = offsets_of((bitext.source.lengths + bitext.target.lengths)[pairs])
    ends, probabilities = [np.zeros((2, 0), np.int32)], [np.zeros((2, 0), np.float32)]
    for first, end in track("Comparing words", chunks(sizes, WORDS_PER_CHUNK)):
        chosen = pairs[first:end]
        part = Bitext(bitext.source.select(chosen), bitext.target.select(chosen))
        found = chances(part)
        likely = found.sum(axis=1) > THRESHOLD
        words = zip(sides, _cell_words(part), strict=True)
        ends.append(np.array([side.positions(chosen)[w[likely]] for side, w in words], np.int32))
        probabilities.append(found[likely].T)
    (source, target), (forward, reverse) = np.hstack(ends), np.hstack(probabilities)
    return Links(bitext, source.copy(), target.copy(), forward.copy(), reverse.copy())


def _cosines(encoder: "Encoder", bitext: Bitext) -> Floats:
    """The likeness of the two words of each cell."""
    source, target = (
        map(_unit, np.split(encoder.encode(side), side.offsets[1:-1]))
        for side in (bitext.source, bitext.target)
    )
    with serial_algebra():
        return np.concatenate([(s @ t.T).ravel() for s, t in zip(source, target, strict=True)])


def _unit(vectors: Floats) -> Floats:
    """Less the sentence's mean, which tells more of its language than of any word."""
    rows: Floats = vectors - vectors.mean(axis=0, dtype=np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True) + np.float32(1e-9)
    return rows


def _cell_words(bitext: Bitext) -> tuple[Ints, Ints]:
    """The source word and the target word of each cell."""
    sentence = bitext.source.sentence_of
    widths = bitext.target.lengths[sentence]
    source = np.repeat(np.arange(len(widths)), widths)
    return source, ranges(bitext.target.offsets[sentence], widths)


def _softmaxes(bitext: Bitext, cosines: Floats, inverse_temperature: float) -> Floats:
    """For each cell, its share of its target word and of its source word."""
    weights = np.exp(inverse_temperature * cosines)
    source, target = _cell_words(bitext)
    shares = [weights / np.bincount(words, weights)[words] for words in (target, source)]
    return np.column_stack(shares).astype(np.float32)
