"""Write a file whole or not at all."""

import os
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from tagbridge.errors import InputError
from tagbridge.formats.endings import OutputKind, check_ending
from tagbridge.formats.textfile import STANDARD_STREAM, TEXT_SUFFIXES, PathLike, format_suffix

Piece = str | memoryview
"""Text, which may be in UTF-8 already."""


def check_output(
    path: PathLike | None,
    inputs: Iterable[object],
    other_outputs: Iterable[PathLike | None] = (),
    kind: OutputKind | None = None,
) -> None:
    """Refuse, before any work is done, an output that cannot be written or is an input.

    Refuse too an ending that promises something other than this `kind` of file.
    """
    if path is None or os.fspath(path) == STANDARD_STREAM:
        return
    output = Path(path)
    if output.is_dir():
        raise InputError("is a folder; give the name of a file to write", str(path))
    if not output.parent.is_dir():
        raise InputError(f"cannot be written: there is no folder {output.parent}", str(path))
    if any(other and Path(other).resolve() == output.resolve() for other in other_outputs):
        raise InputError("is named for two outputs; give each its own file", str(path))
    files = [Path(each) for each in inputs if isinstance(each, str | os.PathLike)]
    files += [Path(f"{each}.private") for each in files]
    if output.is_file():
        _refuse_input(output, files)
    if kind:
        check_ending(path, kind)


def _refuse_input(output: Path, files: list[Path]) -> None:
    piped = Path(STANDARD_STREAM) in files and os.path.samestat(os.fstat(0), output.stat())
    if piped or any(each.exists() and output.samefile(each) for each in files):
        raise InputError("is also an input; choose another output", str(output))
    if format_suffix(output.resolve()) in TEXT_SUFFIXES and any(
        each.resolve() in output.resolve().parents for each in files
    ):
        raise InputError(
            "is a text or a book of an input folder; choose another output", str(output)
        )


def make_folder(path: PathLike) -> None:
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be made a folder: {error.strerror}", str(path)) from None


@contextmanager
def open_output(path: PathLike) -> Iterator[BinaryIO]:
    """A stream whose bytes replace `path` only once the block has ended well."""
    output = Path(path)
    try:
        if os.fspath(path) == STANDARD_STREAM:
            yield sys.stdout.buffer
        elif output.exists() and not output.is_file():  # a pipe or a device cannot be replaced
            with output.open("wb") as stream:
                yield stream
        else:
            with _replacing(output.resolve()) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "standard output" if os.fspath(path) == STANDARD_STREAM else str(path)
        raise InputError(f"cannot be written: {error.strerror or error}", name) from None


@contextmanager
def _replacing(output: Path) -> Iterator[BinaryIO]:
    # The draft ends as the output does, since that ending chooses the compression.
    draft = output.with_name(f".draft-{secrets.token_hex(4)}{output.suffix}")
    try:
        with draft.open("xb") as stream:
            if output.exists():
                draft.chmod(output.stat().st_mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: PathLike, pieces: Iterable[Piece]) -> None:
    """Write UTF-8, compressed if the name ends in .gz, .bz2, .xz or .zst."""
    with open_output(path) as raw:
        stream = xopen(raw, "wb", threads=0)
        try:
            for piece in pieces:
                stream.write(
                    piece.encode(errors="backslashreplace") if isinstance(piece, str) else piece
                )
                stream.flush()
        finally:
            if stream is not raw:
                stream.close()
