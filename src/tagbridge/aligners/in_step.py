"""Whether the pairs of a corpus translate each other, and where one side has slipped.

Evidence is in rough log odds: above zero for a translation, below for a mismatch. One pair says
little, so every decision is about a stretch of pairs.
"""

from typing import NamedTuple

import numpy as np
import regex

from tagbridge.aligners.links import Links
from tagbridge.runtime.arrays import Flags, Floats, Hashes, Ints, numbered, offsets_of
from tagbridge.runtime.jit import in_place
from tagbridge.text.corpus import Corpus
from tagbridge.text.runs import Runs

# How many pairs away a partner is looked for.
REACH = 200
LOST = REACH + 1
# What it costs to open or close a stretch that is left out, and one that is moved.
LEAVING, MOVING = 6.0, 10.0
LENGTH_CORRELATION = 0.9
MOST_EVIDENCE = 2.0
STEM_LETTERS = 5
WINDOW = 25
# In a word list each word comes once, so nothing can confirm its link.
FEWEST_WORDS = 4
# Nor does a headword's length say anything of its gloss's. Lines of so few words and letters are
# taken for headwords where they are this share of the `WINDOW` around them.
HEADWORD, HEADWORD_LETTERS, GLOSSARY = 3, 40, 0.3
FIRM = 0.05

_MIXER = np.uint64(0x2545F4914F6CDD1D)
_ALPHANUMERIC = regex.compile(r"([\p{L}\p{N}])")


def recurrence(links: Links) -> Floats:
    """The share of each pair's rarer words whose link the rest of the corpus confirms.

    An aligner links the words of any two sentences, but only in translations do the links recur.
    A large corpus is judged a block at a time, since its parts may differ in subject or language.
    """
    return np.concatenate([_recurrence(links.part(*block)) for block in links.bitext.blocks()])


def _recurrence(links: Links) -> Floats:
    bitext = links.bitext
    source, target = _Stems.of(bitext.source), _Stems.of(bitext.target)
    agreement = links.agreement
    firm = np.flatnonzero(agreement > FIRM)
    ends = source.types[links.source[firm]], target.types[links.target[firm]]
    kinds, firsts = numbered(source.hashes[ends[0]] * _MIXER + target.hashes[ends[1]])
    strengths, found = agreement[firm], np.zeros(len(bitext))
    totals = np.bincount(kinds, strengths, len(firsts)).astype(np.float64, copy=False)
    offsets = np.searchsorted(firm, links.offsets)
    _confirm(offsets, *ends, strengths, kinds, totals, source, target, found)
    possible = sum(
        _sums(side.offsets, stems.types, stems.weights)
        for side, stems in ((bitext.source, source), (bitext.target, target))
    )
    shares: Floats = found / np.maximum(possible / 2, 1)
    words = (
        _sums(side.offsets, stems.types, np.sign(stems.weights))
        for side, stems in ((bitext.source, source), (bitext.target, target))
    )
    return np.where(np.minimum(*words) < FEWEST_WORDS, np.nan, shares)


class _Stems(NamedTuple):
    """The folded type of each word; for each type, the hash of its stem, its uses and weight."""

    types: Ints
    hashes: Hashes
    uses: Floats
    weights: Floats

    @classmethod
    def of(cls, corpus: Corpus) -> "_Stems":
        words = corpus.folded.compacted()
        stems = Runs.of(words.vocabulary).sliced(slice(STEM_LETTERS))
        stem = stems.numbered()[0]
        uses = np.bincount(stem, words.counts).astype(np.float64)[stem]
        # Punctuation and the commonest words turn up in any two sentences.
        rarity = np.log(max(words.word_count, 1) / np.maximum(uses, 1))
        weights = np.clip(rarity - 3.5, 0.05, 2.5) * _are_words(stems)
        return cls(words.ids, stems.hashes(), uses, weights)


@in_place
def _confirm(
    offsets: Ints,
    ours: Ints,
    theirs: Ints,
    strengths: Floats,
    kinds: Ints,
    elsewhere: Floats,
    source: _Stems,
    target: _Stems,
    found: Floats,
) -> None:
    """Each firm link has two types, a strength and a kind, which is its pair of stems.

    `elsewhere` is the strength of each kind, from which each pair's own links are taken in turn.
    """
    for pair in range(len(found)):
        links = range(offsets[pair], offsets[pair + 1])
        for link in links:
            elsewhere[kinds[link]] -= strengths[link]
        for link in links:
            one, other = ours[link], theirs[link]
            dice = 2 * max(elsewhere[kinds[link]], 0.0) / (source.uses[one] + target.uses[other])
            sure = 1.0 if source.hashes[one] == target.hashes[other] else min(4 * dice, 1.0)
            found[pair] += strengths[link] * sure * min(source.weights[one], target.weights[other])
        for link in links:
            elsewhere[kinds[link]] += strengths[link]


def _sums(offsets: Ints, types: Ints, values: Floats) -> Floats:
    """For each sentence, the sum of its types' values."""
    sums = np.zeros(len(offsets) - 1)
    _add_values(offsets, types, values, sums)
    return sums


