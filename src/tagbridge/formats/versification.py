"""The common verse numberings, and which of them a text follows. All map to the English one."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

from tagbridge.formats import numberings

Chapter = tuple[str, int]
Reference = tuple[str, int, int]
Scheme = dict[Chapter, list[tuple[Reference, ...]]]
"""For each verse of each chapter, the English verses that it holds. A psalm's title is verse 0."""

# A short chapter may only lack its last verse, but a long one rules a numbering out.
TOO_SHORT, TOO_LONG = 1.0, 3.0
# Many translations mix numberings. One odd chapter that is short is no reason to think so.
CHANGE = 1.2

_NOT_IN_EBIBLE = ("JSA", "JDB", "TBS", "SST", "DNT", "BLT")
_PROTESTANT_BOOKS = 66


@cache
def _table(name: str) -> Any:
    from usfmtc.versification import Versification

    return Versification(str(files("usfmtc") / f"{name}.vrs"))


def _references(name: str) -> Iterator[Reference]:
    for book, totals in _table(name).vnums.items():
        for chapter, (start, end) in enumerate(pairwise(totals), 1):
            for verse in range(1, end - start + 1):
                yield book, chapter, verse


@cache
def book_order() -> dict[str, int]:
    return {book: place for place, book in enumerate(_table("org").vnums)}


def ebible_references() -> list[Reference]:
    """eBible's list as far as Psalm 151. Within Greek Esther it numbers a few verses otherwise."""
    return [place for place in _references("org") if place[0] not in _NOT_IN_EBIBLE]


def _listed(name: str, to_english: Mapping[str, Any], english: Scheme) -> Scheme:
    """Most chapters are numbered as in `english`, and share its lists."""
    scheme: Scheme = {}
    changed = {place.partition(":")[0] for place in to_english}
    for book, totals in _table(name).vnums.items():
        if book_order().get(book, _PROTESTANT_BOOKS) >= _PROTESTANT_BOOKS:
            continue
        for chapter, (start, end) in enumerate(pairwise(totals), 1):
            verses = english.get((book, chapter), [])
            if len(verses) != end - start or f"{book} {chapter}" in changed:
                verses = [((book, chapter, verse),) for verse in range(1, end - start + 1)]
            for place in range(len(verses) if f"{book} {chapter}" in changed else 0):
                if moved := to_english.get(f"{book} {chapter}:{place + 1}"):
                    verses[place] = ((book, moved.first.chapter, moved.first.verse),)
            scheme[book, chapter] = verses
    return scheme


def _spelt_out(rules: str, original: Scheme) -> Scheme:
    """The chapters that some rules of `numberings` describe."""
    scheme: Scheme = {}
    for rule in filter(str.strip, rules.replace("\n", ";").split(";")):
        own, _, pieces = rule.partition("=")
        book, chapters = own.split()
        for step, chapter in enumerate(_run(chapters)):
            verses = scheme[book, chapter] = []
            for piece in pieces.split() or [f"@{chapter - step}"]:
                if piece.startswith("@"):
                    whole, _, part = piece[1:].partition(":")
                    other = book
                    if whole.isalpha():
                        other, whole, part = whole, part, ""
                    taken = original.get((other, int(whole) + step), [])
                    verses += [taken[verse - 1] for verse in _run(part)] if part else taken
                elif piece.startswith("x"):
                    verses += [()] * int(piece[1:])
                else:
                    number, _, part = piece.partition(":")
                    if "+" in part:
                        verses.append(tuple((book, int(number), int(v)) for v in part.split("+")))
                    else:
                        verses += [((book, int(number), verse),) for verse in _run(part)]
    return scheme


def _run(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


@cache
def schemes() -> dict[str, Scheme]:
    english = _listed("eng", {}, {})
    original = _listed("org", _table("eng").fromorg, english)
    original |= _spelt_out(numberings.ORIGINAL, original)

    def built(base: Scheme, *rules: str) -> Scheme:
        return base | _spelt_out("\n".join([numberings.GREEK_PSALMS, *rules]), original)

    return {
        "English": english,
        "Original": original,
        "Russian": built(english, numberings.RUSSIAN),
        "Russian Orthodox": built(english, numberings.RUSSIAN, numberings.ORTHODOX),
        "Septuagint": built(original, numberings.SEPTUAGINT),
        "Vulgate": built(english, numberings.VULGATE),
    }


def find_schemes(lengths: Mapping[Chapter, int]) -> dict[Chapter, str]:
    """The numbering of each chapter, given their last verses: the cheapest path through them."""
    costs = dict.fromkeys(schemes(), 0.0)
    steps = []
    for chapter, length in lengths.items():
        best = min(costs, key=costs.__getitem__)
        floor = costs[best] + CHANGE
        steps.append({name: name if cost <= floor else best for name, cost in costs.items()})
        for name, scheme in schemes().items():
            expected = len(scheme.get(chapter, ()))
            misfit = TOO_LONG if length > expected else TOO_SHORT * (length < expected)
            costs[name] = min(costs[name], floor) + misfit
    name = min(costs, key=costs.__getitem__)
    found = {}
    for chapter, step in zip(reversed(list(lengths)), reversed(steps), strict=True):
        found[chapter], name = name, step[name]
    return found


def in_english(place: Reference, scheme: str) -> tuple[Reference, ...]:
    """The English verses that one verse holds. Past a chapter's end, the count goes on."""
    book, chapter, verse = place
    verses = schemes()[scheme].get((book, chapter))
    if not verses or verse < 1:
        return (place,)
    if verse <= len(verses):
        return verses[verse - 1]
    return tuple((book, at, last + verse - len(verses)) for _, at, last in verses[-1][-1:])
