"""Read the lines of a text file, compressed or not."""

import codecs
import hashlib
import io
import os
import sys
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import regex
import webencodings
from xopen import xopen

from tagbridge.errors import InputError, UsageError
from tagbridge.memory import Input, Lines, Tagged
from tagbridge.memory import PathLike as PathLike

STANDARD_STREAM = "-"
DEFAULT_ENCODING = "utf-8"
MAX_LINE_LENGTH = 5_000_000
# For a file that is held in memory whole, once it is decompressed.
MAX_FILE_BYTES = 1_000_000_000
MAX_FILE_LINES = 20_000_000
BLOCK_BYTES = 1 << 21

USFM_SUFFIXES = (".usfm", ".sfm", ".ptx")
# The files of a folder that are surely its books or texts.
TEXT_SUFFIXES = (*USFM_SUFFIXES, ".usx", ".txt", ".md", ".eaf", ".flextext")

_LINES_HASHED_AT_ONCE = 500
_LONGEST_PARAGRAPH = 200
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


def format_suffix(path: PathLike) -> str:
    """The suffix that tells a file's format: `.conllu` for `a.CONLLU.gz`."""
    name = Path(os.fspath(path).lower())
    return (Path(name.stem) if name.suffix in _COMPRESSED else name).suffix


def is_compressed(path: PathLike) -> bool:
    return Path(path).suffix.lower() in _COMPRESSED


def bare_name(path: PathLike) -> str:
    """A name without the suffixes of its format: `a.b` for `a.b.tsv.gz`."""
    name = Path(path)
    if name.is_dir():
        return name.name
    return (Path(name.stem) if is_compressed(name) else name).stem


