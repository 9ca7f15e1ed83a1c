"""From link probabilities to links that are simply there or not."""

from collections.abc import Callable

import numpy as np

from tagbridge.aligners.links import Links
from tagbridge.runtime.arrays import Flags, Floats, Ints
from tagbridge.runtime.jit import kernel

# The least geometric mean of the two directions' probabilities that `posterior` keeps.
POSTERIOR_THRESHOLD = 0.25


def forward(links: Links) -> Flags:
    """Each target word's likeliest source word, unless no link is likelier."""
    return _likeliest(links.target, links.forward, links.bitext.target.word_count)


def reverse(links: Links) -> Flags:
    """Each source word's likeliest target word, unless no link is likelier."""
    return _likeliest(links.source, links.reverse, links.bitext.source.word_count)


def intersection(links: Links) -> Flags:
    return forward(links) & reverse(links)


def union(links: Links) -> Flags:
    return forward(links) | reverse(links)


def grow_diag_final_and(links: Links) -> Flags:
    """The intersection, grown into the union by neighbours, then by links of two free words."""
    ways = forward(links), reverse(links)
    return _grow(links.offsets, *links.within_sentences(), *ways)


def posterior(links: Links) -> Flags:
    return links.forward * links.reverse > POSTERIOR_THRESHOLD**2


SYMMETRIZATIONS: dict[str, Callable[[Links], Flags]] = {
    "posterior": posterior,
    "forward": forward,
    "reverse": reverse,
    "intersection": intersection,
    "union": union,
    "grow-diag-final-and": grow_diag_final_and,
}


@kernel
def _likeliest(words: Ints, probabilities: Floats, word_count: int) -> Flags:
    best = np.full(word_count, -1, np.int64)
    unlinked = np.ones(word_count, np.float32)
    for link, word in enumerate(words):
        unlinked[word] -= probabilities[link]
        if best[word] < 0 or probabilities[link] > probabilities[best[word]]:
            best[word] = link
    chosen = np.zeros(len(words), np.bool_)
    for word, winner in enumerate(best):
        if winner >= 0 and probabilities[winner] >= unlinked[word]:
            chosen[winner] = True
    return chosen


@kernel
def _grow(offsets: Ints, source: Ints, target: Ints, forward: Flags, reverse: Flags) -> Flags:
    chosen = forward & reverse
    for sentence in range(len(offsets) - 1):
        links = range(offsets[sentence], offsets[sentence + 1])
        if len(links) == 0:
            continue
        rows, columns = source[links.stop - 1] + 3, target[links.start : links.stop].max() + 3
        grid = np.zeros((rows, columns), np.bool_)
        source_taken, target_taken = np.zeros(rows, np.bool_), np.zeros(columns, np.bool_)
        # Stage 0 lays out the intersection, 1 grows until nothing changes, 2 and 3 finish.
        stage = 0
        while stage < 4:
            grown = False
            for link in links:
                i, j = source[link] + 1, target[link] + 1
                if stage == 0:
                    wanted = chosen[link]
                elif stage == 1:
                    wanted = (
                        (forward[link] or reverse[link])
                        and not (source_taken[i] and target_taken[j])
                        and grid[i - 1 : i + 2, j - 1 : j + 2].any()
                    )
                else:
                    offered = forward[link] if stage == 2 else reverse[link]
                    wanted = offered and not source_taken[i] and not target_taken[j]
                if wanted:
                    chosen[link] = grid[i, j] = source_taken[i] = target_taken[j] = grown = True
            stage += not (stage == 1 and grown)
    return chosen
