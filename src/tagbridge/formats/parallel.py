"""Parallel text: two documents, and which of their lines translate each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from tagbridge.errors import InputError, warn_at
from tagbridge.formats.bible import Numbered, shared_spans
from tagbridge.formats.documents import Document as Document
from tagbridge.formats.textfile import format_suffix
from tagbridge.formats.verses import Verse
from tagbridge.runtime.arrays import Flags, Ints, ranges
from tagbridge.text.normalize import fold

NAMES_SHOWN = 8
PLACES_KEPT = 50

NO_FILE = "files that the other folder lacks"

Side = Literal["source", "target"]
SIDES: tuple[Side, Side] = ("source", "target")


class Finding(NamedTuple):
    """What was left out or realigned, and why: how many, and at which places of one side."""

    side: Side
    what: str
    count: int  # type: ignore[assignment]
    unit: str
    places: list[str]

    @classmethod
    def at(cls, side: Side, document: Document, what: str, lines: Ints) -> "Finding":
        places = list(dict.fromkeys(map(document.place, lines[:PLACES_KEPT].tolist())))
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

    For Bibles, `numberings` names the versification of each side. `loose` flags the pairs that are
    passages, whose sentences are yet to be aligned. Where the documents have since been divided
    into sentences, `undivided` is the text as it was read.
    """

    source: Document
    target: Document
    source_spans: Ints
    target_spans: Ints
    findings: tuple[Finding, ...] = ()
    numberings: tuple[str, ...] = ()
    loose: Flags | None = None
    undivided: "ParallelText | None" = None

    def error(self, cause: str) -> InputError:
        source, target = self.source.name, self.target.name
        return InputError(cause if source == target else f"{cause} (source: {source})", target)


def pair_documents(source: Document, target: Document, loosely: bool = False) -> ParallelText:
    """Bibles by reference, the texts of folders by name, and anything else by line.

    Paired `loosely`, texts that need not go line for line are passages.
    """
    if source.verses or target.verses:
        source, target = source.as_bible(), target.as_bible()
    if source.verses and target.verses:
        return _pair_by_reference(source, target, source.verses, target.verses)
    if source.verses or target.verses:
        bible, plain = (source, target) if source.verses else (target, source)
        cause = f"has no verse references, so it cannot be paired with the Bible {bible.name}"
        raise InputError(cause, plain.name)
    if source.files and target.files:
        return _pair_by_name(source, target, loosely)
    if loosely and (is_prose(source) or is_prose(target) or not _lines_match(source, target)):
        return pair_as_wholes(source, target)
    return pair_by_line(source, target)


def is_prose(document: Document) -> bool:
    return bool(document.files) or format_suffix(document.name) in (".md", ".markdown")


def _lines_match(source: Document, target: Document) -> bool:
    """In number. Blank lines at the end of the longer file do not count."""
    size = min(len(source.lines), len(target.lines))
    return not any(line.strip() for line in source.lines[size:] + target.lines[size:])


def line_counts(source: Document, target: Document) -> str:
    """The start of a message about the target."""
    (ours, our_unit), (theirs, unit) = _size(source), _size(target)
    other = f"{ours:,}" if our_unit == unit else f"{ours:,} {our_unit}"
    return f"has {theirs:,} {unit}, but {source.name} has {other}"


def _size(document: Document) -> tuple[int, str]:
    size = len(document.lines)
    if list(document.line_numbers) == list(range(1, size + 1)):
        return size, "lines"
    return sum(map(bool, document.lines)), "sentences or paragraphs"


def pair_as_wholes(source: Document, target: Document) -> ParallelText:
    ours, theirs = (np.array([[0, len(side.lines)]]) for side in (source, target))
    return ParallelText(source, target, ours, theirs, loose=np.ones(1, np.bool_))


def pair_by_line(source: Document, target: Document) -> ParallelText:
    if not _lines_match(source, target):
        rule = "each line must translate the line of the same number"
        raise InputError(f"{line_counts(source, target)}; {rule}", target.name)
    spans = np.arange(min(len(source.lines), len(target.lines)))[:, None] + np.arange(2)
    return ParallelText(source, target, spans, spans)


def _pair_by_name(source: Document, target: Document, loosely: bool) -> ParallelText:
    """Endings and letter case do not count."""
    files = source.files or [], target.files or []
    ours, theirs = (
        {fold(label): number for number, (label, _, _) in enumerate(side.labels())}
        for side in (source, target)
    )
    pairs = [(files[0][ours[name]], files[1][theirs[name]]) for name in theirs if name in ours]
    if not pairs:
        own, other = (_listed([path for path, _, _ in each]) for each in reversed(files))
        cause = f"it has {own}, and {source.name} has {other}"
        raise InputError(f"no file has the same name in both folders: {cause}", target.name)
    findings = []
    for side, texts, paired in zip(SIDES, files, zip(*pairs, strict=True), strict=True):
        if alone := [path for path, _, _ in sorted({*texts} - {*paired})]:
            findings.append(Finding(side, NO_FILE, len(alone), "file", alone[:PLACES_KEPT]))
    spans = np.array([[text[1:] for text in pair] for pair in pairs])
    if loosely:
        loose = np.ones(len(pairs), np.bool_)
        return ParallelText(source, target, spans[:, 0], spans[:, 1], (*findings,), loose=loose)
    texts_of = source.texts(), target.texts()
    sizes = np.array(
        [len(pair_by_line(texts_of[0][a[0]], texts_of[1][b[0]]).source_spans) for a, b in pairs]
    )
    first, second = (ranges(starts, sizes)[:, None] + np.arange(2) for starts in spans[:, :, 0].T)
    return ParallelText(source, target, first, second, (*findings,))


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
    return _listed(list(dict.fromkeys(verse.book for verse in verses)))


def _listed(names: list[str]) -> str:
    return " ".join(names[:NAMES_SHOWN]) + (" ..." if len(names) > NAMES_SHOWN else "")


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
