"""Why a word gets its tags."""

from dataclasses import dataclass
from typing import Any

from tagbridge.errors import UsageError, warn
from tagbridge.glossary import Entry
from tagbridge.pipeline.arguments import ModelLike, as_model
from tagbridge.text.corpus import Corpus


@dataclass(frozen=True)
class Explanation:
    """`alone` has each tag's probability for the word with no context, likeliest first.

    `entry` is what an induced tagger remembers of the word. `is_known` says whether the training
    text had it.
    """

    word: str
    is_known: bool
    alone: dict[str, float]
    entry: Entry | None

    def to_json(self) -> dict[str, Any]:
        if self.entry is None:
            return vars(self)
        translations = [each._asdict() for each in self.entry.translations]
        examples = [each._asdict() for each in self.entry.examples]
        entry = vars(self.entry) | {"translations": translations, "examples": examples}
        return vars(self) | {"entry": entry}


def explain(model: ModelLike, word: str) -> Explanation:
    """A word's tags in the training text, the source words behind them, and a speaker's answer."""
    if not (word := word.strip()):
        raise UsageError("give a word to explain")
    loaded = as_model(model)
    if loaded.absent:
        warn(loaded.absent.message)
    entry = loaded.glossary.get(word) if loaded.glossary else None
    is_seen = loaded.seen.has_words(Corpus.from_sentences([[word]]))[0]
    (alone,) = loaded.probabilities([word])
    ranked = dict(sorted(alone.items(), key=lambda item: -item[1]))
    return Explanation(word, bool(is_seen or (entry and entry.count)), ranked, entry)
