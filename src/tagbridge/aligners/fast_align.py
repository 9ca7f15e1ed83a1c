"""fast_align (Dyer et al. 2013): IBM Model 2 with a prior that favours the diagonal.

Each direction is a model of its own, in which a *given* word, or none, makes each *made* word.
"""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple, Self

import numpy as np
from scipy.special import digamma

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.formats.checks import ascending, require
from tagbridge.formats.modelfile import State, pack_strings
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.runtime.jit import kernel
from tagbridge.runtime.progress import track
from tagbridge.runtime.threads import ordered_map
from tagbridge.text.corpus import places_in

# Aligning is the last of the published five rounds.
TRAINING_ROUNDS = 4
NULL_PROBABILITY = 0.08
ALPHA = 0.01
FIRST_TENSION, LEAST_TENSION, MOST_TENSION = 4.0, 0.1, 14.0
TENSION_STEPS, TENSION_RATE = 8, 20.0
# The least probability of a pair of words, and so that of a pair never seen.
FLOOR = np.float32(1e-9)
# Cells whose two posteriors sum to less are forgotten.
THRESHOLD = 0.01


class Direction(NamedTuple):
    """The chance of each pair's made word, and of each made type where no word is given."""

    pairs: Floats
    unlinked: Floats
    tension: float


@dataclass(frozen=True, eq=False)
class FastAligner:
    """Pair `k` has the source word `keys[k] >> 32`, and the target word in the lower bits."""

    name: ClassVar[str] = "fast-align"
    symmetrization: ClassVar[str] = "grow-diag-final-and"

    source_words: list[str]
    target_words: list[str]
    keys: Ints
    forward: Direction
    reverse: Direction

    @classmethod
    def fit(cls, bitext: Bitext) -> Self:
        forward, reverse = _train(bitext, is_forward=True), _train(bitext, is_forward=False)
        kept = np.flatnonzero(np.maximum(forward.pairs, reverse.pairs) > FLOOR)
        keys = _pair_sources(bitext)[kept].astype(np.int64) << 32 | bitext.cells.pair_target[kept]
        order = np.argsort(keys)
        forward, reverse = (
            way._replace(pairs=way.pairs[kept[order]]) for way in (forward, reverse)
        )
        words = bitext.source.folded.vocabulary, bitext.target.folded.vocabulary
        return cls(*words, keys[order], forward, reverse)

    def align(self, bitext: Bitext) -> Links:
        source = places_in(self.source_words, bitext.source.folded.vocabulary)
        target = places_in(self.target_words, bitext.target.folded.vocabulary)
        keys = source[_pair_sources(bitext)] << 32 | target[bitext.cells.pair_target]
        places = np.searchsorted(self.keys, keys)
        places[np.append(self.keys, -1)[places] != keys] = len(self.keys)
        forward, reverse = (
            Direction(
                np.append(way.pairs, FLOOR)[places],
                np.append(way.unlinked, FLOOR)[made],
                way.tension,
            )
            for way, made in ((self.forward, target), (self.reverse, source))
        )
        return _links(bitext, forward, reverse)

    def state(self) -> State:
        arrays = {
            "source.words": pack_strings(self.source_words),
            "target.words": pack_strings(self.target_words),
            "keys": self.keys,
            "forward.pairs": self.forward.pairs,
            "forward.unlinked": self.forward.unlinked,
            "reverse.pairs": self.reverse.pairs,
            "reverse.unlinked": self.reverse.unlinked,
        }
        return State({"forward": self.forward.tension, "reverse": self.reverse.tension}, arrays)

    @classmethod
    def from_state(cls, state: State) -> Self:
        source, target = (state.vocabulary(f"{side}.words") for side in ("source", "target"))
        keys = ascending("keys", state.array("keys", np.int64, [None], 0, (len(source) << 32) - 1))
        require((keys & 0xFFFFFFFF < len(target)).all(), "keys has a value out of range")

        def direction(way: str, made: list[str]) -> Direction:
            tension, least = float(state.values[way]), float(FLOOR)
            require(LEAST_TENSION <= tension <= MOST_TENSION, "a tension is out of range")
            pairs = state.array(f"{way}.pairs", np.float32, [len(keys)], least, 1)
            unlinked = state.array(f"{way}.unlinked", np.float32, [len(made)], least, 1)
            return Direction(pairs, unlinked, tension)

        return cls(source, target, keys, direction("forward", target), direction("reverse", source))


