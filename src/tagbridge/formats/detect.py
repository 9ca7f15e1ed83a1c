"""Decide a file's format, in the same way for every command: by its opening, then by its name."""

import codecs
import json
import re
from collections.abc import Collection, Mapping
from itertools import islice
from pathlib import Path
from typing import Literal

import webencodings

from tagbridge.errors import InputError
from tagbridge.formats.columns import looks_like_columns
from tagbridge.formats.conllu import looks_like_conllu
from tagbridge.formats.keyed import looks_keyed
from tagbridge.formats.quoting import unquoted
from tagbridge.formats.textfile import USFM_SUFFIXES, TextFile, format_suffix
from tagbridge.formats.verses import EBIBLE_LINES, EBIBLE_LINES_OF_66_BOOKS, looks_like_ebible
from tagbridge.memory import Tagged

Format = Literal[
    "text", "markdown", "conllu", "columns", "folder", "zip",
    "usfm", "usx", "usfx", "osis", "zefania", "ces", "verses", "ebible",
    "flextext", "eaf", "toolbox", "lift", "tmx", "csv", "xlsx", "jsonl",
]  # fmt: skip

BIBLES: tuple[Format, ...] = ("usfm", "usx", "usfx", "osis", "zefania", "ces", "verses", "ebible")
INTERLINEAR: tuple[Format, ...] = ("flextext", "eaf", "toolbox")
NAMES: dict[Format, str] = {
    "text": "plain text",
    "markdown": "Markdown",
    "conllu": "CoNLL-U",
    "columns": "a list of words and tags",
    "folder": "a folder",
    "zip": "a zip archive",
    "usfm": "a Bible in USFM",
    "usx": "a Bible in USX",
    "usfx": "a Bible in USFX",
    "osis": "a Bible in OSIS",
    "zefania": "a Bible in Zefania XML",
    "ces": "a Bible in CES XML",
    "verses": "a Bible with a verse on each line",
    "ebible": "a Bible in eBible's layout",
    "flextext": "a FLEx text",
    "eaf": "an ELAN file",
    "toolbox": "a Toolbox file",
    "lift": "a LIFT lexicon",
    "tmx": "TMX",
    "csv": "a CSV sheet",
    "xlsx": "an Excel sheet",
    "jsonl": "JSON Lines",
}

OPENING_BYTES = 1 << 16
LINES_SAMPLED = 200
LONGEST_EBIBLE = 60_000_000

_BY_SUFFIX: dict[str, Format] = {
    ".conllu": "conllu",
    ".md": "markdown",
    ".markdown": "markdown",
    ".usx": "usx",
    ".tmx": "tmx",
    ".flextext": "flextext",
    ".eaf": "eaf",
    ".lift": "lift",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}
