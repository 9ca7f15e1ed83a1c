"""Raw text with its new tags, and the formats in which it is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from tagbridge.formats.columns import format_columns
from tagbridge.formats.conllu import confidence_notes, format_conllu, sentence_texts
from tagbridge.formats.documents import Document
from tagbridge.formats.jsonlines import format_json_lines
from tagbridge.formats.output import write_text
from tagbridge.formats.textfile import PathLike
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.text.segmented import Segmented
from tagbridge.text.tagset import Column, TagSet

OutputFormat = Literal["conllu", "columns", "jsonl"]


class TaggedWord(NamedTuple):
    word: str
    tag: str
    confidence: float | None


@dataclass(frozen=True, eq=False)
class TaggedText:
    """`text` was cut from the lines of `documents`. Sentences are numbered from `first_number`."""

    text: Segmented
    documents: Sequence[Document]
    tags: TagSet
    labels: Ints
    column: Column
    confidences: Floats | None = None
    first_number: int = 1

    def word_tags(self) -> list[str]:
        tags: list[str] = np.array(self.tags, object)[self.labels].tolist()
        return tags

    def sentences(self) -> list[list[TaggedWord]]:
        corpus = self.text.corpus
        sure = [None] * corpus.word_count if self.confidences is None else self.confidences.tolist()
        words = list(map(TaggedWord, corpus.words(), self.word_tags(), sure))
        return [words[start:stop] for start, stop in pairwise(corpus.offsets.tolist())]

    def formatted(self, format: OutputFormat = "conllu") -> str:
        if format == "jsonl":
            return format_json_lines(self.text, self.documents, self.word_tags(), self.confidences)
        sure = self.confidences
        if format == "columns":
            notes = None if sure is None else confidence_notes(sure)
            figures = [[note.partition("=")[2] for note in notes]] if notes else []
            return format_columns(self.text.corpus, self.word_tags(), *figures)
        comments = [
            f"# sent_id = {number}\n# text = {written}\n"
            for number, written in enumerate(sentence_texts(self.text), self.first_number)
        ]
        return format_conllu(self.text, self.tags, self.labels, self.column, comments, sure)

    def save(self, path: PathLike, format: OutputFormat = "conllu") -> None:
        write_text(path, [self.formatted(format)])
