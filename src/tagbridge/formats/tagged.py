"""Raw text with its new tags, and the formats in which it is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagbridge.formats.citations import Citations
from tagbridge.formats.columns import format_columns
from tagbridge.formats.conllu import Marks, confidence_notes, format_conllu, sentence_texts
from tagbridge.formats.documents import Document
from tagbridge.formats.endings import OutputFormat, tagged_format
from tagbridge.formats.jsonlines import format_json_lines
from tagbridge.formats.output import Piece, write_text
from tagbridge.formats.textfile import PathLike
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.text.segmented import Segmented
from tagbridge.text.tagset import Column, TagSet


class TaggedWord(NamedTuple):
    word: str
    tag: str
    confidence: float | None


@dataclass(frozen=True, eq=False)
class TaggedText:
    """`text` has a sentence for each line of `documents`. A negative label is no tag.

    Where lines were divided into those sentences, `undivided` has them as they were read.
    """

    text: Segmented
    documents: Sequence[Document]
    tags: TagSet
    labels: Ints
    column: Column
    confidences: Floats | None = None
    marks: Marks | None = None
    undivided: Sequence[Document] = ()
    citations: Citations | None = None

    def word_tags(self) -> list[str]:
        tags: list[str] = np.array([*self.tags, "_"], object)[self.labels].tolist()
        return tags

    def sentences(self) -> list[list[TaggedWord]]:
        corpus = self.text.corpus
        sure = [None] * corpus.word_count if self.confidences is None else self.confidences.tolist()
        words = list(map(TaggedWord, corpus.words(), self.word_tags(), sure))
        return [words[start:stop] for start, stop in pairwise(corpus.offsets.tolist())]

    def formatted(self, format: OutputFormat = "conllu") -> str:
        piece = self.piece(format)
        return piece if isinstance(piece, str) else str(piece, "utf-8", "surrogatepass")

    def piece(self, format: OutputFormat) -> Piece:
        """The same, to be written. Decoding a Bible's rows only to encode them again is slow."""
        sure = self.confidences
        if format == "columns":
            notes = None if sure is None else confidence_notes(sure)
            figures = [[note.partition("=")[2] for note in notes]] if notes else []
            return format_columns(self.text.corpus, self.word_tags(), *figures)
        documents = self.documents or [Document("text", sentence_texts(self.text))]
        citations = self.citations or Citations.of(documents)
        if format == "jsonl":
            values: dict[str, Sequence[object]] = {"tag": self.word_tags()}
            if sure is not None:
                values["confidence"] = [round(each, 2) for each in sure.tolist()]
            if self.marks:
                values["mark"] = [self.marks[0][each] or None for each in self.marks[1].tolist()]
            return format_json_lines(self.text, self.undivided or documents, values, citations)
        comments = citations.comments(sentence_texts(self.text))
        labelled = self.text, self.tags, self.labels, self.column
        return format_conllu(*labelled, comments, sure, self.marks)

    def save(self, path: PathLike, format: OutputFormat | None = None) -> None:
        """With no `format`, the name's ending chooses it: .tsv, .jsonl, or else CoNLL-U."""
        write_text(path, [self.piece(tagged_format(path, format))])
