"""The names by which the texts and sentences of an output are cited. No two are alike."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from tagbridge.formats.documents import Document, as_id


@dataclass
class Citations:
    """For each line: its id, the id of its text or book, and its translation or nothing.

    `continued` is the text that the output has already opened.
    """

    ids: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    translations: list[str] = field(default_factory=list)
    continued: str = ""

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Citations":
        citations, labels = cls(), Labels()
        for document in documents:
            for (label, _, _), text in zip(
                document.labels(), document.texts().values(), strict=True
            ):
                citations.add(text, labels.new(label, text.name))
        return citations

    def add(self, text: Document, label: str) -> None:
        self.ids += text.line_ids(label)
        self.translations += text.translations or [""] * len(text.lines)
        if text.verses:
            books = {book: f"{label}:{as_id(book)}" for book in {v.book for v in text.verses}}
            self.texts += [books[verse.book] for verse in text.verses]
        else:
            self.texts += [label] * len(text.lines)

    def comments(self, written: list[str]) -> list[str]:
        """What stands above each sentence in CoNLL-U, given how each is `written`."""
        rows = zip(self.ids, written, strict=True)
        comments = [f"# sent_id = {name}\n# text = {text}\n" for name, text in rows]
        current = self.continued
        for line, text in enumerate(self.texts):
            if text != current and written[line]:
                comments[line], current = f"# newdoc id = {text}\n{comments[line]}", text
            if translation := self.translations[line]:
                comments[line] += f"# translation = {' '.join(translation.split())}\n"
        return comments


class Labels:
    """Files of one name are told apart by their folders, or else by a number."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def new(self, label: str, path: str) -> str:
        if label in self._taken:
            longer = f"{as_id(Path(path).absolute().parent.name)}.{label}"
            others = (f"{longer}~{number}" if number > 1 else longer for number in count(1))
            label = next(other for other in others if other not in self._taken)
        self._taken.add(label)
        return label
