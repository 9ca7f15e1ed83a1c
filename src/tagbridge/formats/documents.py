"""One language's side of a corpus: plain lines, or a Bible in any of its formats."""

import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from tagbridge.errors import warn_at
from tagbridge.formats.bible import Numbered, number_in_english
from tagbridge.formats.conllu import looks_like_conllu, parse_conllu, sentence_texts
from tagbridge.formats.textfile import (
    BOOK_SUFFIXES,
    MAX_FILE_BYTES,
    USFM_SUFFIXES,
    TextFile,
    ZippedFile,
    describe_lines,
    format_suffix,
)
from tagbridge.formats.treebank import read_treebank
from tagbridge.formats.usfm import looks_like_usfm, parse_usfm
from tagbridge.formats.usx import parse_usx
from tagbridge.formats.verses import (
    Verse,
    looks_keyed,
    looks_like_ebible,
    parse_ebible,
    parse_keyed,
)
from tagbridge.formats.versification import book_order
from tagbridge.memory import Lines
from tagbridge.text.corpus import Corpus
from tagbridge.text.segmented import Segmented, Treebank
from tagbridge.text.tagset import Column

MAX_BOOK_FILES = 1_000


@dataclass(frozen=True, eq=False)
class Document:
    """A sentence or a verse on each of `lines`.

    `numbers` says on which line of the file each stands, if that is not its own number. Where the
    file has split its own `words`, they have a sentence for each line, which is empty if that line
    is not split. `tagged` reads the same words with the file's own tags, if it has any.
    """

    name: str
    lines: list[str]
    numbers: Sequence[int] | None = None
    verses: list[Verse] | None = None
    words: Segmented | None = None
    tagged: Callable[[Column], Treebank] | None = None

    @classmethod
    def read(cls, file: TextFile) -> "Document":
        if isinstance(file.memory, Lines) and list in map(type, file.memory.lines):
            split = [[] if isinstance(line, str) else line for line in file.memory.lines]
            return cls(file.name, file.lines, words=Segmented.spaced(Corpus.from_sentences(split)))
        if _is_collection(file):
            verses = [verse for book in _books(file) for verse in _verses(book) or ()]
        elif format_suffix(file.path) == ".conllu" or looks_like_conllu(file.lines):
            parsed = parse_conllu(file, file.lines, "upos")
            numbers = [parsed.rows[word] + 1 for word in parsed.text.corpus.offsets[:-1].tolist()]
            lines, tagged = sentence_texts(parsed.text), partial(read_treebank, file)
            return cls(file.name, lines, numbers, words=parsed.text, tagged=tagged)
        elif (found := _verses(file)) is not None:
            verses = found
        else:
            return cls(file.name, file.lines)
        verses = _in_order(file.name, verses)
        if not verses:
            raise file.error("has no verses in USFM, USX or any other format of a Bible")
        return cls(file.name, [verse.text for verse in verses], verses=verses)

    @cached_property
    def record(self) -> dict[str, str]:
        """Its name and the SHA-256 of its text, for the model file."""
        return describe_lines(self.name, self.lines)

    @cached_property
    def numbered(self) -> Numbered:
        return number_in_english(self.verses or [])

    @property
    def unit(self) -> str:
        return "verse" if self.verses else "line"

    def place(self, line: int) -> str:
        """Where the user finds one of `lines`: a line number or a reference."""
        if self.verses:
            return self.verses[line].reference
        return str(self.numbers[line] if self.numbers else line + 1)


def _is_collection(file: TextFile) -> bool:
    return Path(file.path).is_dir() or format_suffix(file.path) == ".zip"


def named_like_bible(file: TextFile) -> bool:
    return _is_collection(file) or format_suffix(file.path) in (*USFM_SUFFIXES, ".usx")


def opens_like_bible(lines: list[str]) -> bool:
    return looks_like_usfm(lines) or looks_keyed(lines)


def _verses(file: TextFile) -> list[Verse] | None:
    suffix = format_suffix(file.path)
    if suffix == ".tmx":
        raise file.error("is TMX, which holds both languages; give it as --parallel")
    if suffix == ".usx":
        return parse_usx(file)
    if suffix in USFM_SUFFIXES or looks_like_usfm(file.lines):
        return parse_usfm(file)
    if suffix == ".xml" and any("<usx" in line for line in file.lines[:5]):
        return parse_usx(file)
    if looks_keyed(file.lines):
        return parse_keyed(file)
    return parse_ebible(file) if looks_like_ebible(file.lines) else None


def _books(collection: TextFile) -> Iterator[TextFile]:
    """The book files of a folder or a zip archive. Nothing is unpacked to disk."""
    folder = Path(collection.path)
    files: list[TextFile]
    if folder.is_dir():
        paths = [path for path in folder.rglob("*") if _may_be_book(path.relative_to(folder))]
        files = [
            TextFile(path, collection.encoding, collection) for path in paths if path.is_file()
        ]
        yield from _chosen(collection, files)
        return
    try:
        archive = zipfile.ZipFile(folder)
    except OSError as error:
        raise collection.error(f"cannot be read: {error.strerror or error}") from None
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise collection.error("the zip archive is cut short or damaged") from None
    with archive:
        members = [each for each in archive.infolist() if _may_be_book(Path(each.filename))]
        if sum(member.file_size for member in members) > MAX_FILE_BYTES:
            raise collection.error(f"unpacks to more than the limit of {MAX_FILE_BYTES:,} bytes")
        yield from _chosen(collection, [ZippedFile(collection, archive, each) for each in members])


def _may_be_book(path: Path) -> bool:
    hidden = any(part.startswith(".") and part != ".." for part in path.parts)
    return not hidden and format_suffix(path) in BOOK_SUFFIXES


def _chosen(collection: TextFile, files: Sequence[TextFile]) -> Iterator[TextFile]:
    """Files nearest the top come first, so that a backup below never replaces a book."""
    if len(files) > MAX_BOOK_FILES:
        raise collection.error(f"holds {len(files):,} text files; the limit is {MAX_BOOK_FILES:,}")
    books = [f for f in files if format_suffix(f.path) != ".txt"]
    books = books or [file for file in files if looks_like_usfm(file.lines)]
    yield from sorted(books, key=lambda file: (len(Path(file.path).parts), file.path))


def _in_order(name: str, verses: list[Verse]) -> list[Verse]:
    """Sorted, with the parts of a verse joined. Of two verses with one number, the first stays."""
    order = book_order()
    verses = sorted(
        (verse for verse in verses if verse.text),
        key=lambda v: (order.get(v.book, len(order)), v.book, v.chapter, v.first),
    )
    kept: list[Verse] = []
    repeated = []
    for verse in verses:
        before = kept[-1] if kept else None
        if not before or before[:2] != verse[:2] or before.last < verse.first:
            kept.append(verse)
            continue
        if before.part == verse.part:
            repeated.append(verse.reference)
        if before[:5] != verse[:5]:
            last, text = max(before.last, verse.last), f"{before.text} {verse.text}"
            kept[-1] = before._replace(last=last, part=verse.part, text=text)
    warn_at(name, "verse numbers that come twice", repeated, "verse")
    return kept