def forward_links(bitext: Bitext) -> Links:
    """Train and align in the forward direction alone. The links' `reverse` is zero."""
    return _links(bitext, _train(bitext, is_forward=True), None)


def _pair_sources(bitext: Bitext) -> Ints:
    sizes = np.diff(bitext.cells.first_pair)
    return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


class _Text(NamedTuple):
    """A bitext as the kernels read it."""

    cell_offsets: Ints
    cell_pairs: Ints
    first_pair: Ints
    source: Ints
    source_offsets: Ints
    target: Ints
    target_offsets: Ints

    @classmethod
    def of(cls, bitext: Bitext) -> "_Text":
        cells, source, target = bitext.cells, bitext.source.folded, bitext.target.folded
        index = cells.offsets, cells.pairs, cells.first_pair
        return cls(*index, source.ids, source.offsets, target.ids, target.offsets)


def _train(bitext: Bitext, is_forward: bool) -> Direction:
    text, cells = _Text.of(bitext), bitext.cells
    given, made = (bitext.source, bitext.target) if is_forward else (bitext.target, bitext.source)
    pair_given = _pair_sources(bitext) if is_forward else cells.pair_target
    types = len(made.folded.vocabulary)
    lengths = np.column_stack([given.lengths, made.lengths])[bitext.alignable > 0]
    shapes, shape_uses = np.unique(lengths, axis=0, return_counts=True)
    words = max(int(lengths[:, 1].sum()), 1)
    way = Direction(np.full(len(pair_given), FLOOR), np.full(types, FLOOR), FIRST_TENSION)
    for number in track("Aligning words", range(TRAINING_ROUNDS)):
        counts, unlinked, distance = np.zeros(len(pair_given)), np.zeros(types), 0.0
        for found in ordered_map(partial(_expect, text, way, is_forward), cells.chunks()):
            _tally(found[0], found[1], counts)
            _tally(found[2], found[3], unlinked)
            distance += found[4]
        tension = way.tension
        # The first round's links follow the prior, and so say nothing about it.
        for _ in range(TENSION_STEPS if number else 0):
            gradient = (_prior_distance(shapes, shape_uses, tension) - distance) / words
            tension = min(max(tension + TENSION_RATE * gradient, LEAST_TENSION), MOST_TENSION)
        way = Direction(
            _variational(counts, pair_given), _variational(unlinked, np.zeros(types, int)), tension
        )
    return way


def _variational(counts: Floats, given: Ints) -> Floats:
    """Mean-field probabilities under a sparse Dirichlet prior."""
    totals = digamma(np.bincount(given, counts + ALPHA))
    # Up to this count the result is below the floor, which spares most pairs the arithmetic.
    live = np.flatnonzero(counts > ALPHA)
    chances = np.full(len(counts), FLOOR)
    logs = digamma(counts[live] + ALPHA) - totals[given[live]]
    chances[live] = np.maximum(np.exp(logs), FLOOR)
    return chances


