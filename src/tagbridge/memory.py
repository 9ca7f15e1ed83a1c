"""Data in memory, which stands wherever a file does."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from tagbridge.errors import UsageError

PathLike = str | os.PathLike[str]

_Item = TypeVar("_Item")
_ONE_LINE = str.maketrans("\n\r", "  ")


class Lines:
    """Text, a line at a time: each is a string, or a list of words that are not split again."""

    def __init__(self, lines: Iterable[str | Sequence[str]], name: str = "<Lines>") -> None:
        self.name = name
        self.lines = [each if isinstance(each, str) else _words(each) for each in _items(lines)]

    def content(self) -> str:
        """What a file of the same lines would hold."""
        texts = (each if isinstance(each, str) else " ".join(each) for each in self.lines)
        return "".join(f"{text.translate(_ONE_LINE)}\n" for text in texts)

    def __repr__(self) -> str:
        return f"<tagbridge.Lines: {len(self.lines):,} lines>"


class Tagged:
    """Sentences of `(word, tag)`. The tag of a word that has none is `None`."""

    def __init__(self, sentences: Iterable[Iterable[tuple[str, str | None]]]) -> None:
        self.sentences = [list(map(_pair, _items(each))) for each in _items(sentences)]
        if [] in self.sentences:
            raise UsageError(f"Tagged: sentence {self.sentences.index([]) + 1} has no words")

    def content(self) -> str:
        """The sentences in CoNLL-U, with each tag in both of its tag columns."""
        row = "{0}\t{1}\t_\t{2}\t{2}\t_\t_\t_\t_\t_\n".format
        return "".join(
            "".join(row(number, *pair) for number, pair in enumerate(sentence, 1)) + "\n"
            for sentence in self.sentences
        )

    def __repr__(self) -> str:
        return f"<tagbridge.Tagged: {len(self.sentences):,} sentences>"


WordTags = Mapping[str, str | Iterable[str]]
"""A dictionary: each word with its tag or tags."""

Input = PathLike | Lines | Tagged | WordTags


def _items(given: Iterable[_Item]) -> list[_Item]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise UsageError(f"expected a list, found {given!r:.40}")
    return list(given)


def _words(given: Iterable[str]) -> list[str]:
    words = _items(given)
    for word in words:
        if not isinstance(word, str) or not word.strip() or {*word} & {*"\t\n\r"}:
            raise UsageError(f"expected a word, found {word!r:.40}")
    return words


def _pair(given: tuple[str, str | None]) -> tuple[str, str]:
    if isinstance(given, str) or not isinstance(given, Sequence) or len(given) != 2:
        raise UsageError(f"Tagged takes sentences of (word, tag), found {given!r:.40}")
    word, tag = _words([given[0], given[1] or "_"])
    return word, tag
