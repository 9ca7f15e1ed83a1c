"""The search for the best beads: groups of sentences that translate each other.

Cell `(i, j)` stands after `i` source and `j` target sentences. Scores are log odds against the two
sides being unrelated, so a sentence with no partner scores only its bead's prior.
"""

from typing import NamedTuple, Self

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints, offsets_of
from tagbridge.runtime.jit import kernel

# How many source and target sentences a bead may have.
SHAPES = np.array(
    [(1, 1), (1, 0), (0, 1), (2, 1), (1, 2), (2, 2), (3, 1), (1, 3), (4, 1), (1, 4), (3, 2), (2, 3)]
)
WIDEST = int(SHAPES.max())
# Finite, since kernels are compiled with fast arithmetic.
NEVER = -1e12
# Of Student's t, whose tails allow for free translation.
DEGREES_OF_FREEDOM = 5.0


class Band(NamedTuple):
    """The cells that are searched: in row `i`, from `first[i]` to `last[i]`. Neither ever falls.

    Cell `(i, j)` has the number `base[i] + j`.
    """

    first: Ints
    last: Ints
    base: Ints

    @classmethod
    def of(cls, first: Ints, last: Ints) -> Self:
        return cls(first, last, offsets_of(last - first + 1)[:-1] - first)

    @property
    def size(self) -> int:
        return int(self.base[-1] + self.last[-1] + 1)

    def transposed(self) -> Self:
        columns = np.arange(self.last[-1] + 1)
        last = np.searchsorted(self.first, columns, "right") - 1
        return self.of(np.searchsorted(self.last, columns), last)


class Translations(NamedTuple):
    """Stem `e` makes each of `stems[offsets[e]:offsets[e + 1]]` likelier, by its `odds`.

    `unexplained` is the share of each stem's uses, on the other side, that have no known partner.
    """

    offsets: Ints
    stems: Ints
    odds: Floats
    unexplained: Floats


class Spans(NamedTuple):
    """One side's part in a bead. `[i, n - 1]` is about the `n` sentences that end at `i`.

    `sizes` are log lengths, `scores` what the span adds whatever its partner, and `words` has a
    row for each cell of `band`: the evidence of the other side's last sentence, given the span.
    """

    sizes: Floats
    scores: Floats
    ends_line: Ints
    band: Band
    words: Floats


@kernel
def word_evidence(
    given: Ints,
    given_offsets: Ints,
    other: Ints,
    other_offsets: Ints,
    known: Translations,
    band: Band,
    found: Floats,
) -> None:
    """Fill in `Spans.words` by IBM Model 1, as against the stems' own frequencies."""
    ratios = np.empty((len(known.unexplained), WIDEST))
    for stem in range(len(ratios)):
        for n in range(WIDEST):
            ratios[stem, n] = known.unexplained[stem]
    shares = np.zeros(WIDEST)
    for i in range(1, len(band.first)):
        end = given_offsets[i]
        for n in range(WIDEST):
            shares[n] = 1 / max(end - given_offsets[max(i - n - 1, 0)], 1)
        for back in range(min(WIDEST, i)):
            for word in range(given_offsets[i - back - 1], given_offsets[i - back]):
                for entry in range(known.offsets[given[word]], known.offsets[given[word] + 1]):
                    for n in range(back, WIDEST):
                        ratios[known.stems[entry], n] += known.odds[entry] * shares[n]
        for j in range(max(band.first[i], 1), band.last[i] + 1):
            # A logarithm for each word would take most of the time, and longer products overflow.
            for start in range(other_offsets[j - 1], other_offsets[j], 40):
                one = two = three = four = 1.0
                for word in range(start, min(start + 40, other_offsets[j])):
                    row = np.uint32(other[word])
                    one, two = one * ratios[row, 0], two * ratios[row, 1]
                    three, four = three * ratios[row, 2], four * ratios[row, 3]
                for n, product in enumerate((one, two, three, four)):
                    found[band.base[i] + j, n] += np.log(product)
        for word in range(given_offsets[max(i - WIDEST, 0)], end):
            for entry in range(known.offsets[given[word]], known.offsets[given[word] + 1]):
                for n in range(WIDEST):
                    ratios[known.stems[entry], n] = known.unexplained[known.stems[entry]]


@kernel
def best_beads(
    source: Spans, target: Spans, priors: Floats, line_ends: Floats, spread: float
) -> tuple[float, Ints, Floats]:
    """The best score, the cell at which each bead ends, and the evidence of its words.

    `line_ends` scores a bead by whether each side ends a line. `spread` is the scale of the
    difference between the two sizes.
    """
    band, columns = source.band, target.band
    cells = band.base[-1] + band.last[-1] + 1
    scores, shapes = np.zeros(cells), np.zeros(cells, np.int8)
    evidence = np.zeros(cells, np.float32)
    scale = 1 / (DEGREES_OF_FREEDOM * spread * spread)
    for i in range(len(band.first)):
        for j in range(band.first[i] + (i == 0), band.last[i] + 1):
            cell, best, is_first = band.base[i] + j, 0.0, True
            for shape in range(len(SHAPES)):
                ours, theirs = SHAPES[shape, 0], SHAPES[shape, 1]
                if ours > i or not band.first[i - ours] <= j - theirs <= band.last[i - ours]:
                    continue
                score, words = scores[band.base[i - ours] + j - theirs] + priors[shape], 0.0
                if ours and theirs:
                    if j - theirs + 1 < band.first[i] or i - ours + 1 < columns.first[j]:
                        continue
                    for back in range(theirs):
                        words += source.words[cell - back, ours - 1]
                    for back in range(ours):
                        words += target.words[columns.base[j] + i - back, theirs - 1]
                    score += source.scores[i, ours - 1] + target.scores[j, theirs - 1] + words
                    score += line_ends[source.ends_line[i], target.ends_line[j]]
                    if score <= best and not is_first:
                        continue
                    misfit = source.sizes[i, ours - 1] - target.sizes[j, theirs - 1]
                    score -= (DEGREES_OF_FREEDOM + 1) / 2 * np.log(1 + misfit * misfit * scale)
                if is_first or score > best:
                    best, shapes[cell], evidence[cell], is_first = score, shape, words, False
            scores[cell] = best
    i, j = len(band.first) - 1, band.last[-1]
    place = i + j
    ends, found = np.empty((place, 2), np.int64), np.empty(place)
    while i or j:
        place -= 1
        cell = band.base[i] + j
        ends[place, 0], ends[place, 1], found[place] = i, j, evidence[cell]
        i, j = i - SHAPES[shapes[cell], 0], j - SHAPES[shapes[cell], 1]
    return scores[-1], ends[place:], found[place:]