def _links(bitext: Bitext, forward: Direction, reverse: Direction | None) -> Links:
    text = _Text.of(bitext)

    def linked(part: tuple[int, int]) -> tuple[Ints, Floats]:
        one = _expect(text, forward, True, part)[1]
        other = _expect(text, reverse, False, part)[1] if reverse else np.zeros_like(one)
        kept = np.flatnonzero(one + other > THRESHOLD)
        return kept + text.cell_offsets[part[0]], np.stack([one[kept], other[kept]])

    found = list(ordered_map(linked, bitext.cells.chunks()))
    cells = np.concatenate([np.zeros(0, np.int64), *(part[0] for part in found)])
    chances = np.hstack([np.zeros((2, 0), np.float32), *(part[1] for part in found)])
    sentence = np.searchsorted(text.cell_offsets, cells, "right") - 1
    row, column = np.divmod(cells - text.cell_offsets[sentence], bitext.target.lengths[sentence])
    source = (text.source_offsets[sentence] + row).astype(np.int32)
    target = (text.target_offsets[sentence] + column).astype(np.int32)
    return Links(bitext, source, target, chances[0], chances[1])


@kernel
def _expect(
    text: _Text, way: Direction, is_forward: bool, part: tuple[int, int]
) -> tuple[Ints, Floats, Ints, Floats, float]:
    """Each cell's pair and posterior; each made word's type and chance of no link; and the summed
    distance of the links from the diagonal."""
    first, end = part
    base = text.cell_offsets[first]
    pairs = np.empty(text.cell_offsets[end] - base, np.int64)
    posteriors = np.empty(len(pairs), np.float32)
    offsets = text.target_offsets if is_forward else text.source_offsets
    made_types = (text.target if is_forward else text.source)[offsets[first] : offsets[end]]
    unlinked = np.zeros(len(made_types), np.float32)
    distance = 0.0
    for sentence in range(first, end):
        start = text.cell_offsets[sentence] - base
        if text.cell_offsets[sentence + 1] - base == start:
            continue
        source = text.source[text.source_offsets[sentence] : text.source_offsets[sentence + 1]]
        width = text.target_offsets[sentence + 1] - text.target_offsets[sentence]
        for row, word in enumerate(source):
            for cell in range(start + row * width, start + (row + 1) * width):
                pairs[cell] = text.first_pair[word] + text.cell_pairs[base + cell]
        given, made = (len(source), width) if is_forward else (width, len(source))
        given_step, made_step = (width, 1) if is_forward else (1, width)
        places = np.arange(1, given + 1) / given
        rising = np.exp(way.tension * places)
        falling, scores = 1 / rising, np.empty(given)
        for j in range(made):
            place = (j + 1) / made
            up = np.exp(way.tension * place)
            down, priors, total = 1 / up, 0.0, 0.0
            for i in range(given):
                prior = min(rising[i] * down, falling[i] * up)
                scores[i] = prior * way.pairs[pairs[start + i * given_step + j * made_step]]
                priors += prior
                total += scores[i]
            word = offsets[sentence] - offsets[first] + j
            null = way.unlinked[made_types[word]] * priors * NULL_PROBABILITY
            null /= 1 - NULL_PROBABILITY
            scale = 1 / (total + null)
            unlinked[word] = null * scale
            for i in range(given):
                posteriors[start + i * given_step + j * made_step] = scores[i] * scale
                distance += scores[i] * scale * abs(places[i] - place)
    return pairs, posteriors, made_types, unlinked, distance


@kernel
def _tally(places: Ints, amounts: Floats, sums: Floats) -> None:
    for index, place in enumerate(places):
        sums[place] += amounts[index]


@kernel
def _prior_distance(shapes: Ints, uses: Ints, tension: float) -> float:
    """The summed distance from the diagonal that the prior expects of pairs of these lengths."""
    expected = 0.0
    for shape in range(len(shapes)):
        given, made = shapes[shape]
        places = np.arange(1, given + 1) / given
        rising = np.exp(tension * places)
        falling = 1 / rising
        for j in range(made):
            place = (j + 1) / made
            up = np.exp(tension * place)
            down, priors, distance = 1 / up, 0.0, 0.0
            for i in range(given):
                prior = min(rising[i] * down, falling[i] * up)
                priors += prior
                distance += prior * abs(places[i] - place)
            expected += uses[shape] * distance / priors
    return expected
