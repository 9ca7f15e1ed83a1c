"""Stemming: Snowball where it has the language, else endings learned from the text."""

import pkgutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from importlib import import_module
from typing import Any, Self

import snowballstemmer

from tagbridge.errors import InputError, warn
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import has_letter

LEARNED = "learned"
SHORTEST_STEM = 3
LONGEST_ENDING = 4
MOST_ENDINGS = 60


def snowball_languages() -> list[str]:
    modules = [module.name for module in pkgutil.iter_modules(snowballstemmer.__path__)]
    return [name.removesuffix("_stemmer") for name in modules if name.endswith("_stemmer")]


def has_snowball(language: str) -> bool:
    return language.lower() in snowball_languages()


@dataclass(frozen=True)
class Stemmer:
    """Snowball's rules for `language` or, where that is `LEARNED`, a list of endings to cut."""

    language: str
    endings: tuple[str, ...] = ()

    @classmethod
    def of(cls, language: str, text: Corpus) -> Self:
        """The stemmer for a language that is named in English, and in which `text` is written."""
        name = language.lower()
        if has_snowball(name):
            return cls(name)
        if name != LEARNED:
            known = snowball_languages()
            near = [each for each in known if each.startswith(name)]
            near = near or get_close_matches(name, known, 1, 0.75)
            hint = f" (it has {near[0]!r})" if near else ""
            warn(f"Snowball has no language {language!r}{hint}, so endings are learned from text")
        return cls(LEARNED, learn_endings(text.folded.vocabulary))

    def stem(self, word: str) -> str:
        """The stem of a canonical word. It keeps the word's capitals, which taggers read."""
        lower = word.lower()
        stem = self._stem_lower(lower) if has_letter(word) else lower
        if not stem or stem == lower:
            return word
        if word.isupper():
            return stem.upper()
        return stem.capitalize() if word[0].isupper() else stem

    def stemmed(self, corpus: Corpus) -> Corpus:
        return corpus.canonical.map_types(self.stem)

    @cached_property
    def _stem_lower(self) -> Callable[[str], str]:
        if self.language == LEARNED:
            return self._cut
        # The package's own `stemmer` defers to PyStemmer, if installed, which has fewer languages.
        module = import_module(f"snowballstemmer.{self.language}_stemmer")
        kind = getattr(module, self.language.title().replace("_", "") + "Stemmer")
        # A Snowball object holds the word it works on, so threads cannot share one.
        return lambda word: str(kind().stemWord(word))

    def _cut(self, word: str) -> str:
        for length in range(min(LONGEST_ENDING, len(word) - SHORTEST_STEM), 0, -1):
            if word[-length:] in self.endings:
                return word[:-length]
        return word

    def to_json(self) -> dict[str, Any]:
        return {"language": self.language, "endings": list(self.endings)}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        if values["language"] != LEARNED and not has_snowball(values["language"]):
            raise InputError(f"the model's {values['language']} stems need a newer snowballstemmer")
        return cls(values["language"], tuple(values["endings"]))


def learn_endings(words: Iterable[str]) -> tuple[str, ...]:
    """The endings that most often follow a point where words part ways, as `walk|ed`, `walk|s`."""
    followers: dict[str, list[str]] = defaultdict(list)
    for word in filter(has_letter, words):
        for cut in range(max(len(word) - LONGEST_ENDING, SHORTEST_STEM + 1), len(word) + 1):
            followers[word[:cut]].append(word[cut:])
    uses: Counter[str] = Counter()
    for endings in followers.values():
        if len({ending[:1] for ending in endings}) > 1:
            uses.update(filter(None, endings))
    return tuple(sorted(ending for ending, count in uses.most_common(MOST_ENDINGS) if count > 1))
