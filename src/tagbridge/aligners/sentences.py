"""Align the sentences of passages that translate each other.

Lengths (Gale and Church 1993), names and numbers give the first beads. The word aligner learns from
those, and its lexicon gives better ones (Moore 2002). How often sentences are merged or omitted,
and how much line ends say, is learned on the way. Only a band of cells is searched, so time and
memory grow linearly.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from tagbridge.aligners.bead_kernels import (
    NEVER,
    SHAPES,
    WIDEST,
    Band,
    Spans,
    best_beads,
    word_evidence,
)
from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.in_step import MOST_EVIDENCE, out_of_step
from tagbridge.aligners.stem_lexicon import StemLexicon, shared_stems
from tagbridge.runtime.arrays import Flags, Floats, Ints, normalized, offsets_of, ranges
from tagbridge.runtime.threads import both
from tagbridge.text.corpus import Corpus

# For each round, how many sentences the band reaches beyond the likely paths.
MARGINS = (15, 4, 4, 4)
# A round that keeps this share of the path is the last.
SETTLED = 0.9
# How far the band follows the last round's path away from the anchors.
FARTHEST = 100
# The share of each of `SHAPES` and the `spread`, before any is seen, and their weight in beads.
USUAL_SHAPES = np.array([850, 30, 30, 35, 35, 4, 4, 4, 1, 1, 0.5, 0.5]) / 995
USUAL_SPREAD, PRIOR_BEADS = 0.15, 20
# With counts of sentences further apart than this, the usual shares are no good guess.
UNEVEN = 1.25
# The two directions, and the words of a sentence, are far from independent.
WORD_WEIGHT = 0.4
# The word aligner learns from at most so many pairs, of at most so many words a side.
MOST_PAIRS, MOST_WORDS = 2500, 100
# For few and for many beads, a median evidence that unrelated texts seldom reach.
BEAD_COUNTS, LEAST_EVIDENCE = (25, 300), (0.35, 1.2)
# Under the ample median, it must be this many times what chance gives.
AMPLE_EVIDENCE, ABOVE_CHANCE = 5.0, 2.0
# Fewer beads pass if they hold this share of the sentences, or this much evidence in all.
LEAST_PAIRED, LEAST_TOTAL = 0.5, 20
# Among enough beads, one with under this share of a good one's evidence for each word is doubtful,
# and fully so from this many words.
FEWEST_COMPARED, DOUBTFUL, TELLING_WORDS = 100, 0.2, 20


class Text(NamedTuple):
    """One side's sentences, and whether each is the last of its line."""

    corpus: Corpus
    ends_line: Flags


class Beads(NamedTuple):
    """Source span `k` translates target span `k`, and their words give log odds of `evidence`."""

    source: Ints
    target: Ints
    evidence: Floats
    are_translations: Callable[[], bool]


