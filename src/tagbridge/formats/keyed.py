"""Bibles with a verse on each line or row, after its reference."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise

import regex

from tagbridge.errors import warn_at
from tagbridge.formats.books import book_code, chapter_counts
from tagbridge.formats.quoting import unescaped, unquoted
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.verses import BookNames, Verse, bridged

LINES_SAMPLED = 20

_NAME = r"[1-4]?\.?\ ?\p{L}[\p{L}\p{M}\ ._]{1,30}?|[1-4A-Z][A-Z\d]{2}"
_VERSE = r"\d(?:[^\s,;|]|,(?=\d)){0,11}"
# The groups are the book, the chapter and the verse.
_KEYED = regex.compile(
    rf"""\ *+ (?|
      ([1-4A-Z][A-Z][A-Z\d]) \ (\d{{1,3}}+) : ({_VERSE}) (?:\s|$)
    | ({_NAME}) [\ \xa0.]? (\d{{1,3}}+) [:.] ({_VERSE}) (?:\s|$)
    | (?:\d++\t)? ({_NAME}|\d\d?[ON]?) \t (\d{{1,3}}) \t ({_VERSE}) (?:\s|$)
    | (\d\d?) (\d{{3}}) (\d{{3}}) (?:\s|$)
    )""",
    regex.VERBOSE,
)
_HEADER = [
    regex.compile(r"book[ _]?(?:name|code|id|number|num)?|b"),
    regex.compile(r"chapter[ _]?(?:id|number|num)?|chap|ch|c"),
    regex.compile(r"verse[ _]?(?:id|number|num)?|vs|v"),
    regex.compile(r"(?:verse[ _]?)?text|t|scripture|content"),
]
_LABELS = regex.compile(r"\w*+(?:[\t ]++\w++){0,7}\s*+")


def looks_keyed(lines: Sequence[str]) -> bool:
    return _delimiter(lines) is not None


def _delimiter(lines: Sequence[str]) -> str | None:
    """The one under which the opening lines are verses."""
    sample = list(islice((line for line in lines if _has_content(line)), LINES_SAMPLED))
    if 2 * sum(regex.search(r"\d", line) is not None for line in sample) < len(sample):
        return None
    for delimiter in "\t,;|":
        rows = list(filter(None, _tabbed(sample, delimiter)))
        if _are_verses(rows):
            return delimiter
    return None


def _has_content(line: str) -> bool:
    return bool(line.strip(" \t,;")) and not line.startswith("#")


def _are_verses(sample: list[str]) -> bool:
    """A timetable has `Monday 10:30` too, so the books must be known or the verses run on."""
    keys = list(filter(None, map(_KEYED.match, sample)))
    if not keys or 2 * len(keys) < len(sample):
        return False
    if not any(key.string[key.end() :].strip() or "\t" in key[0] for key in keys):
        return False
    steps = [
        a.group(1, 2) == b.group(1, 2) and a[3].isdecimal() and b[3].isdecimal()
        and int(b[3]) == int(a[3]) + 1
        for a, b in pairwise(keys)
    ]  # fmt: skip
    runs_on = any(steps) and 2 * sum(steps) >= len(steps)
    known = [0 < int(k[2]) <= chapter_counts().get(book_code(k[1]) or "", 0) for k in keys]
    if keys[0][1].isdecimal():
        return all(known) and (runs_on or (len(keys) < 3 and "\t" not in keys[0][0][:-1]))
    is_code = regex.fullmatch(r"[1-4A-Z][A-Z][A-Z\d]", keys[0][1]) and keys[0][3] == "1"
    return 2 * sum(known) > len(keys) or bool(is_code) or (runs_on and "\t" in keys[0][0])


def _tabbed(lines: Sequence[str], delimiter: str) -> list[str]:
    """With tabs between the cells, and a row on the line where it starts."""
    if delimiter == "\t":
        tabbed = unquoted(list(lines))
    else:
        tabbed = []
        quote = None if delimiter == "|" else '"'
        reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, quotechar=quote)
        with suppress(csv.Error):
            for row in reader:
                tabbed.append("\t".join(" ".join(cell.split()) for cell in row))
                tabbed += [""] * (reader.line_num - len(tabbed))
        tabbed += [f"\t{line}" for line in lines[len(tabbed) :]]
    return in_named_order(tabbed)


def in_named_order(lines: list[str]) -> list[str]:
    """Under a header that names them, only the book, chapter, verse and text."""
    for row, line in enumerate(lines[:LINES_SAMPLED]):
        if columns := _named_columns([cell.strip().lower() for cell in line.split("\t")]):
            rows = (each.split("\t") + [""] * max(columns) for each in lines[row + 1 :])
            picked = ["\t".join([cells[column].strip() for column in columns]) for cells in rows]
            return [*lines[:row], "", *picked]
    return lines


def _named_columns(header: list[str]) -> list[int]:
    found = [[k for k, cell in enumerate(header) if name.fullmatch(cell)] for name in _HEADER]
    if not all(found):
        return []
    return [found[0][0], found[1][-1], found[2][-1], found[3][0]]


def parse_keyed(file: TextFile) -> list[Verse]:
    lines = _tabbed(file.lines, _delimiter(file.lines) or "\t")
    return parse_rows(file, lines)


def parse_rows(file: TextFile, lines: Sequence[str]) -> list[Verse]:
    """`GEN 1:1`, a tab, the text; or the same with its reference in another form."""
    return list(bridged(list(_verses(file, lines))))


def _verses(file: TextFile, lines: Sequence[str]) -> Iterator[Verse]:
    books = BookNames(file)
    above = []
    started = False
    opening, code, chapter_number = "\n", "", 0
    for number, line in enumerate(lines, 1):
        if line.startswith(opening):  # most lines are the plain next verse of the same chapter
            digits, _, text = line[len(opening) :].partition("\t")
            if digits.isdecimal() and len(digits) <= 3 and "\t" not in text and '""' not in text:
                yield Verse(code, chapter_number, int(digits), int(digits), "", text.strip())
                continue
        if match := _KEYED.match(line):
            book, chapter, verse_number = match.groups()
            text = unescaped(line[match.end() :].strip())
            if verse := Verse.numbered(books.code(book, number), int(chapter), verse_number, text):
                if "\t" in text:
                    cause = "has a second text column; for two languages in a file, use --parallel"
                    raise file.error(cause, number)
                started = True
                opening, (code, chapter_number) = line[: match.start(3)], verse[:2]
                yield verse
                continue
        if not _has_content(line):
            continue
        if started or match:
            cause = f"expected a reference such as GEN 1:1 and a tab, found {line[:30]!r}"
            raise file.error(cause, number)
        if "\t" not in line.strip() or not _LABELS.fullmatch(line) or regex.search(r"\d", line):
            above.append(number)
    warn_at(file.name, "lines left out, as they stand above the first verse", above)
    books.warn()