_BY_ROOT: dict[str, Format] = {
    "usx": "usx",
    "usfx": "usfx",
    "osis": "osis",
    "xmlbible": "zefania",
    "cesdoc": "ces",
    "tmx": "tmx",
    "lift": "lift",
    "annotation_document": "eaf",
}
_UNREAD_BYTES = {
    b"%PDF-": "PDF",
    b"{\\rtf": "RTF",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file (.doc, .xls)",
    b"SQLite format 3": "an SQLite database",
    b"PAR1\x15": "Parquet",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_UNREAD_MEMBERS = {
    "word/document.xml": "a Word document (.docx)",
    "ppt/presentation.xml": "a PowerPoint file (.pptx)",
    "META-INF/container.xml": "an EPUB book",
    "content.xml": "an OpenDocument file (.odt, .ods)",
}
_UNREAD_OPENINGS = {
    r"(?:%.*+\s++)*+\\documentclass\b": "LaTeX",
    r"(?:WEBVTT\b|\d++\s++[\d:,.]++ --> \d)": "a file of subtitles",
    r'File type = "ooTextFile': "a Praat TextGrid",
    r"@(?:UTF8|Begin)\s": "a CHAT transcript",
    r'(?:#.*+\s++)*+msgid "': "a gettext catalogue",
    r'(?:\[\s*+)*+\{\s*+"[^"\n]*+"\s*+:|(?:\[\s*+)++"(?:[^"\\\n]|\\.)*+"\s*+,\s*+"': "JSON",
}
_UNREAD_SUFFIXES = {".html": "HTML", ".htm": "HTML", ".xhtml": "HTML", ".json": "JSON"}

_ROOT = re.compile(r"(?s)(<[?!].*?)?<(?:[\w.-]++:)?([^\W\d][\w.-]*+)(\s++[\w:.-]++\s*+=\s*+[\"'])?")
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|$)")
_CLOSING_TAG = re.compile(r"</[a-zA-Z][\w:.-]*+>")
_HTML_TAG = re.compile(r"(?i)<(?:!doctype html|/?(?:html|body|p|div|span|br|h\d|li|b|i|a)\b)")
_BACKSLASHED = re.compile(r"\s*+\\[^\W\d][\w-]*+(?:\s|$)")
_USFM = re.compile(r"(?m)(?:^|\s)\\[cv]\s++\d")
_USFM_OPENING = re.compile(r"\\(?:id\s++[\dA-Za-z]{3}\b|ide\s|usfm\s|h\s)")
_TOOLBOX = re.compile(r"(?m)^\\(?:_sh|lx|tx|mb|ge)\s")


class UnreadFormatError(InputError):
    """The file is in a known format that no command reads."""


def format_of(file: TextFile, *, streaming: bool = False, tags: Collection[str] = ()) -> Format:
    """A format that is not read is refused by name. The file can still be read from its start.

    When `streaming`, a pipe is judged by the lines that have arrived. `tags` are known to be tags.
    """
    if isinstance(file.memory, Mapping):
        return "text"
    if isinstance(file.memory, Tagged):
        return "conllu"
    if Path(file.path).is_dir():
        return "folder"
    suffix = format_suffix(file.path)
    eager = streaming and file.may_keep_waiting
    head = _head(file, eager)
    if head.startswith(b"PK\x03\x04") or suffix in (".zip", ".xlsx"):
        return _zipped(file)
    for magic, name in _UNREAD_BYTES.items():
        if head.startswith(magic):
            raise _unread(file, name)
    opening = _decoded(file, head).lstrip()[:OPENING_BYTES]
    lines = opening.replace("\r", "").split("\n")
    if len(opening) == OPENING_BYTES and len(lines) > 1:
        lines.pop()
    found = _marked_up(file, opening, lines) or _BY_SUFFIX.get(suffix)
    if found and found != "csv":
        return found
    if suffix in _UNREAD_SUFFIXES:
        raise _unread(file, _UNREAD_SUFFIXES[suffix])
    if suffix in USFM_SUFFIXES:
        return "usfm"
    if looks_keyed(lines):
        return "verses"
    if looks_like_conllu(lines):
        return "conllu"
    if found:
        return found
    if looks_like_columns(unquoted(lines[:LINES_SAMPLED]), tags):
        return "columns"
    may_wait = not eager or head.startswith((b"\n" * 100, b"\r\n" * 100))
    return "ebible" if may_wait and _is_ebible(file) else "text"


def wrong_format(file: TextFile, format: Format, wanted: str) -> InputError:
    """For a format that is read, but not in this role. `wanted` is such as `a lexicon`."""
    return file.error(f"is {NAMES[format]}, not {wanted}")


def _unread(file: TextFile, name: str) -> InputError:
    cause = f"is {name}, which is not read; save it as plain text, or a table as CSV"
    return UnreadFormatError(cause, file.name)


def _decoded(file: TextFile, head: bytes) -> str:
    codec = webencodings.Encoding(file.encoding, codecs.lookup(file.encoding))
    text: str = webencodings.decode(head, codec, errors="replace")[0]
    return text.replace("\ufeff", "")