@dataclass(frozen=True, eq=False)
class _Side:
    """The sentences that have words, with an empty one after each passage to keep them apart.

    `places` has the number of each in the text, or -1. `letters` and `ends_line` are about the
    gaps before, between and after them.
    """

    corpus: Corpus
    places: Ints
    passages: Ints
    letters: Ints
    ends_line: Ints

    @classmethod
    def of(cls, text: Text, spans: Ints) -> Self:
        whole, sizes = text.corpus, spans[:, 1] - spans[:, 0] + 1
        places, passages = ranges(spans[:, 0], sizes), np.repeat(np.arange(len(spans)), sizes)
        places[np.cumsum(sizes) - 1] = -1
        lengths = np.append(whole.lengths, 0)[places]
        kept = (lengths > 0) | (places < 0)
        places = places[kept]
        corpus = whole.stretches(whole.offsets[places], lengths[kept]).compacted()
        widths = np.fromiter(map(len, corpus.vocabulary), np.int64, len(corpus.vocabulary))
        letters = offsets_of(widths[corpus.ids])[corpus.offsets]
        ends_line = np.append(True, np.append(text.ends_line, True)[places]).astype(np.int64)
        return cls(corpus, places, passages[kept], letters, ends_line)

    def backwards(self) -> Self:
        """With the sentences of each passage in reverse order."""
        ends = np.flatnonzero(self.places < 0)
        spans = np.column_stack([np.append(0, ends[:-1] + 1), ends])
        order = np.lexsort((-self.places, self.passages))
        return self.of(Text(self.corpus.select(order), self.ends_line[1:][order] > 0), spans)

    @property
    def count(self) -> int:
        return int((self.places >= 0).sum())

    @property
    def mean_letters(self) -> float:
        return float(self.letters[-1] / max(self.count, 1)) or 1.0

    def sizes(self, starts: Ints, ends: Ints, unit: float) -> Floats:
        """Lengths in `unit` letters, on a scale on which translation adds an even noise."""
        sizes: Floats = np.log((self.letters[ends] - self.letters[starts]) / unit + 0.35)
        return sizes

    def spans(self, unit: float, spread: float, joining: Floats) -> tuple[Floats, Floats]:
        """`Spans.sizes` and `Spans.scores`. `joining` scores a gap within a bead."""
        ends, counts = np.arange(len(self.letters))[:, None], np.arange(1, WIDEST + 1)
        starts = np.maximum(ends - counts, 0)
        sizes = self.sizes(starts, ends, unit)
        single = sizes[1:, 0][self.places >= 0] if self.letters[-1] else np.zeros(1)
        usual = np.log(counts * self.mean_letters / unit + 0.35)
        variance = (single.var() * len(single) + 0.15) / (len(single) + 1) / counts + spread**2
        # Matching a rare length says more. Each side brings half of that.
        surprise = np.log(variance / spread**2) + np.minimum((sizes - usual) ** 2 / variance, 6)
        is_empty = np.append(self.places < 0, True)
        gaps = np.where(is_empty | np.roll(is_empty, 1), NEVER, joining[self.ends_line])
        inner = np.cumsum(np.where(counts > 1, gaps[np.maximum(ends - counts + 1, 0)], 0), axis=1)
        return sizes, surprise / 4 + inner


class _Style(NamedTuple):
    """How this text was translated. `units` are the letters that say as much on each side."""

    units: tuple[float, float]
    spread: float
    priors: Floats
    line_ends: Floats
    joining: Floats

    @classmethod
    def guesses(cls, source: _Side, target: _Side) -> list[Self]:
        """One side may have fewer sentences because it omits some, or because it merges them."""
        means = source.mean_letters, target.mean_letters
        ratio = (target.count + 1) / (source.count + 1)
        usual = cls(means, USUAL_SPREAD, np.log(USUAL_SHAPES), np.zeros((2, 2)), np.zeros((2, 2)))
        if 1 / UNEVEN < ratio < UNEVEN:
            return [usual._replace(units=(means[0], means[1] * np.sqrt(ratio)))]
        fewer, more = SHAPES.T if ratio > 1 else SHAPES.T[::-1]
        excess = max(ratio, 1 / ratio) - 1
        omitting = USUAL_SHAPES + excess * (fewer == 0)
        merging = USUAL_SHAPES + (fewer == 1) * (more > 1) * (excess / 2) ** (more - 1.0)
        return [
            usual._replace(priors=np.log(normalized(omitting))),
            usual._replace(units=(means[0], means[1] * ratio), priors=np.log(normalized(merging))),
        ]

    @classmethod
    def of(cls, sides: tuple[_Side, _Side], path: Ints, starts: Ints, ends: Ints) -> Self:
        """From a path, and those of its beads that have both sides."""
        shapes = (np.diff(path, axis=0)[:, None] == SHAPES).all(axis=2).sum(axis=0)
        shapes[0] -= sides[0].passages[-1] + 1
        ours, theirs = (
            side.letters[ends[:, k]] - side.letters[starts[:, k]] for k, side in enumerate(sides)
        )
        units = sides[0].mean_letters, sides[0].mean_letters * float(np.median(theirs / ours))
        sizes = [side.sizes(starts[:, k], ends[:, k], units[k]) for k, side in enumerate(sides)]
        spread = 1.4 * np.median(abs(sizes[0] - sizes[1]))
        spread = (spread * len(ends) + USUAL_SPREAD * PRIOR_BEADS) / (len(ends) + PRIOR_BEADS)
        rates = np.stack([normalized(np.bincount(each.ends_line, None, 2) + 1.0) for each in sides])
        kinds = 2 * sides[0].ends_line[ends[:, 0]] + sides[1].ends_line[ends[:, 1]]
        inner = [ranges(starts[:, k] + 1, ends[:, k] - starts[:, k] - 1) for k in (0, 1)]
        return cls(
            units,
            float(spread),
            np.log(normalized(shapes + PRIOR_BEADS * USUAL_SHAPES)),
            _log_odds(kinds, np.outer(*rates).ravel()).reshape(2, 2),
            np.stack([_log_odds(sides[k].ends_line[inner[k]], rates[k]) for k in (0, 1)]),
        )


