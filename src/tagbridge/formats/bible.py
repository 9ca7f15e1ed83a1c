"""Pair two Bibles by reference, whatever their verse numberings."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from tagbridge.formats.paratext import Declared
from tagbridge.formats.verses import Verse
from tagbridge.formats.versification import Chapter, Reference, find_schemes, in_english, schemes
from tagbridge.runtime.arrays import Ints


class Numbered(NamedTuple):
    """The English verses that each verse holds, and the numbering that most chapters follow."""

    english: list[Sequence[Reference]]
    numbering: str


def number_in_english(verses: Sequence[Verse], declared: Declared | None = None) -> Numbered:
    lengths = {(verse.book, verse.chapter): verse.last for verse in verses}
    found = find_schemes(lengths)
    moved = declared["moved"] if declared else {}
    if declared:
        found |= dict.fromkeys(_fitting(lengths, declared), declared["scheme"])

    def held(book: str, chapter: int, number: int) -> Sequence[Reference]:
        if moved and (originals := moved.get(f"{book} {chapter}:{number}")):
            return [place for b, c, v in originals for place in in_english((b, c, v), "Original")]
        return in_english((book, chapter, number), found[book, chapter])

    english = [
        held(book, chapter, first)
        if first == last
        else [place for number in range(first, last + 1) for place in held(book, chapter, number)]
        for book, chapter, first, last, _, _ in verses
    ]
    return Numbered(english, Counter(found.values()).most_common(1)[0][0])


def _fitting(lengths: dict[Chapter, int], declared: Declared) -> list[Chapter]:
    """The setting is often just the default, so a book that outruns it is not held to it."""
    scheme = schemes()[declared["scheme"]]
    longer = {
        chapter[0] for chapter, last in lengths.items() if last > len(scheme.get(chapter, ()))
    }
    return [each for each in lengths if each[0] not in longer or each[0] in declared["books"]]


def shared_spans(source: Numbered, target: Numbered) -> Ints:
    """Rows of source start and end, then target start and end, in the target's order.

    Verses that share an English verse, on either side, fall into one pair.
    """
    leaders: dict[Reference, Reference] = {}

    def leader(place: Reference) -> Reference:
        while place in leaders:
            place = leaders[place]
        return place

    for places in (*source.english, *target.english):
        if len(places) > 1:
            first, *others = sorted(set(map(leader, places)))
            leaders |= dict.fromkeys(others, first)
    groups: dict[Reference, int] = defaultdict(count().__next__)
    theirs, ours = (
        np.array([groups[leader(each[0])] if each else -1 for each in side.english], np.int64)
        for side in (target, source)
    )
    spans = np.hstack([_runs(ours, len(groups)), _runs(theirs, len(groups))])
    shared: Ints = spans[(spans[:, 1::2] > 0).all(axis=1)]
    return shared


def _runs(group_of: Ints, groups: int) -> Ints:
    """Where each group's lines start and end, or zeros unless they are one run."""
    lines = np.flatnonzero(group_of >= 0)
    starts, ends = np.full(groups, len(group_of)), np.zeros(groups, np.int64)
    np.minimum.at(starts, group_of[lines], lines)
    np.maximum.at(ends, group_of[lines], lines + 1)
    is_run = ends - starts == np.bincount(group_of[lines], minlength=groups)
    runs: Ints = np.column_stack([starts, ends]) * is_run[:, None]
    return runs
