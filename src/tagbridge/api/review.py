"""Choose the words that are most worth a speaker's time."""

import os
from dataclasses import dataclass

from tagbridge.errors import InputError, UsageError
from tagbridge.formats.sheets import Sheet
from tagbridge.formats.textfile import PathLike
from tagbridge.glossary import Entry, Example, Glossary
from tagbridge.model import Model
from tagbridge.pipeline.arguments import ModelLike, as_model
from tagbridge.pipeline.blank_sheets import save_blank
from tagbridge.text.tagset import UPOS_KEY

# A tag is proposed if the tagger gives it to this share of a word's uses.
PROPOSED_SHARE = 0.2

_COLUMNS = {"word": 16, "tags": 14, "proposed": 14, "count": 8, "means": 26}
_COLUMNS |= {"example": 45, "translation": 45, "second example": 45, "second translation": 45}
_INSTRUCTIONS = (
    "Under tags, choose what kind of word this is, even if the proposal is right. If it is often "
    "of two kinds, type both, as in NOUN, VERB. If you are unsure, leave it blank."
)


@dataclass(frozen=True, eq=False)
class Review:
    """The words to ask about, most useful first."""

    entries: list[Entry]
    glossary: Glossary

    def save(self, path: PathLike) -> None:
        """Write the sheet as .xlsx, .csv, or else TSV. Its `tags` column is left blank."""
        key = [self._key(tag) for tag in self.glossary.tags]
        rows = list(map(_row, self.entries))
        save_blank(Sheet(list(_COLUMNS), list(_COLUMNS.values()), rows, key, _INSTRUCTIONS), path)

    def _key(self, tag: str) -> tuple[str, str, str]:
        """A tag that is not UPOS is explained by its commonest words."""
        words = ", ".join(word for word, _ in self.glossary.commonest(tag, 5))
        return tag, *UPOS_KEY.get(tag, ("", words))


def review(model: ModelLike, *, words: int = 100) -> Review:
    """The words whose answers should mend the most errors, leaving out those already asked."""
    if words < 1:
        raise UsageError(f"words must be at least 1, not {words}")
    loaded = as_model(model)
    if loaded.absent:
        raise InputError(loaded.absent.message)
    glossary = loaded.glossary
    if glossary is None:
        name = None if isinstance(model, Model) else os.fspath(model)
        raise InputError("only a tagger made by induce has words to review", name)
    return Review(glossary.to_review(words), glossary)


def _row(entry: Entry) -> list[str | int]:
    top = max(entry.tags.values())
    least = min(top, PROPOSED_SHARE * entry.count)
    proposed = ", ".join(tag for tag, uses in entry.tags.items() if uses >= least)
    means = ", ".join(dict.fromkeys(translation.word for translation in entry.translations))
    examples = [*entry.examples, Example("", ""), Example("", "")][:2]
    return [entry.word, "", proposed, entry.count, means, *examples[0], *examples[1]]
