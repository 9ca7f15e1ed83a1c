"""Pair two Bibles by reference, whatever their verse numberings."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagbridge.formats.paratext import Declared
from tagbridge.formats.verses import Verse
from tagbridge.formats.versification import Chapter, Reference, find_schemes, in_english, schemes
from tagbridge.runtime.arrays import Ints


class Numbered(NamedTuple):
    """The English verses that each verse holds, and the numbering that most chapters follow."""

    english: list[list[Reference]]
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
        [place for number in range(first, last + 1) for place in held(book, chapter, number)]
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
    groups: dict[Reference, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, numbered in ((1, target), (0, source)):
        for line, places in enumerate(numbered.english):
            if places:
                groups[leader(places[0])][side].append(line)
    spans = [
        (ours[0], ours[-1] + 1, theirs[0], theirs[-1] + 1)
        for ours, theirs in groups.values()
        if _is_run(ours) and _is_run(theirs)
    ]
    return np.array(spans, np.int64).reshape(-1, 4)


def _is_run(lines: list[int]) -> bool:
    return bool(lines) and lines[-1] - lines[0] + 1 == len(lines)
