"""The files of a folder or a zip archive: the books of one Bible, or else separate texts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import regex

from tagbridge.errors import InputError, warn_at
from tagbridge.formats.detect import BIBLES, INTERLINEAR, Format, UnreadFormatError, format_of
from tagbridge.formats.paratext import Declared, Project, find_project
from tagbridge.formats.textfile import (
    DEFAULT_ENCODING,
    MAX_FILE_BYTES,
    TEXT_SUFFIXES,
    TextFile,
    ZippedFile,
    bare_name,
    format_suffix,
)

MAX_FOLDER_FILES = 20_000

_TEXTS: tuple[Format, ...] = ("text", "markdown", "conllu", "columns", *INTERLINEAR)
_ABOUT_THE_FOLDER = ("readme", "license", "licence", "copying", "copyright", "changelog")
_NEVER_TEXT = regex.compile(
    r"\.(?:wav|mp[34]|flac|ogg|m4a|mov|png|jpe?g|gif|svg|pfsx?|bak|typ|lng|prj|ini|css|asc"
    r"|tagger|aligner|private)"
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
    numbering: Declared | None = None


@contextmanager
def opened_folder(folder: TextFile) -> Iterator[Contents]:
    with _listed(folder) as files:
        if len(files) > MAX_FOLDER_FILES:
            raise folder.error(f"holds {len(files):,} files; the limit is {MAX_FOLDER_FILES:,}")
        project = find_project(files)
        yield _of_project(folder, files, project) if project else _sorted_out(folder, files)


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


def _of_project(folder: TextFile, files: dict[str, TextFile], project: Project) -> Contents:
    if project.encoding and folder.encoding == DEFAULT_ENCODING:
        for file in files.values():
            file.encoding = project.encoding
    members = [each for each in _recognised(files)[0] if each.format in ("usfm", "usx")]
    books = _books(folder, members)
    named = [each for each in books if project.may_hold(each.name)] or books
    strays = [each.name for each in books if each not in named and "/" not in each.name]
    warn_at(folder.name, "books left out, as its settings name books otherwise", strays, "file")
    if not named:
        raise folder.error("is a Paratext project that has no verses")
    return Contents(named, [], project.numbering)


def _sorted_out(folder: TextFile, files: dict[str, TextFile]) -> Contents:
    members, unread = _recognised(files)
    books = _books(folder, members)
    texts = [each for each in members if each.format in _TEXTS and each.file.is_text()]
    written = [each.name for each in texts if format_suffix(each.name) in TEXT_SUFFIXES]
    if books and len(books) >= len(written):
        warn_at(folder.name, "files left out, as they are no books of this Bible", written, "file")
        return Contents(books, [])
    if not texts:
        raise next(iter(unread.values()), folder.error("has no verses of a Bible, and no texts"))
    kept = {each.name for each in (*texts, *books)}
    lost = [name for name in (*unread, *(each.name for each in members)) if name not in kept]
    warn_at(folder.name, "files left out, as they are not texts that can be read", lost, "file")
    return Contents([], [each for each in members if each.name in kept])


def _recognised(files: dict[str, TextFile]) -> tuple[list[Member], dict[str, InputError]]:
    """The files in a format that is read, and the refusal of each other."""
    members, unread = [], {}
    for name in sorted(files, key=_natural):
        if bare_name(name).lower() in _ABOUT_THE_FOLDER or format_suffix(name) == ".vrs":
            continue
        try:
            members.append(Member(name, files[name], format_of(files[name])))
        except InputError as error:
            if format_suffix(name) in TEXT_SUFFIXES and not isinstance(error, UnreadFormatError):
                raise
            unread[name] = error
    return members, unread


def _books(folder: TextFile, members: list[Member]) -> list[Member]:
    """Files nearest the top come first, so that a backup below never replaces a book."""
    books = [each for each in members if each.format in BIBLES]
    empty = [
        name for name, file, format in books if format == "usfm" and not "".join(file.lines).strip()
    ]
    warn_at(folder.name, "books that are empty", empty, "file")
    filled = (each for each in books if each.name not in empty)
    return sorted(filled, key=lambda each: each.name.count("/"))


def _natural(name: str) -> list[str]:
    """Sorts `2` before `10`."""
    return [part.zfill(20) if part.isdecimal() else part for part in regex.split(r"(\d+)", name)]
