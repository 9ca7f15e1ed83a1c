"""What a model remembers of each word of its training text, for people to read."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from tagbridge.formats.checks import checked, require
from tagbridge.formats.modelfile import State, unpack_strings
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.text.normalize import fold
from tagbridge.text.tagset import TagSet
from tagbridge.text.word_types import LETTERS, kinds

# Even a word that projection is sure of is wrong this often, by its language's conventions.
LEAST_DOUBT = 0.15
# Languages mostly agree on what these are, so an answer is less likely to change them.
SAFER_TAGS = ("NOUN", "PROPN", "NUM")


class Translation(NamedTuple):
    """A source word, its commonest tag, and how often it was linked to the target word."""

    word: str
    tag: str
    links: int


class Example(NamedTuple):
    """A sentence with the word in it, as words between spaces. `translation` may be empty."""

    sentence: str
    translation: str


@dataclass(frozen=True)
class Entry:
    """`tags` says how often the tagger gives each tag in the training text, commonest first.

    `doubt` runs from 0 to 1. `answer` is None unless a dictionary listed the word, and empty if
    its row was left blank.
    """

    word: str
    count: int
    tags: dict[str, int]
    doubt: float
    translations: list[Translation]
    examples: list[Example]
    answer: list[str] | None


@dataclass(frozen=True, eq=False)
class Glossary:
    """Entries for folded words, commonest first. Each table is ordered by its first column, the
    word's row: `uses` (row, tag, count), `translations` (row, source word, tag, links) and
    `examples` (row, sentence). Sentence `s` is `sentences[2 * s]`, and its translation follows.
    """

    name: ClassVar[str] = "glossary"

    stored: State

    @property
    def tags(self) -> TagSet:
        return tuple(self.stored.values["tags"])

    @cached_property
    def words(self) -> list[str]:
        return unpack_strings(self.stored.arrays["words"])

    @cached_property
    def answers(self) -> dict[str, list[str]]:
        listed = unpack_strings(self.stored.arrays["answers"])
        return {
            word: tags.split("\t") if tags else []
            for word, tags in zip(listed[::2], listed[1::2], strict=True)
        }

    def get(self, word: str) -> Entry | None:
        """A word's entry, in whatever case it is written; None if training never met it."""
        word = fold(word)
        row = self._rows.get(word)
        if row is None:
            return (
                Entry(word, 0, {}, 1, [], [], self.answers[word]) if word in self.answers else None
            )
        uses = sorted(self._table("uses", row), key=lambda use: -use[1])
        sources, sentences = self._texts
        return Entry(
            word,
            sum(count for _, count in uses),
            {self.tags[tag]: count for tag, count in uses},
            float(self.stored.arrays["doubt"][row]),
            [
                Translation(sources[source], self.tags[tag], links)
                for source, tag, links in self._table("translations", row)
            ],
            [Example(*sentences[2 * s : 2 * s + 2]) for (s,) in self._table("examples", row)],
            self.answers.get(word),
        )

    def commonest(self, tag: str, count: int) -> list[tuple[str, int]]:
        """The words that are given a tag most often, and how often."""
        uses = self.stored.arrays["uses"]
        uses = uses[uses[:, 1] == self.tags.index(tag)]
        top = uses[np.argsort(-uses[:, 2], kind="stable")[:count]]
        return [(self.words[row], times) for row, _, times in top.tolist()]

    def tag_counts(self) -> dict[str, int]:
        _, tags, counts = self.stored.arrays["uses"].T
        totals = np.bincount(tags, counts, len(self.tags)).astype(int)
        return dict(zip(self.tags, totals.tolist(), strict=True))

    def to_review(self, count: int) -> list[Entry]:
        """The words not yet asked about whose answers should mend the most errors."""
        rows = review_order(
            self.words, self.tags, self.stored.arrays["uses"], self.stored.arrays["doubt"]
        )
        words = [word for row in rows.tolist() if (word := self.words[row]) not in self.answers]
        return list(filter(None, map(self.get, words[:count])))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def _texts(self) -> tuple[list[str], list[str]]:
        arrays = self.stored.arrays
        return unpack_strings(arrays["source_words"]), unpack_strings(arrays["sentences"])

    def _table(self, name: str, row: int) -> list[list[int]]:
        table = self.stored.arrays[name]
        rows: list[list[int]] = table[table[:, 0] == row, 1:].tolist()
        return rows

    def state(self) -> State:
        return self.stored

    @classmethod
    def from_state(cls, state: State) -> Self:
        words, sources, sentences, answers = (
            _count_strings(state, name)
            for name in ("words", "source_words", "sentences", "answers")
        )
        tags, many = len(state.tags), np.iinfo(np.int32).max
        require(sentences % 2 == answers % 2 == 0, "a sentence or an answer lacks its partner")
        state.array("doubt", np.floating, [words], 0, 1)
        for name, ends in {
            "uses": (words, tags, many),
            "translations": (words + 1, sources, tags, many),
            "examples": (words, sentences // 2),
        }.items():
            table = state.array(name, np.int32, [None, len(ends)], least=0)
            for column, end in zip(table.T, ends, strict=True):
                checked(name, column, np.int32, [None], most=end - 1)
        rows, _, counts = state.arrays["uses"].T
        require(counts.all() and np.bincount(rows, minlength=words).all(), "a word has no uses")
        return cls(state)


def _count_strings(state: State, name: str) -> int:
    return state.array(name, np.uint8, [None]).tobytes().decode().count("\0")


def review_order(words: list[str], tags: TagSet, uses: Ints, doubt: Floats) -> Ints:
    """The rows of the words that have letters, by the errors expected among their uses."""
    weights = np.array([0.5 if tag in SAFER_TAGS else 1 for tag in tags])
    at_stake = np.bincount(uses[:, 0], uses[:, 2] * weights[uses[:, 1]], len(words))
    order = np.argsort(-at_stake * (LEAST_DOUBT + doubt), kind="stable")
    rows: Ints = order[kinds(words)[order] == LETTERS]
    return rows
