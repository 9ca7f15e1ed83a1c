"""What a person knows of the target language."""

from dataclasses import dataclass
from functools import cached_property

from tagbridge.text.dictionary import EMPTY_DICTIONARY, Dictionary
from tagbridge.text.evidence import Evidence
from tagbridge.text.segmented import Treebank
from tagbridge.text.tagset import TagSet


@dataclass(frozen=True, eq=False)
class Supervision:
    """Answers about words, and `sentences` that are tagged whole or in part.

    An answer in the `dictionary` binds. A `lexicon` lists every sense of a word, and only guides.

    It never changes the corpus, so links and votes stay valid whatever it holds.
    """

    dictionary: Dictionary = EMPTY_DICTIONARY
    sentences: tuple[Treebank, ...] = ()
    lexicon: Dictionary = EMPTY_DICTIONARY

    def __bool__(self) -> bool:
        return bool(self.sentences or self.dictionary.words or self.lexicon.words)

    @cached_property
    def gold(self) -> Evidence | None:
        parts = [each.evidence() for each in self.sentences]
        return Evidence.join(parts) if parts else None

    @property
    def tags(self) -> TagSet:
        listed = {*self.dictionary.tags, *self.lexicon.tags}
        return tuple(sorted(listed.union(*(each.tags for each in self.sentences))))


NO_SUPERVISION = Supervision()