def _head(file: TextFile, eager: bool) -> bytes:
    """Enough to judge by: a line that is no comment, and more unless that means waiting."""
    head = b""
    for block in file.blocks(again=True):
        head += block
        if len(head.lstrip()) >= OPENING_BYTES or len(head) > 16 * OPENING_BYTES:
            break
        if eager:
            *lines, _ = _decoded(file, head).lstrip().split("\n")
            is_markup = lines and lines[0].startswith(("\\", "<?", "<!"))
            if not is_markup and any(line.strip() and line[0] != "#" for line in lines):
                break
    blanks = len(head) - len(head.lstrip())
    return head[: blanks + 4 * OPENING_BYTES]  # a character may take four bytes


def _zipped(file: TextFile) -> Format:
    with file.archive() as archive:
        members = set(archive.namelist())
    if "xl/workbook.xml" in members:
        return "xlsx"
    for member, name in _UNREAD_MEMBERS.items():
        if member in members:
            raise _unread(file, name)
    return "zip"


def _marked_up(file: TextFile, opening: str, lines: list[str]) -> Format | None:
    sample = list(islice(filter(str.strip, lines), LINES_SAMPLED))
    if not sample:
        return None
    if _is_json_object(sample[0]) or (len(lines) == 1 and format_suffix(file.path) == ".jsonl"):
        return "jsonl"
    for pattern, name in _UNREAD_OPENINGS.items():
        if re.match(pattern, opening) and format_suffix(file.path) != ".jsonl":
            raise _unread(file, name)
    marked = sum(_BACKSLASHED.match(line) is not None for line in sample)
    if _BACKSLASHED.match(sample[0]) or (marked > 1 and 3 * marked >= len(sample)):
        if _TOOLBOX.search(opening) and not re.search(r"\\v\s++\d", opening):
            return "toolbox"
        is_usfm = _USFM.search(opening) or _USFM_OPENING.match(opening)
        return "usfm" if is_usfm or format_suffix(file.path) == ".usfm" else "toolbox"
    if _BY_SUFFIX.get(format_suffix(file.path)) in ("markdown", "csv"):
        return None
    return _xml(file, opening, sample)


def _is_json_object(line: str) -> bool:
    try:
        return line.startswith("{") and isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _xml(file: TextFile, opening: str, sample: list[str]) -> Format | None:
    """`<laughs>` may open a transcript, so a tag is markup only with more to show for it."""
    root = _ROOT.match(_COMMENT.sub("<!>", opening))
    name = root[2] if root else ""
    if name.lower() in _BY_ROOT:
        return _BY_ROOT[name.lower()]
    if name == "document" and "<interlinear-text" in opening:
        return "flextext"
    if format_suffix(file.path) in _BY_SUFFIX:
        return None
    is_markup = root and (root[1] or root[3] or f"</{name}>" in opening or name.lower() == "html")
    is_markup = is_markup or any(_CLOSING_TAG.fullmatch(line.strip()) for line in sample)
    closed = sum(_CLOSING_TAG.search(line) is not None for line in sample)
    if is_markup or 2 * closed > len(sample) or (root and format_suffix(file.path) == ".xml"):
        if name.lower() == "html" or (_HTML_TAG.search(sample[0]) and "<?xml" not in sample[0]):
            raise _unread(file, "HTML")
        raise _unread(file, f"XML of the kind <{name[:30]}>" if name else "XML")
    return None


def _is_ebible(file: TextFile) -> bool:
    """Only its count of lines tells this layout, so no more than that many are read."""
    ends, size, is_wide = 0, 0, False
    for block in file.blocks(again=True):
        ends, size = ends + block.count(b"\n"), size + len(block)
        is_wide = is_wide or 0 in block[:OPENING_BYTES]
        if (ends > EBIBLE_LINES and not is_wide) or size > LONGEST_EBIBLE:
            return False
    fits = {ends, ends + 1} & {EBIBLE_LINES, EBIBLE_LINES_OF_66_BOOKS}
    # In UTF-16, other characters hold the byte of a line end too.
    return bool(fits or (is_wide and ends > EBIBLE_LINES // 2)) and looks_like_ebible(file.lines)
