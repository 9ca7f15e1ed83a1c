"""One language's side of a corpus, whatever the format of its file or folder."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from tagbridge.formats.bible import Numbered, number_in_english
from tagbridge.formats.columns import parse_columns
from tagbridge.formats.conllu import Conllu, parse_conllu, sentence_texts
from tagbridge.formats.detect import BIBLES, INTERLINEAR, NAMES, Format, format_of
from tagbridge.formats.folders import Contents, Member, opened_folder
from tagbridge.formats.keyed import in_named_order, looks_keyed, parse_rows
from tagbridge.formats.paratext import Declared
from tagbridge.formats.quoting import unquoted
from tagbridge.formats.scripture import in_order, read_verses
from tagbridge.formats.textfile import TextFile, bare_name, describe_lines, printable
from tagbridge.formats.verses import (
    EBIBLE_LINES,
    EBIBLE_LINES_OF_66_BOOKS,
    Verse,
    ebible_verses,
    without_ranges,
)
from tagbridge.memory import Lines
from tagbridge.runtime.arrays import Ints
from tagbridge.text.corpus import Corpus
from tagbridge.text.segmented import Segmented, Treebank
from tagbridge.text.tagset import Column

_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False)
class Document:
    """A sentence, a paragraph or a verse on each of `lines`.

    `numbers` says on which line of its file each stands, if that is not its own number. Where the
    file has split its own `words`, they have a sentence for each line, which is empty if that line
    is not split. `tagged` reads the same words with the file's own tags, if it has any.

    `translations` and `ids` have an entry for each line, which is empty where there is none. An id
    names a line within its file. A folder of texts has `files`: for each text its path inside the
    folder, its first line, and the line after its last. A Paratext project declares a `numbering`.
    """

    name: str
    lines: list[str]
    numbers: Sequence[int] | None = None
    verses: list[Verse] | None = None
    words: Segmented | None = None
    tagged: Callable[[Column], Treebank] | None = None
    translations: list[str] | None = None
    ids: list[str] | None = None
    files: list[tuple[str, int, int]] | None = None
    numbering: Declared | None = None

    @classmethod
    def read(
        cls, file: TextFile, format: Format | None = None, sides: str | Sequence[str] | None = None
    ) -> "Document":
        """`sides` chooses the tiers of an interlinear file."""
        if isinstance(file.memory, Lines) and list in map(type, file.memory.lines):
            split = [[] if isinstance(line, str) else line for line in file.memory.lines]
            return cls(file.name, file.lines, words=Segmented.spaced(Corpus.from_sentences(split)))
        format = format or format_of(file)
        if format == "text":
            return cls(file.name, without_ranges(file.lines))
        if format in ("folder", "zip"):
            with opened_folder(file) as contents:
                return cls.of_folder(file, contents, sides)
        if format in BIBLES:
            return cls.of_folder(file, Contents([Member(file.name, file, format)], []))
        if format in INTERLINEAR:
            from tagbridge.formats.interlinear import read_document

            return read_document(file, sides)
        if format == "markdown":
            from tagbridge.formats.markdown import parse_markdown

            return cls._of_paragraphs(file.name, parse_markdown(file))
        if format in ("conllu", "columns"):
            return cls._of_tagged(file, format)
        if format in ("csv", "xlsx") and (document := cls._of_sheet(file, format)):
            return document
        option = "--dictionary" if format == "lift" else "--parallel"
        raise file.error(f"is {NAMES[format]}, not the text of one language; give it as {option}")

    @classmethod
    def of_folder(
        cls, folder: TextFile, contents: Contents, sides: str | Sequence[str] | None = None
    ) -> "Document":
        if contents.books:
            verses = read_verses(folder, contents.books)
            lines = [verse.text for verse in verses]
            return cls(folder.name, lines, verses=verses, numbering=contents.numbering)
        texts = {name: cls.read(file, format, sides) for name, file, format in contents.texts}
        return cls.joined(folder.name, texts)

    @classmethod
    def _of_sheet(cls, file: TextFile, format: Format) -> "Document | None":
        """A Bible's verses, or one column of text."""
        from tagbridge.formats.tables import sheet_rows

        rows = {number: [" ".join(c.split()) for c in cells] for number, cells in sheet_rows(file)}
        table = [rows.get(number + 1, []) for number in range(max(rows, default=0))]
        tabbed = ["\t".join(cells) for cells in table]
        if looks_keyed(tabbed):
            verses = in_order(file, parse_rows(file, in_named_order(tabbed)))
            return cls(file.name, [verse.text for verse in verses], verses=verses)
        wide = [line for line, cells in enumerate(table) if sum(map(bool, cells)) > 1]
        if wide and (format == "xlsx" or 2 * len(wide) > sum(map(any, table))):
            return None
        lines = ["".join(cells) for cells in table]
        for line in wide:  # under a locale's other separator, a comma needs no quotes
            lines[line] = file.lines[line]
        return cls(file.name, lines)

    @classmethod
    def _of_paragraphs(cls, name: str, paragraphs: list[tuple[int, str]]) -> "Document":
        """A blank line follows each, so that none is taken to run on into the next."""
        lines = [line for _, text in paragraphs for line in (text, "")]
        return cls(name, lines, [number for number, _ in paragraphs for _ in range(2)])

    @classmethod
    def _of_tagged(cls, file: TextFile, format: Format) -> "Document":
        from tagbridge.formats.treebank import read_treebank

        tagged = partial(read_treebank, file)
        if format == "conllu":
            parsed = parse_conllu(file, file.lines, "upos")
            return replace(cls.of_conllu(file.name, parsed), tagged=tagged)
        columns = parse_columns(file, unquoted(file.lines), gaps=True)
        return replace(cls.of_words(file.name, columns.text, columns.rows), tagged=tagged)

    @classmethod
    def of_words(cls, name: str, words: Segmented, rows: list[int], skipped: int = 0) -> "Document":
        """Word `w` stands `rows[w]` lines below the first `skipped` lines of its file."""
        numbers = [skipped + rows[word] + 1 for word in words.corpus.offsets[:-1].tolist()]
        return cls(name, sentence_texts(words), numbers, words=words)

    @classmethod
    def of_conllu(cls, name: str, parsed: Conllu, skipped: int = 0) -> "Document":
        ids, translations = parsed.ids_and_translations()
        document = cls.of_words(name, parsed.text, parsed.rows, skipped)
        return replace(document, ids=ids, translations=translations)

    @classmethod
    def joined(cls, name: str, texts: dict[str, "Document"]) -> "Document":
        """The folder `name`, from its texts by their paths inside it."""
        lines: list[str] = []
        files = []
        for path, text in texts.items():
            files.append((path, len(lines), len(lines) + len(text.lines)))
            lines += text.lines
        parts = list(texts.values())

        def each_line(known: list[list[str] | None]) -> list[str] | None:
            filled = (own or [""] * len(p.lines) for own, p in zip(known, parts, strict=True))
            return [entry for own in filled for entry in own] if any(known) else None

        words = None
        if any(part.words for part in parts):
            unsplit = (Segmented.spaced(Corpus.from_sentences([[]] * len(p.lines))) for p in parts)
            words = Segmented.join([p.words or no for p, no in zip(parts, unsplit, strict=True)])
        return cls(
            name,
            lines,
            [number for part in parts for number in part.line_numbers],
            words=words,
            translations=each_line([part.translations for part in parts]),
            ids=each_line([part.own_ids() if part.verses else part.ids for part in parts]),
            files=files,
        )

    def as_bible(self) -> "Document":
        """Beside a Bible, plain lines that are as many as eBible's verses are those verses."""
        return self._as_bible or self

    @cached_property
    def _as_bible(self) -> "Document | None":
        fits = len(self.lines) in (EBIBLE_LINES, EBIBLE_LINES_OF_66_BOOKS) and self.numbers is None
        verses = ebible_verses(self.lines) if fits and not (self.verses or self.words) else None
        return Document(self.name, [v.text for v in verses], verses=verses) if verses else None

    def texts(self) -> dict[str, "Document"]:
        """A folder's texts by their paths inside it. A single file is its own only text."""
        if self.files is None:
            return {Path(self.name).name: self}
        whole = replace(self, files=None)
        return {
            path: replace(whole.select(np.arange(start, stop)), name=f"{Path(self.name, path)}")
            for path, start, stop in self.files
        }

    def select(self, chosen: Ints) -> "Document":
        """Some lines in rising order, with all that is known of them. A line may come again."""
        lines = chosen.tolist()

        def pick(known: Sequence[_Item] | None) -> list[_Item] | None:
            return None if known is None else [known[line] for line in lines]

        files = self.files and [
            (path, int(chosen.searchsorted(start)), int(chosen.searchsorted(stop)))
            for path, start, stop in self.files
        ]
        return Document(
            self.name,
            pick(self.lines) or [],
            pick(self.line_numbers),
            pick(self.verses),
            self.words and self.words.select(chosen),
            translations=pick(self.translations),
            ids=pick(self.ids),
            files=files,
            numbering=self.numbering,
        )

    def divided(self, sentences: list[str], origins: Sequence[int] | Ints) -> "Document":
        """With a sentence on each line. Sentence `k` starts on line `origins[k]` of this one."""
        return replace(self.select(np.asarray(origins, np.int64)), lines=sentences, words=None)

    @property
    def line_numbers(self) -> Sequence[int]:
        return range(1, len(self.lines) + 1) if self.numbers is None else self.numbers

    def own_ids(self) -> list[str]:
        """What each line is called within its file: its id, reference or number."""
        if self.verses:
            books = {book: as_id(book) for book in {verse.book for verse in self.verses}}
            return [
                f"{books[book]}.{chapter}.{first}{f'-{last}' if last > first else ''}"
                for book, chapter, first, last, _, _ in self.verses
            ]
        if self.ids:
            named = zip(self.ids, self.line_numbers, strict=True)
            return [as_id(given) or str(number) for given, number in named]
        return list(map(str, self.line_numbers))

    def line_ids(self, label: str = "") -> list[str]:
        """A stable name for each line, such as `story:12` or `bible:MRK.1.4`. No two are equal."""
        own = self.own_ids()
        labels = [(label, 0, len(own))] if label else self.labels()
        ids = [f"{text}:{name}" for text, start, stop in labels for name in own[start:stop]]
        uses = dict.fromkeys(ids, 0)
        for line, name in enumerate(ids):
            uses[name] = times = uses[name] + 1
            if times > 1:
                ids[line] = f"{name}:{times}"
        return ids

    def labels(self) -> list[tuple[str, int, int]]:
        """`files`, or the one file, with names that are fit for an id."""
        if self.files is None:
            return [(label_of(self.name), 0, len(self.lines))]
        labels = labels_of([path for path, _, _ in self.files])
        return [(label, *file[1:]) for label, file in zip(labels, self.files, strict=True)]

    @cached_property
    def record(self) -> dict[str, str]:
        """Its name and the SHA-256 of its text, for the model file."""
        return describe_lines(self.name, self.lines)

    @cached_property
    def numbered(self) -> Numbered:
        return number_in_english(self.verses or [], self.numbering)

    @property
    def unit(self) -> str:
        return "verse" if self.verses else "line"

    def place(self, line: int) -> str:
        """Where the user finds one of `lines`: a line number or a reference."""
        if self.verses:
            return self.verses[line].reference
        paths = [f"{path}:" for path, start, stop in self.files or () if start <= line < stop]
        return f"{''.join(paths)}{self.line_numbers[line]}"


def label_of(name: str) -> str:
    return as_id(bare_name(Path(name).absolute()))


def labels_of(paths: Sequence[str]) -> list[str]:
    """For the texts of a folder. An ending stays only where it tells two apart."""
    bare = [as_id(Path(path).with_name(bare_name(path)).as_posix()) for path in paths]
    counts = Counter(bare)
    return [
        as_id(path) if counts[name] > 1 else name for path, name in zip(paths, bare, strict=True)
    ]


def as_id(name: str) -> str:
    """CoNLL-U allows no space in an id, and keeps `/` for parallel treebanks."""
    return "_".join(printable(name).replace("/", ".").split())