def _log_odds(kinds: Ints, by_chance: Floats) -> Floats:
    seen = normalized(np.bincount(kinds, None, len(by_chance)) + PRIOR_BEADS * by_chance)
    odds: Floats = np.log(seen / by_chance)
    return odds


class _Found(NamedTuple):
    """The cells at which each bead with both sides starts and ends, and which beads are `sound`."""

    starts: Ints
    ends: Ints
    evidence: Floats
    sound: Flags


def align_sentences(source: Text, target: Text, source_spans: Ints, target_spans: Ints) -> Beads:
    """Within each passage, a span of sentences on each side. Those in no bead have no partner."""
    sides = _Side.of(source, source_spans), _Side.of(target, target_spans)
    found = _aligned(sides)
    starts, ends = found.starts[found.sound], found.ends[found.sound]
    ours, theirs = (
        np.column_stack([side.places[starts[:, k]], side.places[ends[:, k] - 1] + 1])
        for k, side in enumerate(sides)
    )
    return Beads(
        ours, theirs, found.evidence[found.sound], partial(_are_translations, sides, found)
    )


def _aligned(sides: tuple[_Side, _Side]) -> _Found:
    stems = shared_stems(sides[0].corpus, sides[1].corpus)
    lexicon, styles, path = StemLexicon.of(stems), _Style.guesses(*sides), _diagonal(*sides)
    for round, margin in enumerate(MARGINS, 1):
        anchors, before = lexicon.anchors((sides[0].passages, sides[1].passages)), path
        path, evidence = _search(sides, lexicon, styles, _band(*sides, anchors, path, margin))
        paired = (np.diff(path, axis=0) > 0).all(axis=1) & (sides[0].places[path[:-1, 0]] >= 0)
        starts, ends, evidence = path[:-1][paired], path[1:][paired], evidence[paired]
        # Before there is a lexicon, most right beads have little evidence.
        sound = ~_unrelated(sides, starts, ends, evidence) | (round == 1)
        kept = np.isin(path @ (1 << 32, 1), before @ (1 << 32, 1)).mean() * (round > 1)
        if round == len(MARGINS) or kept >= SETTLED or not sound.any():
            break
        styles = [_Style.of(sides, path, starts[sound], ends[sound])]
        lexicon = StemLexicon.of(stems, _bitext(sides, starts[sound], ends[sound]))
    return _Found(starts, ends, evidence, sound)


def _are_translations(sides: tuple[_Side, _Side], found: _Found) -> bool:
    """Any two texts give beads whose lengths fit, but only translations share their words.

    In case of doubt, the target read backwards shows how much evidence comes by chance.
    """
    if len(found.evidence) < BEAD_COUNTS[0]:
        sizes = [max(side.count, 1) for side in sides]
        paired = (found.ends - found.starts).sum(axis=0) / sizes
        return bool(paired.min() >= LEAST_PAIRED or found.evidence.sum() > LEAST_TOTAL)
    median = float(np.median(found.evidence))
    if not np.interp(len(found.evidence), BEAD_COUNTS, LEAST_EVIDENCE) < median < AMPLE_EVIDENCE:
        return median >= AMPLE_EVIDENCE
    by_chance = _aligned((sides[0], sides[1].backwards())).evidence
    return not len(by_chance) or median > ABOVE_CHANCE * float(np.median(by_chance))


