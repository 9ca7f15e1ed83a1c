"""The HMM's hard links: those that both directions support, and words attached to them.

People link `the` with `house` to a single word for both, and an HMM trained by agreement does not.
So a word without a link takes its neighbour's partner in two cases. A rarer word does if one
direction clearly says so. A common word that mostly goes unlinked joins the rarer word after it.
"""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from tagbridge.aligners.bitext import MAX_SENTENCE_WORDS
from tagbridge.aligners.links import Links
from tagbridge.aligners.symmetrize import POSTERIOR_THRESHOLD
from tagbridge.runtime.arrays import Flags, Floats, Ints, chunks
from tagbridge.runtime.jit import in_place
from tagbridge.runtime.threads import ordered_map
from tagbridge.text.word_types import LETTERS, kinds

CLEAR = 0.6
# A common word makes up this share of its side's text, and is used this often.
COMMON, FEWEST_USES = 1e-3, 20
LINKS_PER_CHUNK = 1 << 18


@runtime_checkable
class Deciding(Protocol):
    """An aligner with a better way to its hard links than any symmetrisation."""

    def decided(self, links: Links) -> Links: ...


class Roles(NamedTuple):
    """Flags for each folded type of one side."""

    is_rare: Flags
    is_host: Flags
    leans: Flags

    @classmethod
    def of(cls, words: list[str], uses: Ints, links: Floats, total: int) -> "Roles":
        """From how often training saw and linked each word, among `total` words."""
        is_rare, is_word = uses < max(COMMON * total, FEWEST_USES), kinds(words) == LETTERS
        return cls(is_rare, is_rare & is_word, ~is_rare & is_word & (2 * links < uses + 1))


def attached(links: Links, source: Roles, target: Roles) -> Links:
    """An attached link has the probabilities that the HMM gave it, which may be zero."""
    ours, theirs = links.bitext.source.folded, links.bitext.target.folded
    sides = (ours.offsets, ours.ids, source), (theirs.offsets, theirs.ids, target)
    given = (links.offsets, (links.source, links.target), (links.reverse, links.forward), sides)

    def decided(part: tuple[int, int]) -> tuple[Ints, Ints, Floats, Floats]:
        first, end = part
        room = sum(
            each[end] - each[first] for each in (links.offsets, ours.offsets, theirs.offsets)
        )
        ends, chances = np.empty((room, 2), np.int32), np.empty((room, 2), np.float32)
        facts = np.empty((2, 3, MAX_SENTENCE_WORDS + 2), np.int64)
        size = _attach(first, end, *given, facts, ends, chances)
        return ends[:size, 0], ends[:size, 1], chances[:size, 1], chances[:size, 0]

    return Links.of(links.bitext, ordered_map(decided, chunks(links.offsets, LINKS_PER_CHUNK)))


@in_place
def _insert(ends: Ints, chances: Floats, size: np.int64, i: int, j: int) -> np.int64:
    """Make room for a link among the first `size`, which are in order, and say where."""
    place = size
    while place and (ends[place - 1, 0], ends[place - 1, 1]) > (i, j):
        for side in range(2):
            ends[place, side], chances[place, side] = (
                ends[place - 1, side],
                chances[place - 1, side],
            )
        place -= 1
    ends[place, 0], ends[place, 1] = i, j
    return place


@in_place
def _attach(
    first: int,
    end: int,
    offsets: Ints,
    ends: tuple[Ints, Ints],
    chances: tuple[Floats, Floats],
    sides: tuple[tuple[Ints, Ints, Roles], tuple[Ints, Ints, Roles]],
    facts: Ints,
    kept: Ints,
    kept_chances: Floats,
) -> int:
    """Each tuple has the source first. `chances[side]` sums to one for each word of that side.

    `facts` is room for each word of a pair, counted from one: its first and last partner, and its
    likeliest link.
    """
    size = 0
    for s in range(first, end):
        if offsets[s] == offsets[s + 1]:
            continue
        for side in range(2):
            facts[side, :, : sides[side][0][s + 1] - sides[side][0][s] + 2] = -1
        for link in range(offsets[s], offsets[s + 1]):
            is_sure = chances[0][link] * chances[1][link] > POSTERIOR_THRESHOLD**2
            for side in range(2):
                word = ends[side][link] - sides[side][0][s] + 1
                if is_sure:
                    kept[size, side], kept_chances[size, side] = (
                        ends[side][link],
                        chances[side][link],
                    )
                    facts[side, 1, word] = ends[1 - side][link]
                    if facts[side, 0, word] < 0:
                        facts[side, 0, word] = ends[1 - side][link]
                elif chances[side][link] > CLEAR:
                    facts[side, 2, word] = link
            size += is_sure
        for side in range(2):
            starts, types, roles = sides[side]
            for place in range(starts[s], starts[s + 1]):
                word, kind, partner = place - starts[s] + 1, types[place], -1
                link = facts[side, 2, word]
                if facts[side, 0, word] >= 0:
                    continue
                if link >= 0 and roles.is_rare[kind]:
                    for neighbour in (word - 1, word + 1):
                        for edge in range(2):
                            if facts[side, edge, neighbour] == ends[1 - side][link]:
                                partner = facts[side, edge, neighbour]
                elif roles.leans[kind] and facts[side, 0, word + 1] >= 0:
                    partner = facts[side, 0, word + 1] if roles.is_host[types[place + 1]] else -1
                if partner < 0:
                    continue
                i, j = (partner, place) if side else (place, partner)
                row = _insert(kept, kept_chances, np.int64(size), i, j)
                size += 1
                kept_chances[row, 0] = kept_chances[row, 1] = 0
                for link in range(offsets[s], offsets[s + 1]):
                    if ends[0][link] == i and ends[1][link] == j:
                        kept_chances[row, 0], kept_chances[row, 1] = (
                            chances[0][link],
                            chances[1][link],
                        )
    return size
