"""Tag the files of one output, a batch of lines at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tagbridge.errors import InputError, UsageError, warn
from tagbridge.formats.citations import Citations, Labels
from tagbridge.formats.columns import parse_columns
from tagbridge.formats.conllu import confidence_notes, parse_conllu, whole_sentences
from tagbridge.formats.detect import INTERLINEAR, NAMES, Format, format_of
from tagbridge.formats.documents import Document, label_of, labels_of
from tagbridge.formats.endings import OutputFormat
from tagbridge.formats.folders import opened_folder
from tagbridge.formats.output import Piece
from tagbridge.formats.quoting import unquoted
from tagbridge.formats.tagged import TaggedText
from tagbridge.formats.textfile import PathLike, TextFile
from tagbridge.formats.verses import without_ranges
from tagbridge.model import Model
from tagbridge.pipeline.splitting import split_document, split_lines
from tagbridge.runtime.arrays import Ints
from tagbridge.text.segmented import Segmented
from tagbridge.text.tagset import UNTAGGED

LINES_AT_ONCE = 10_000
NO_TAG = "_"


@dataclass(frozen=True)
class Tagging:
    """How to tag, and in which format to write."""

    model: Model
    format: OutputFormat
    probabilities: bool
    keep_tags: bool
    sides: str | None
    pretokenized: bool
    encoding: str


class Output:
    """The tagged text of some files, in pieces that are ready to be written to `path`."""

    def __init__(self, options: Tagging, path: PathLike) -> None:
        self._options, self._path = options, Path(path)
        self._model = options.model
        self._labels = Labels()
        self._open_text = ""
        self._warned: set[str] = set()

    def pieces(self, paths: Sequence[PathLike], label: str = "") -> Iterator[Piece]:
        """A file is cited by its name, unless it is given a `label`."""
        blank = []
        for path in paths:
            file = TextFile(path, self._options.encoding)
            format = format_of(file, streaming=True, tags=self._model.tags)
            if self._options.sides and format not in (*INTERLINEAR, "folder", "zip"):
                raise UsageError(f"--sides chooses a tier, but {file.name} is {NAMES[format]}")
            has_words = False
            for piece in filter(None, self._input(file, format, label or label_of(file.name))):
                has_words = True
                yield piece
            blank += [file.name] * (not has_words and not file.is_pipe)
        if blank and len(blank) == len(paths):
            raise InputError("is blank: it has no words to tag", blank[0])
        if blank:
            warn(f"files that have no words: {', '.join(blank)}")

    def copy(self, path: PathLike, format: Format) -> str:
        """An interlinear file as it was, with the tags added."""
        options = self._options
        file = TextFile(path, options.encoding)
        if (found := format_of(file)) != format:
            cause = f"is {NAMES[found]}, and only {NAMES[format]} can be copied to .{format}"
            raise file.error(f"{cause}; end the output's name in .conllu")
        from tagbridge.formats.interlinear import tagged_copy

        document = Document.read(file, format, options.sides)
        text = split_lines(document, self._model.tokenizer, options.pretokenized)
        tagged = self._tagged(text, self._tags_of(document, text))
        return tagged_copy(file, options.sides, text, tagged.word_tags())

    def _input(self, file: TextFile, format: Format, label: str) -> Iterator[Piece]:
        if format not in ("folder", "zip"):
            yield from self._file(file, format, self._labels.new(label, file.name))
            return
        with opened_folder(file) as contents:
            for member in (*contents.books, *contents.texts):
                if Path(member.file.path).resolve() == self._path.resolve():
                    cause = "is a text of an input folder; choose another output"
                    raise InputError(cause, str(self._path))
            if contents.books:
                bible = Document.of_folder(file, contents)
                yield from self._whole(bible, self._labels.new(label, file.name))
            labels = labels_of([member.name for member in contents.texts])
            for (_, text, own_format), own in zip(contents.texts, labels, strict=True):
                yield from self._file(text, own_format, self._labels.new(own, text.name))

    def _file(self, file: TextFile, format: Format, label: str) -> Iterator[Piece]:
        if format == "conllu":
            return self._conllu(file, label)
        if format == "columns":
            return self._columns(file, label)
        if format == "text":
            return self._plain(file, label)
        return self._whole(Document.read(file, format, self._options.sides), label)

    def _plain(self, file: TextFile, label: str) -> Iterator[Piece]:
        first = 1
        for lines in file.batches(paragraphs=True):
            batch = Document(file.name, without_ranges(lines), range(first, first + len(lines)))
            yield self._running(batch, label)
            first += len(lines)

    def _whole(self, document: Document, label: str) -> Iterator[Piece]:
        if document.words is not None:
            text = split_lines(document, self._model.tokenizer, self._options.pretokenized)
            yield self._formatted(
                self._tagged(text, self._tags_of(document, text)), document, label
            )
            return
        size = len(document.lines)
        for start in range(0, size, LINES_AT_ONCE):
            batch = document.select(np.arange(start, min(start + LINES_AT_ONCE, size)))
            yield self._running(batch, label)

    def _running(self, batch: Document, label: str) -> Piece:
        divided, text = split_document(batch, self._model.tokenizer, self._options.pretokenized)
        return self._formatted(replace(self._tagged(text), undivided=[batch]), divided, label)

    def _conllu(self, file: TextFile, label: str) -> Iterator[Piece]:
        for skipped, lines in whole_sentences(file.batches()):
            parsed = parse_conllu(file, lines, self._model.column, skipped)
            tagged = self._tagged(parsed.text, self._kept(file.name, parsed.tags))
            if self._options.format == "conllu":
                sure = tagged.confidences
                notes = None if sure is None else confidence_notes(sure)
                yield parsed.with_tags(tagged.word_tags(), notes)
            elif self._options.format == "columns":
                yield tagged.formatted("columns")
            else:
                yield self._formatted(tagged, Document.of_conllu(file.name, parsed, skipped), label)

    def _columns(self, file: TextFile, label: str) -> Iterator[Piece]:
        for skipped, lines in whole_sentences(file.batches()):
            parsed = parse_columns(file, unquoted(lines), skipped, gaps=True)
            tagged = self._tagged(parsed.text, self._kept(file.name, parsed.tags))
            document = Document.of_words(file.name, parsed.text, parsed.rows, skipped)
            yield self._formatted(tagged, document, label)

    def _formatted(self, tagged: TaggedText, document: Document, label: str) -> Piece:
        citations = Citations(continued=self._open_text)
        if self._options.format != "columns":
            citations.add(document, label)
            for line in np.flatnonzero(tagged.text.corpus.lengths)[-1:].tolist():
                self._open_text = citations.texts[line]
        cited = replace(tagged, documents=[document], citations=citations)
        return cited.piece(self._options.format)

    def _tags_of(self, document: Document, text: Segmented) -> list[str] | None:
        """Those to keep, of a file that may have split only some of its lines into words."""
        if not (self._options.keep_tags and document.tagged and document.words):
            return None
        treebank = document.tagged(self._model.column)
        labels = np.full(text.corpus.word_count, UNTAGGED)
        labels[(document.words.corpus.lengths > 0)[text.corpus.sentence_of]] = treebank.labels
        return [(*treebank.tags, NO_TAG)[label] for label in labels.tolist()]

    def _kept(self, name: str, tags: list[str]) -> list[str] | None:
        if self._options.keep_tags:
            return tags
        if 0 < tags.count(NO_TAG) < len(tags):
            self._warn_once(f"{name}: its tags are replaced; --keep-tags fills only the gaps")
        return None

    def _tagged(self, text: Segmented, kept: list[str] | None = None) -> TaggedText:
        tagger, column, wants_chances = (
            self._model.tagger,
            self._model.column,
            self._options.probabilities,
        )
        words = range(text.corpus.word_count)
        if kept is None:
            labels = tagger.predict(text.corpus)
            chances = tagger.probabilities(text.corpus)[words, labels] if wants_chances else None
            return TaggedText(text, [], tagger.tags, labels, column, chances)
        from tagbridge.taggers.guided import guided

        others = sorted(set(kept) - {*tagger.tags, NO_TAG, ""})
        tags = (*tagger.tags, *others)
        as_typed = _numbered(kept, tags)
        given = np.where(
            as_typed < len(tagger.tags), as_typed, _numbered(map(str.upper, kept), tagger.tags)
        )
        if unknown := sorted(
            {tags[tag] for tag in as_typed[(as_typed >= 0) & (given < 0)].tolist()}
        ):
            names = ", ".join(unknown[:10])
            self._warn_once(f"tags that the model lacks are kept, but guide nothing: {names}")
        labels, marginals = guided(tagger, text.corpus, given)
        chances = np.where(as_typed < 0, marginals[words, labels], 1) if wants_chances else None
        return TaggedText(text, [], tags, np.where(as_typed < 0, labels, as_typed), column, chances)

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warn(message)


def _numbered(written: Iterable[str], tags: Sequence[str]) -> Ints:
    places = {tag: place for place, tag in enumerate(tags)}
    return np.array([places.get(tag, UNTAGGED) for tag in written], np.int32)
