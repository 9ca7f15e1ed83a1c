"""Whether the pairs of a corpus translate each other, and where one side has slipped.

Evidence is in rough log odds: above zero for a translation, below for a mismatch. One pair says
little, so every decision is about a stretch of pairs.
"""

import numpy as np

from tagbridge.aligners.links import Links
from tagbridge.runtime.arrays import Flags, Floats, Ints, offsets_of
from tagbridge.runtime.jit import kernel
from tagbridge.text.corpus import Corpus, intern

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


def agreement(links: Links) -> Floats:
    """The share of each pair's rarer words whose link the rest of the corpus confirms.

    An aligner links the words of any two sentences, but only in translations do the links recur.
    """
    bitext = links.bitext
    stems = [side.folded.map_types(_stem) for side in (bitext.source, bitext.target)]
    source_weights, target_weights = map(_weights, stems)
    strength = links.forward * links.reverse
    firm = np.flatnonzero(strength > 0.05)
    source, target, strength = links.source[firm], links.target[firm], strength[firm]
    pair = bitext.source.sentence_of[source].astype(np.int64)
    ours, theirs = stems[0].ids[source], stems[1].ids[target]
    kind = _numbered(ours.astype(np.int64) * len(stems[1].vocabulary) + theirs)
    kind_here = _numbered(pair * len(kind) + kind)
    elsewhere = np.bincount(kind, strength)[kind] - np.bincount(kind_here, strength)[kind_here]
    dice = 2 * elsewhere / (stems[0].counts[ours] + stems[1].counts[theirs])
    spelling, _ = intern([*stems[0].vocabulary, *stems[1].vocabulary])
    alike = spelling[ours] == spelling[len(stems[0].vocabulary) + theirs]
    confirmed = strength * np.where(alike, 1, np.minimum(4 * dice, 1))
    found = confirmed * np.minimum(source_weights[source], target_weights[target])
    possible = _sums(bitext.source, source_weights) + _sums(bitext.target, target_weights)
    shares: Floats = np.bincount(pair, found, len(bitext)) / np.maximum(possible / 2, 1)
    return np.where(
        np.minimum(bitext.source.lengths, bitext.target.lengths) < FEWEST_WORDS, np.nan, shares
    )


def _stem(word: str) -> str:
    return word[:STEM_LETTERS]


def _numbered(codes: Ints) -> Ints:
    return np.unique(codes, return_inverse=True)[1]


def _weights(corpus: Corpus) -> Floats:
    """Punctuation and the commonest words turn up in any two sentences."""
    rarity = np.log(max(corpus.word_count, 1) / np.maximum(corpus.counts, 1))
    is_word = [any(map(str.isalnum, word)) for word in corpus.vocabulary]
    weights: Floats = (np.clip(rarity - 3.5, 0.05, 2.5) * is_word)[corpus.ids]
    return weights


def _sums(corpus: Corpus, values: Floats | Ints) -> Floats:
    return np.bincount(corpus.sentence_of, values, len(corpus)).astype(np.float64)


def link_evidence(shares: Floats) -> Floats:
    """Judge each pair's `agreement` by the corpus's better stretches. NaN gives no evidence."""
    known = shares[~np.isnan(shares)]
    if len(known) < WINDOW:
        return np.zeros(len(shares))
    windows = known[: len(known) // WINDOW * WINDOW].reshape(-1, WINDOW)
    doubtful = np.clip(0.25 * np.quantile(np.median(windows, axis=1), 0.8), 0.04, 0.12)
    evidence: Floats = np.nan_to_num(np.log((shares + 0.01) / (doubtful + 0.01)), nan=0.05)
    return np.clip(evidence, -MOST_EVIDENCE, MOST_EVIDENCE)


def relative_lengths(corpus: Corpus, spans: Ints) -> Floats:
    """The log length in letters of each span of sentences, standardised; NaN for an empty one."""
    sizes = np.array([len(word) for word in corpus.vocabulary], np.int64)
    starts, ends = offsets_of(sizes[corpus.ids])[corpus.offsets[spans]].T
    filled = ends > starts
    if not filled.any():
        return np.full(len(spans), np.nan)
    # A few letters more or less mean nothing in a short sentence.
    logs = np.log(ends - starts + 0.15 * np.median((ends - starts)[filled]))
    return np.where(filled, (logs - logs[filled].mean()) / (logs[filled].std() + 1e-9), np.nan)


def find_offsets(source: Floats, target: Floats, evidence: Floats) -> Ints:
    """For each source sentence, how many places on its partner stands, or `LOST`.

    Lengths speak for every offset, and the links' `evidence` for or against staying in place.
    """
    return _best_path(source, target, evidence, REACH, 1.0, MOVING)


def out_of_step(source: Floats, target: Floats, evidence: Floats) -> Flags:
    """The stretches whose links, helped a little by their lengths, speak against them."""
    lost: Flags = _best_path(source, target, evidence, 0, 0.3, LEAVING) == LOST
    return lost


@kernel
def length_evidence(source: float, target: float) -> float:
    """The odds of two standardised lengths being correlated, as against independent."""
    if np.isnan(source) or np.isnan(target):
        return 0.0
    rho = LENGTH_CORRELATION
    misfit = rho * (rho * (source * source + target * target) - 2 * source * target)
    odds = -0.5 * (np.log(1 - rho * rho) + misfit / (1 - rho * rho))
    return float(min(max(odds, -MOST_EVIDENCE), MOST_EVIDENCE))


@kernel
def _best_path(
    source: Floats, target: Floats, evidence: Floats, reach: int, weight: float, change: float
) -> Ints:
    """Viterbi over the offsets within `reach`, and a last state for having no partner.

    Every change costs the same, so a state need only remember where its latest run began.
    """
    size, lost = len(source), 2 * reach + 1
    scores = np.full(lost + 1, -change)
    scores[reach] = 0
    began = np.zeros(lost + 1, np.int64)
    best_state, best_began = np.empty(size, np.int64), np.empty(size, np.int64)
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
    path = np.empty(size, np.int64)
    end = size
    while end:
        start, state = best_began[end - 1], best_state[end - 1]
        for pair in range(start, end):
            path[pair] = LOST if state == lost else state - reach
        end = start
    return path
