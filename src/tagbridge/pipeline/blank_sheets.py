"""Write a sheet for a person to fill in, and never over one that a person has touched."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from tagbridge.datasets.store import cache_folder
from tagbridge.errors import InputError
from tagbridge.formats.sheets import Sheet
from tagbridge.formats.textfile import PathLike


def save_blank(sheet: Sheet, path: PathLike) -> None:
    """An edit may be anywhere, even a colour, so only the very bytes that we wrote are replaced."""
    file = Path(path)
    if file.is_file() and not _is_untouched(file):
        cause = "holds answers or other edits, or is no blank sheet; choose another name"
        raise InputError(cause, os.fspath(path))
    sheet.save(path)
    with suppress(OSError):  # with no receipt, the sheet is just never replaced
        if file.is_file():
            receipt = _receipt(file)
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.touch()


def _is_untouched(sheet: Path) -> bool:
    try:
        return not sheet.stat().st_size or _receipt(sheet).exists()
    except OSError:
        return False


def _receipt(sheet: Path) -> Path:
    """An empty file that is named by the sheet's hash, and so shows nothing of its words."""
    with sheet.open("rb") as stream:
        return cache_folder() / "sheets" / hashlib.file_digest(stream, "sha256").hexdigest()