def _unrelated(sides: tuple[_Side, _Side], starts: Ints, ends: Ints, evidence: Floats) -> Flags:
    """The stretches of beads whose words say far less than those of the better ones."""
    ours, theirs = (
        side.corpus.offsets[ends[:, k]] - side.corpus.offsets[starts[:, k]]
        for k, side in enumerate(sides)
    )
    rates = np.maximum(evidence, 0) / (ours + theirs)
    if len(rates) < FEWEST_COMPARED or not (doubtful := DOUBTFUL * np.quantile(rates, 0.8)):
        return np.zeros(len(rates), np.bool_)
    weights = np.minimum((ours + theirs) / TELLING_WORDS, 1)
    odds = MOST_EVIDENCE * weights * np.clip(rates / doubtful - 1, -1, 1)
    unknown = np.full(len(rates), np.nan)
    lost, passage = out_of_step(unknown, unknown, odds), sides[0].passages[starts[:, 0]]
    # What is left of a short text under the wrong name is chance too.
    sentences = np.minimum(*(np.bincount(side.passages) - 1 for side in sides))
    left = np.bincount(passage, ~lost, len(sentences))
    whole = np.maximum(np.bincount(passage, None, len(sentences)), sentences / 2)
    unrelated: Flags = lost | ((2 * left < whole) & (left < BEAD_COUNTS[0]))[passage]
    return unrelated


def _corners(source: _Side, target: _Side) -> Ints:
    """The cells at which each passage starts and ends."""
    gaps = np.column_stack([np.flatnonzero(side.places < 0) for side in (source, target)])
    return np.vstack([[0, 0], np.hstack([gaps, gaps + 1]).reshape(-1, 2)])


def _diagonal(source: _Side, target: _Side) -> Ints:
    """The path on which both sides of each passage use up their letters at the same rate."""
    corners = _corners(source, target)
    ours, theirs = (side.letters + np.arange(len(side.letters)) for side in (source, target))
    reached = np.interp(ours, ours[corners[:, 0]], theirs[corners[:, 1]])
    return np.column_stack([np.arange(len(ours)), np.searchsorted(theirs, reached.round())])


def _band(source: _Side, target: _Side, anchors: Ints, path: Ints, margin: int) -> Band:
    """The cells near the anchors, near the path or between them, within each passage."""
    corners, rows = _corners(source, target), np.arange(len(source.letters))
    points = np.vstack([corners, anchors + 0.5])
    anchored = np.interp(rows, *np.sort(points, axis=0).T)
    followed = np.clip(np.interp(rows, *path.T), anchored - FARTHEST, anchored + FARTHEST)
    first = np.minimum(anchored, followed)[np.maximum(rows - margin, 0)] - margin
    last = np.maximum(anchored, followed)[np.minimum(rows + margin, rows[-1])] + margin
    limits = np.append(corners[:, 1], corners[-1, 1]).reshape(-1, 2)
    within = limits[np.append(source.passages, -1)].T
    first, last = np.clip(first, *within), np.clip(last, *within)
    first[corners[::2, 0]], last[corners[1::2, 0]] = corners[::2, 1], corners[1::2, 1]
    return Band.of(first.astype(np.int64), last.astype(np.int64))


def _search(
    sides: tuple[_Side, _Side], lexicon: StemLexicon, styles: list[_Style], band: Band
) -> tuple[Ints, Floats]:
    """The cells of the best path from the first, and the evidence of each bead's words."""

    bands = band, band.transposed()

    def words(given: int) -> Floats:
        ours, theirs = lexicon.sides[given][:2], lexicon.sides[1 - given][:2]
        found = np.zeros((band.size, WIDEST), np.float32)
        word_evidence(*ours, *theirs, lexicon.translations(given), bands[given], found)
        return np.multiply(found, WORD_WEIGHT, out=found)

    def spans(given: int, style: _Style) -> Spans:
        lengths = sides[given].spans(style.units[given], style.spread, style.joining[given])
        return Spans(*lengths, sides[given].ends_line, bands[given], tables[given])

    tables = both(lambda: words(0), lambda: words(1))
    paths = (
        best_beads(spans(0, style), spans(1, style), style.priors, style.line_ends, style.spread)
        for style in styles
    )
    _, ends, evidence = max(paths, key=lambda path: path[0])
    return np.vstack([[0, 0], ends]), evidence


def _bitext(sides: tuple[_Side, _Side], starts: Ints, ends: Ints) -> Bitext:
    """Of the beads that the word aligner learns from."""
    edges = [side.corpus.offsets[[starts[:, k], ends[:, k]]] for k, side in enumerate(sides)]
    lengths = np.stack([end - start for start, end in edges])
    chosen = np.flatnonzero(lengths.max(axis=0) <= MOST_WORDS)
    chosen = chosen[:: len(chosen) // MOST_PAIRS + 1]
    return Bitext(
        *(sides[k].corpus.stretches(edges[k][0][chosen], lengths[k, chosen]) for k in (0, 1))
    )
