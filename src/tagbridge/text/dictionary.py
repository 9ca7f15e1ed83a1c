"""Words with the tags that they may take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from tagbridge.runtime.arrays import Flags
from tagbridge.text.corpus import Corpus
from tagbridge.text.headwords import capital_forms, lower_case_words
from tagbridge.text.tagset import TagSet


@dataclass(frozen=True, eq=False)
class Dictionary:
    """The words are folded. An entry without tags was asked about and left blank.

    `capitals` leads to an entry from the folded forms of its word in capitals, where those differ.
    """

    entries: Mapping[str, frozenset[str]]
    capitals: Mapping[str, str] = field(default_factory=dict)

    @property
    def words(self) -> list[str]:
        """The spellings that have tags."""
        return sorted(word for word in {*self.entries, *self.capitals} if self.tags_of(word))

    def tags_of(self, word: str) -> frozenset[str]:
        return self.entries.get(self.capitals.get(word, word), frozenset())

    def in_any_case(self, text: Corpus | None = None) -> "Dictionary":
        """The same answers, also for capitals that do not fold back, as Turkish `İ` and `I`.

        A spelling that `text` has in lower case is another word, and is left alone.
        """
        others = lower_case_words(text) if text else set()
        capitals = {
            form: word
            for word in sorted(self.entries, key=lambda word: (bool(self.entries[word]), word))
            for form in capital_forms(word)
            if form not in others and not self.entries.get(form)
        }
        # Those that the text has are entries too, so that they are not asked about again.
        seen = capitals.keys() & set(text.folded.vocabulary if text else ())
        entries = {**self.entries, **{form: self.entries[capitals[form]] for form in seen}}
        return Dictionary(entries, capitals)

    @property
    def tags(self) -> TagSet:
        return tuple(sorted(frozenset[str]().union(*self.entries.values())))

    def allowed(self, tags: TagSet, words: Sequence[str] | None = None) -> Flags:
        """A row for each word, by default its own. An unanswered word's row is all false."""
        words = self.words if words is None else words
        allowed = np.zeros((len(words), len(tags)), np.bool_)
        for row, word in enumerate(words):
            for tag in self.tags_of(word):
                allowed[row, tags.index(tag)] = True
        return allowed


EMPTY_DICTIONARY = Dictionary({})
