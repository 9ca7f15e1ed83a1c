"""List, hash and copy an input, which is a file or a folder. Every command does the first two."""

import hashlib
import mimetypes
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path

from tagbridge.errors import InputError
from tagbridge.formats.output import make_folder, open_output

# Recordings and pictures often lie among stories, and can be huge.
_MEDIA = ("audio/", "video/", "image/", "application/pdf")
# Hidden files, and the locks of an open Word or Excel.
_UNSEEN = (".", "~$")


def files_in(path: Path) -> dict[str, str]:
    """Those that a reader may want, by their paths within `path`. A lone file is under ""."""
    with _reading(path):
        return dict(sorted(_walk(str(path), ""))) if path.is_dir() else {"": str(path)}


def digests_of(path: Path) -> dict[str, str]:
    found = {}
    for inner, file in files_in(path).items():
        with _reading(file):
            stat = os.stat(file)  # noqa: PTH116
            marks = stat.st_ino, stat.st_size, stat.st_ctime_ns, stat.st_mtime_ns
            found[inner] = _digest(file, *marks)
    return found


def copy_file(original: Path, copy: Path) -> None:
    make_folder(copy.parent)
    with _reading(original), original.open("rb") as source, open_output(copy) as stream:
        shutil.copyfileobj(source, stream)


def _walk(folder: str, prefix: str) -> Iterator[tuple[str, str]]:
    for entry in list(os.scandir(folder)):
        if entry.name.startswith(_UNSEEN):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, f"{prefix}{entry.name}/")
        elif entry.is_file() and not _is_media(entry.name.rpartition(".")[2]):
            yield prefix + entry.name, entry.path


@cache
def _is_media(ending: str) -> bool:
    return (mimetypes.guess_type(f"file.{ending}")[0] or "").startswith(_MEDIA)


@lru_cache(maxsize=50_000)
def _digest(file: str, *_unless_changed: int) -> str:
    with Path(file).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def _reading(file: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(file)) from None