def printable(name: str) -> str:
    """A file's name need not be UTF-8, but what is written about it must be."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def describe_lines(name: str, lines: list[str]) -> dict[str, str]:
    digest = hashlib.sha256()
    for start in range(0, len(lines), _LINES_HASHED_AT_ONCE):
        digest.update("\n".join([*lines[start : start + _LINES_HASHED_AT_ONCE], ""]).encode())
    return {"name": printable(Path(name).name), "sha256": digest.hexdigest()}


class TextFile:
    """A file, standard input for `-`, or data in `memory`.

    A BOM overrules `encoding`; only `\\n` ends a line. The files `within` one folder or archive
    share its limits.
    """

    def __init__(
        self, path: Input, encoding: str = DEFAULT_ENCODING, within: "TextFile | None" = None
    ) -> None:
        self._whole = within
        self._bytes_kept = self._lines_kept = self._bytes_counted = 0
        self._pipe: Iterator[bytes] | None = None
        self._held: list[bytes] = []
        self.memory = None
        if isinstance(path, Lines | Tagged | Mapping):
            self.memory, path, encoding = path, f"<{type(path).__name__}>", DEFAULT_ENCODING
        self.path = os.fspath(path)
        self.name = "standard input" if self.path == STANDARD_STREAM else self.path
        try:
            b"a".decode(encoding, "ignore")
        except LookupError:
            raise UsageError(f"unknown encoding: {encoding}") from None
        self.encoding = encoding

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line)

    @cached_property
    def lines(self) -> list[str]:
        lines: list[str] = []
        whole = self._whole or self
        for batch in self._batches(self.limited_blocks()):
            lines += batch
            whole._lines_kept += len(batch)
            if whole._lines_kept > MAX_FILE_LINES:
                raise whole.error(f"has more than the limit of {MAX_FILE_LINES:,} lines")
        return lines

    def describe(self) -> dict[str, str]:
        """The file's name, and the SHA-256 of its text as UTF-8 with Unix line ends."""
        return describe_lines(self.name, self.lines)

    def batches(self, paragraphs: bool = False) -> Iterator[list[str]]:
        """The lines, in batches of as many as have arrived.

        With `paragraphs`, one that a block cuts in the middle of a line waits for the next batch.
        """
        return self._batches(self.blocks(), paragraphs)

    def _batches(self, blocks: Iterator[bytes], paragraphs: bool = False) -> Iterator[list[str]]:
        codec = webencodings.Encoding(self.encoding, codecs.lookup(self.encoding))
        decoder = webencodings.IncrementalDecoder(codec, errors="strict")
        done, rest = 0, ""
        for block in chain(blocks, [b""]):
            try:
                text = rest + decoder.decode(block, final=not block)
            except UnicodeError as error:
                raise self._undecodable(error, done + rest.count("\n")) from None
            if (null := text.find("\0")) >= 0:
                cause = "holds a zero byte: this is not text, or it needs --encoding utf-16-le"
                raise self.error(cause, done + text.count("\n", 0, null) + 1)
            lines = text.replace("\ufeff", "").split("\n")
            self._check_line_ends(lines, done, at_end=not block)
            rest = lines.pop() if block or not lines[-1] else ""
            if paragraphs and rest and block:
                is_last = not self.is_pipe and len(block) < BLOCK_BYTES
                start = 0 if is_last else _open_paragraph(lines)
                rest = "\n".join([*lines[start:], rest])
                del lines[start:]
            if lines:
                yield [line.rstrip("\r") for line in lines] if "\r" in text else lines
                done += len(lines)

    @property
    def is_pipe(self) -> bool:
        """Whether it can be opened only once."""
        path = Path(self.path)
        return self.path == STANDARD_STREAM or path.is_fifo() or path.is_char_device()

    @property
    def may_keep_waiting(self) -> bool:
        """Whether more may come only once what has come is answered."""
        return self.is_pipe and not (self.path == STANDARD_STREAM and sys.stdin.seekable())

    def blocks(self, again: bool = False) -> Iterator[bytes]:
        """The bytes, decompressed. What a pipe gives is held if it is to be read `again`."""
        if not self.is_pipe:
            yield from self._read()
            return
        self._pipe = self._pipe or self._read()
        yield from self._held.copy()
        for block in self._pipe:
            if again:
                self._held.append(block)
            yield block

    def limited_blocks(self) -> Iterator[bytes]:
        """The same, for a reader that keeps what it reads."""
        whole, size = self._whole or self, 0
        for block in self.blocks(again=True):
            size += len(block)
            whole._bytes_kept += max(size - self._bytes_counted, 0)
            self._bytes_counted = max(size, self._bytes_counted)
            if whole._bytes_kept > MAX_FILE_BYTES:
                raise whole.error(f"holds more than the limit of {MAX_FILE_BYTES:,} bytes")
            yield block

    def is_text(self) -> bool:
        """Whether it opens as text does in some encoding."""
        head = next(self.blocks(again=True), b"")
        is_wide = head.startswith((codecs.BOM_LE, codecs.BOM_BE)) or 0 in " ".encode(self.encoding)
        return is_wide or 0 not in head

    def archive(self) -> zipfile.ZipFile:
        """The file as a zip archive. Nothing is unpacked to disk."""
        in_place = Path(self.path).is_file() and not is_compressed(self.path)
        source = self.path if in_place else io.BytesIO(b"".join(self.limited_blocks()))
        try:
            return zipfile.ZipFile(source)
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror or error}") from None
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise self.error("the zip archive is cut short or damaged") from None

    def _read(self) -> Iterator[bytes]:
        if isinstance(self.memory, Mapping):
            raise self.error("a dict can stand only for a dictionary; for text, use Lines")
        with self._open() as stream:
            read = stream.read if Path(self.path).is_file() else stream.read1
            while block := read(BLOCK_BYTES):
                yield block

    def _raw(self, stack: ExitStack) -> Any:
        if isinstance(self.memory, Lines | Tagged):
            return io.BytesIO(self.memory.content().encode(errors="replace"))
        if self.path == STANDARD_STREAM:
            return sys.stdin.buffer
        return stack.enter_context(Path(self.path).open("rb"))

    @contextmanager
    def _open(self) -> Iterator[Any]:
        try:
            with ExitStack() as stack:
                yield xopen(self._raw(stack), "rb", threads=0)
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror or error}") from None
        except Exception as error:  # each decompressor has error classes of its own
            raise self.error(f"the compressed data is cut short or damaged ({error})") from None

    def _undecodable(self, error: UnicodeError, done: int) -> InputError:
        line = done + 1
        encoding = self.encoding
        if isinstance(error, UnicodeDecodeError):
            encoding = self.encoding if error.encoding == "charmap" else error.encoding
            line += error.object[: error.start].decode(encoding, "ignore").count("\n")
        return self.error(f"not {encoding.upper()} text; name its encoding with --encoding", line)

    def _check_line_ends(self, lines: list[str], done: int, at_end: bool) -> None:
        longest = max(lines, key=len)
        too_long = len(longest) > MAX_LINE_LENGTH
        if done == 0 and len(lines) == 1 and (at_end or too_long) and "\r" in longest.rstrip("\r"):
            raise self.error("its line endings are bare CR; save it with LF or CRLF endings", 1)
        if too_long:
            cause = f"longer than the limit of {MAX_LINE_LENGTH:,} characters a line"
            raise self.error(cause, done + lines.index(longest) + 1)


def _open_paragraph(lines: list[str]) -> int:
    """The line after the last blank one, or else after the last that may end a sentence."""
    last = range(len(lines) - 1, max(len(lines) - _LONGEST_PARAGRAPH, 0) - 1, -1)
    blank = (line for line in last if not lines[line].strip())
    closed = (line for line in last if not regex.search(r"[\w,;-]", lines[line].rstrip()[-1:]))
    return next(chain(blank, closed), len(lines) - 1) + 1


class ZippedFile(TextFile):
    """A member of an open zip archive."""

    def __init__(self, outer: TextFile, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
        super().__init__(f"{outer.path}/{member.filename}", outer.encoding, outer)
        self._archive, self._member = archive, member

    def _raw(self, stack: ExitStack) -> Any:
        return stack.enter_context(self._archive.open(self._member))
