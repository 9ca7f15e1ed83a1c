"""Words with the tags that they may take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tagbridge.runtime.arrays import Flags
from tagbridge.text.tagset import TagSet


@dataclass(frozen=True, eq=False)
class Dictionary:
    """The words are folded. An entry without tags was asked about and left blank."""

    entries: Mapping[str, frozenset[str]]

    @property
    def words(self) -> list[str]:
        """The words that have tags."""
        return sorted(word for word, tags in self.entries.items() if tags)

    @property
    def tags(self) -> TagSet:
        return tuple(sorted(frozenset[str]().union(*self.entries.values())))

    def allowed(self, tags: TagSet, words: Sequence[str] | None = None) -> Flags:
        """A row for each word, by default its own. An unanswered word's row is all false."""
        words = self.words if words is None else words
        allowed = np.zeros((len(words), len(tags)), np.bool_)
        for row, word in enumerate(words):
            for tag in self.entries.get(word, ()):
                allowed[row, tags.index(tag)] = True
        return allowed


EMPTY_DICTIONARY = Dictionary({})