@in_place
def _add_values(offsets: Ints, types: Ints, values: Floats, sums: Floats) -> None:
    for sentence in range(len(sums)):
        for word in range(offsets[sentence], offsets[sentence + 1]):
            sums[sentence] += values[types[word]]


def link_evidence(shares: Floats) -> Floats:
    """Judge each pair's `recurrence` by the corpus's better stretches. NaN gives no evidence."""
    known = shares[~np.isnan(shares)]
    if len(known) < WINDOW:
        return np.zeros(len(shares))
    windows = known[: len(known) // WINDOW * WINDOW].reshape(-1, WINDOW)
    doubtful = np.clip(0.25 * np.quantile(np.median(windows, axis=1), 0.8), 0.04, 0.12)
    evidence: Floats = np.nan_to_num(np.log((shares + 0.01) / (doubtful + 0.01)), nan=0.05)
    return np.clip(evidence, -MOST_EVIDENCE, MOST_EVIDENCE)


def relative_lengths(corpus: Corpus, spans: Ints) -> Floats:
    """The log length in letters of each span of sentences, standardised.

    It is NaN for an empty span, and for a headword in a glossary.
    """
    types = Runs.of(corpus.vocabulary)
    sizes = (types.ends - types.starts).astype(np.float64)
    starts, ends = offsets_of(_sums(corpus.offsets, corpus.ids, sizes))[spans].T
    words = np.diff(offsets_of(_sums(corpus.offsets, corpus.ids, _are_words(types)))[spans])[:, 0]
    filled = (ends > starts) & ~_headwords(words, ends - starts)
    if not filled.any():
        return np.full(len(spans), np.nan)
    # A few letters more or less mean nothing in a short sentence.
    logs = np.log(ends - starts + 0.15 * np.median((ends - starts)[filled]))
    return np.where(filled, (logs - logs[filled].mean()) / (logs[filled].std() + 1e-9), np.nan)


def _are_words(types: Runs) -> Floats:
    """One for each that has a letter or a digit, and zero for punctuation."""
    marks = offsets_of(types.classes(_ALPHANUMERIC))
    return (marks[types.ends] > marks[types.starts]).astype(np.float64)


def _headwords(words: Ints, letters: Ints) -> Flags:
    short = (words > 0) & (words <= HEADWORD) & (letters <= HEADWORD_LETTERS)
    around = np.clip(np.arange(len(words))[:, None] + (-WINDOW // 2, WINDOW // 2), 0, len(words))
    near, filled = (np.diff(offsets_of(each)[around])[:, 0] for each in (short, words > 0))
    found: Flags = short & (near >= GLOSSARY * filled)
    return found


def find_offsets(source: Floats, target: Floats, evidence: Floats) -> Ints:
    """For each source sentence, how many places on its partner stands, or `LOST`.

    Lengths speak for every offset, and the links' `evidence` for or against staying in place.
    """
    return _best_path(source, target, evidence, REACH, 1.0, MOVING)


def out_of_step(source: Floats, target: Floats, evidence: Floats) -> Flags:
    """The stretches whose links, helped a little by their lengths, speak against them."""
    lost: Flags = _best_path(source, target, evidence, 0, 0.3, LEAVING) == LOST
    return lost


@in_place
def length_evidence(source: float, target: float) -> float:
    """The odds of two standardised lengths being correlated, as against independent."""
    if np.isnan(source) or np.isnan(target):
        return 0.0
    rho = LENGTH_CORRELATION
    misfit = rho * (rho * (source * source + target * target) - 2 * source * target)
    odds = -0.5 * (np.log(1 - rho * rho) + misfit / (1 - rho * rho))
    return float(min(max(odds, -MOST_EVIDENCE), MOST_EVIDENCE))


def _best_path(
    source: Floats, target: Floats, evidence: Floats, reach: int, weight: float, change: float
) -> Ints:
    """Viterbi over the offsets within `reach`, and a last state for having no partner.

    Every change costs the same, so a state need only remember where its latest run began.
    """
    scores = np.full(2 * reach + 2, -change)
    scores[reach] = 0
    began, found = np.zeros(len(scores), np.int64), np.empty((3, len(source)), np.int64)
    _search(source, target, evidence, weight, change, scores, began, *found)
    path: Ints = found[2]
    return path


@in_place
def _search(
    source: Floats,
    target: Floats,
    evidence: Floats,
    weight: float,
    change: float,
    scores: Floats,
    began: Ints,
    best_state: Ints,
    best_began: Ints,
    path: Ints,
) -> None:
    size, lost = len(source), len(scores) - 1
    reach = lost // 2
    best = reach
    for pair in range(size):
        floor = scores[best] - change
        for state in range(lost + 1):
            if scores[state] < floor:
                scores[state], began[state] = floor, pair
            partner = pair + state - reach
            if state < lost:
                inside = 0 <= partner < size
                fit = length_evidence(source[pair], target[partner]) if inside else -MOST_EVIDENCE
                scores[state] += weight * fit
        scores[reach] += evidence[pair]
        best = reach
        for state in range(lost + 1):
            if scores[state] > scores[best]:
                best = state
        best_state[pair], best_began[pair] = best, began[best]
    end = size
    while end:
        start, state = best_began[end - 1], best_state[end - 1]
        for pair in range(start, end):
            path[pair] = LOST if state == lost else state - reach
        end = start
