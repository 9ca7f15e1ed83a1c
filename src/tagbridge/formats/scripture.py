"""Read the files of one Bible, in any of their formats, as verses in order."""

from collections.abc import Sequence

from tagbridge.errors import warn_at
from tagbridge.formats.books import book_places
from tagbridge.formats.detect import Format
from tagbridge.formats.folders import Member
from tagbridge.formats.keyed import parse_keyed
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.verses import Verse, parse_ebible


def read_verses(bible: TextFile, books: Sequence[Member]) -> list[Verse]:
    return in_order(bible, [verse for _, file, format in books for verse in _parsed(file, format)])


def _parsed(file: TextFile, format: Format) -> list[Verse]:
    if format == "verses":
        return parse_keyed(file)
    if format == "ebible":
        return parse_ebible(file)
    # Their patterns are slow to compile, and most runs need none.
    from tagbridge.formats.usfm import parse_usfm
    from tagbridge.formats.xml_bibles import DIALECTS, parse_xml_bible

    return parse_usfm(file) if format == "usfm" else parse_xml_bible(file, DIALECTS[format])


def in_order(bible: TextFile, verses: list[Verse]) -> list[Verse]:
    """Sorted, with the parts of a verse joined. Of two verses with one number, the first stays."""
    unknown = sorted({verse.book for verse in verses} - book_places().keys())
    order = {book: place for place, book in enumerate([*book_places(), *unknown])}
    verses = sorted(
        (verse for verse in verses if verse.text),
        key=lambda verse: (order[verse.book] * 1000 + verse.chapter) * 1000 + verse.first,
    )
    kept: list[Verse] = []
    repeated = []
    for verse in verses:
        before = kept[-1] if kept else None
        if not before or before.last < verse.first or before[:2] != verse[:2]:
            kept.append(verse)
            continue
        if before.part == verse.part:
            repeated.append(verse.reference)
        if before[:5] != verse[:5]:
            last, text = max(before.last, verse.last), f"{before.text} {verse.text}"
            kept[-1] = before._replace(last=last, part=verse.part, text=text)
    if not kept:
        raise bible.error("is a Bible that has no verses: every one is blank or missing")
    warn_at(bible.name, "verse numbers that come twice", repeated, "verse")
    return kept
