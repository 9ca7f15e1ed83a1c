"""Parallel text: two documents, and which of their lines translate each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from tagbridge.errors import InputError, warn_at
from tagbridge.formats.bible import Numbered, shared_spans
from tagbridge.formats.documents import Document as Document
from tagbridge.formats.verses import Verse
from tagbridge.runtime.arrays import Ints, ranges

BOOKS_SHOWN = 8
PLACES_KEPT = 50

Side = Literal["source", "target"]


class Finding(NamedTuple):
    """What was left out or realigned, and why: how many, and at which places of one side."""

    side: Side
    what: str
    count: int  # type: ignore[assignment]
    unit: str
    places: list[str]

    @classmethod
    def at(cls, side: Side, document: Document, what: str, lines: Ints) -> "Finding":
        places = [document.place(line) for line in lines[:PLACES_KEPT].tolist()]
        return cls(side, what, len(lines), document.unit, places)

    def warn(self, parallel: "ParallelText") -> None:
        own = parallel.source if self.side == "source" else parallel.target
        other = parallel.target if self.side == "source" else parallel.source
        name = own.name if own.name == other.name else f"{own.name} (with {other.name})"
        warn_at(name, self.what, self.places, self.unit, self.count)

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"places": self.places[:PLACES_KEPT]}


@dataclass(frozen=True, eq=False)
class ParallelText:
    """Pair `k` is the lines from `spans[k, 0]` up to `spans[k, 1]`, on each side.

    For Bibles, `numberings` names the versification of each side.
    """

    source: Document
    target: Document
    source_spans: Ints
    target_spans: Ints
    findings: tuple[Finding, ...] = ()
    numberings: tuple[str, ...] = ()


def pair_documents(source: Document, target: Document) -> ParallelText:
    """Bibles by reference, and anything else by line."""
    if source.verses and target.verses:
        return _pair_by_reference(source, target, source.verses, target.verses)
    if source.verses or target.verses:
        bible, plain = (source, target) if source.verses else (target, source)
        cause = f"has no verse references, so it cannot be paired with the Bible {bible.name}"
        raise InputError(cause, plain.name)
    return pair_by_line(source, target)


def pair_by_line(source: Document, target: Document) -> ParallelText:
    """Blank lines at the end of the longer file do not count."""
    size = min(len(source.lines), len(target.lines))
    if any(line.strip() for line in source.lines[size:] + target.lines[size:]):
        raise InputError(
            f"has {len(target.lines):,} lines, but {source.name} has {len(source.lines):,}; "
            "each line must translate the line of the same number",
            target.name,
        )
    spans = np.arange(size)[:, None] + np.arange(2)
    return ParallelText(source, target, spans, spans)


def _pair_by_reference(
    source: Document, target: Document, ours: list[Verse], theirs: list[Verse]
) -> ParallelText:
    numbered = source.numbered, target.numbered
    spans = shared_spans(*numbered)
    if not len(spans):
        cause = f"it has {_books(theirs)}, and {source.name} has {_books(ours)}"
        raise InputError(f"no verse is in both Bibles: {cause}", target.name)
    findings = (
        *_unpaired("source", source, spans[:, :2], target.numbered),
        *_unpaired("target", target, spans[:, 2:], source.numbered),
    )
    numberings = tuple(side.numbering for side in numbered)
    return ParallelText(source, target, spans[:, :2], spans[:, 2:], findings, numberings)


def _books(verses: list[Verse]) -> str:
    books = list(dict.fromkeys(verse.book for verse in verses))
    return " ".join(books[:BOOKS_SHOWN]) + (" ..." if len(books) > BOOKS_SHOWN else "")


def _unpaired(side: Side, document: Document, spans: Ints, others: Numbered) -> Iterator[Finding]:
    """Verses with no partner, apart from psalm titles, which many Bibles do not number."""
    own = document.numbered
    ends = {place[:2]: place for places in others.english for place in places}
    books = {book for book, _ in ends}
    alone = np.ones(len(document.lines), np.bool_)
    alone[ranges(spans[:, 0], spans[:, 1] - spans[:, 0])] = False
    kinds: dict[str, list[int]] = {}
    for line in np.flatnonzero(alone).tolist():
        place = own.english[line][0] if own.english[line] else None
        if place and place[2] == 0:
            continue
        if place and place[0] not in books:
            what = "verses of books that the other Bible lacks"
        elif place and place > ends.get(place[:2], place):
            what = "verses past the end of the other Bible's chapter"
        else:
            what = "verses that the other Bible lacks"
        kinds.setdefault(what, []).append(line)
    for what, lines in kinds.items():
        yield Finding.at(side, document, what, np.array(lines))
