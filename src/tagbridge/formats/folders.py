"""The files of a folder or a zip archive: the books of one Bible, or else separate texts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import regex

from tagbridge.errors import InputError, warn_at
from tagbridge.formats.detect import BIBLES, INTERLINEAR, Format, UnreadFormatError, format_of
from tagbridge.formats.textfile import (
    BOOK_SUFFIXES,
    MAX_FILE_BYTES,
    TextFile,
    ZippedFile,
    bare_name,
    format_suffix,
)

MAX_FOLDER_FILES = 20_000

_TEXTS: tuple[Format, ...] = ("text", "markdown", "conllu", "columns", *INTERLINEAR)
_ABOUT_THE_FOLDER = ("readme", "license", "licence", "copying", "copyright", "changelog")
_NEVER_TEXT = regex.compile(
    r"\.(?:wav|mp[34]|flac|ogg|m4a|mov|png|jpe?g|gif|svg|pfsx?|bak|typ|lng|prj|ini|css|tagger)"
)


class Member(NamedTuple):
    """`name` is the file's path inside its folder."""

    name: str
    file: TextFile
    format: Format


class Contents(NamedTuple):
    """One of the two is empty."""

    books: list[Member]
    texts: list[Member]


@contextmanager
def opened_folder(folder: TextFile) -> Iterator[Contents]:
    with _listed(folder) as files:
        if len(files) > MAX_FOLDER_FILES:
            raise folder.error(f"holds {len(files):,} files; the limit is {MAX_FOLDER_FILES:,}")
        yield _sorted_out(folder, files)


@contextmanager
def _listed(folder: TextFile) -> Iterator[dict[str, TextFile]]:
    top = Path(folder.path)
    if top.is_dir():
        names = [path.relative_to(top).as_posix() for path in top.rglob("*") if path.is_file()]
        yield {
            name: TextFile(top / name, folder.encoding, folder) for name in filter(_shown, names)
        }
        return
    with folder.archive() as archive:
        members = [m for m in archive.infolist() if not m.is_dir() and _shown(m.filename)]
        if sum(member.file_size for member in members) > MAX_FILE_BYTES:
            raise folder.error(f"unpacks to more than the limit of {MAX_FILE_BYTES:,} bytes")
        yield {member.filename: ZippedFile(folder, archive, member) for member in members}


def _shown(name: str) -> bool:
    parts = Path(name).parts
    hidden = any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in parts)
    return not (hidden or name.endswith("~") or _NEVER_TEXT.fullmatch(format_suffix(name)))


def _sorted_out(folder: TextFile, files: dict[str, TextFile]) -> Contents:
    members, unread = [], {}
    for name in sorted(files, key=_natural):
        try:
            members.append(Member(name, files[name], format_of(files[name])))
        except InputError as error:
            if format_suffix(name) in BOOK_SUFFIXES and not isinstance(error, UnreadFormatError):
                raise
            unread[name] = error
    members = [each for each in members if bare_name(each.name).lower() not in _ABOUT_THE_FOLDER]
    books = [each for each in members if each.format in BIBLES]
    texts = [each for each in members if each.format in _TEXTS and each.file.is_text()]
    if books:
        lost = [each.name for each in texts if format_suffix(each.name) in (".txt", ".md")]
        warn_at(folder.name, "files left out, as they are no books of this Bible", lost, "file")
        # Files nearest the top come first, so that a backup below never replaces a book.
        return Contents(sorted(books, key=lambda each: each.name.count("/")), [])
    if not texts:
        raise next(iter(unread.values()), folder.error("has no verses of a Bible, and no texts"))
    kept = {each.name for each in texts}
    lost = [name for name in (*unread, *(each.name for each in members)) if name not in kept]
    warn_at(folder.name, "files left out, as they are not texts that can be read", lost, "file")
    return Contents([], texts)


def _natural(name: str) -> list[str]:
    """Sorts `2` before `10`."""
    return [part.zfill(20) if part.isdecimal() else part for part in regex.split(r"(\d+)", name)]
