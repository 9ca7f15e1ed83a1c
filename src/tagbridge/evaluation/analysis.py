"""Statistics of tagged text: its tags, its ambiguity, and what it shares with another language.

Types are counted as they are spelt, with letter case. Between two languages, variants of accents,
apostrophes and hyphens match. Shares are percentages.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tagbridge.evaluation.scores import percent
from tagbridge.runtime.arrays import Flags
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.normalize import canonical
from tagbridge.text.stems import Stemmer


@dataclass(frozen=True)
class Portion:
    """Some types and their uses, with their shares of a whole."""

    types: int
    words: int
    type_share: float | None
    word_share: float | None

    @classmethod
    def of(cls, corpus: Corpus, chosen: Flags, among: Flags | None = None) -> "Portion":
        part = corpus.counts[chosen]
        whole = corpus.counts if among is None else corpus.counts[among]
        words = int(part.sum())
        return cls(len(part), words, percent(len(part), len(whole)), percent(words, whole.sum()))


@dataclass(frozen=True)
class Overlap:
    """What a language has in common with the other, counted in its own text.

    `agreement` divides the shared words by whether they have the `same`, `partly` the same or
    `different` tags in the two languages.
    """

    words: Portion
    stems: Portion
    agreement: dict[str, Portion]


@dataclass(frozen=True)
class Language:
    """`tags` counts the words of each tag; `ambiguity[n]` holds the types that have `n` tags."""

    name: str
    sentences: int
    words: int
    types: int
    stemmer: str
    stems: int
    tags: dict[str, int]
    ambiguity: dict[int, Portion]
    shared: Overlap | None


@dataclass(frozen=True)
class Analysis:
    languages: list[Language]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class Text:
    """One language's tagged text, with its stems. `tags_of[t]` holds the tags of type `t`."""

    def __init__(self, name: str, evidence: Evidence, stemmer: Stemmer) -> None:
        self.name, self.stemmer, self.tags = name, stemmer, evidence.tags
        self.words = evidence.corpus
        self.stems = stemmer.stemmed(self.words)
        tagged = evidence.word_weights > 0
        self.labels = evidence.tag_weights.argmax(axis=1)[tagged]
        self.tags_of: list[set[str]] = [set() for _ in self.words.vocabulary]
        for word, label in zip(self.words.ids[tagged].tolist(), self.labels.tolist(), strict=True):
            self.tags_of[word].add(self.tags[label])

    def tags_by_canonical(self) -> dict[str, set[str]]:
        merged: dict[str, set[str]] = defaultdict(set)
        for word, tags in zip(self.words.vocabulary, self.tags_of, strict=True):
            merged[canonical(word)] |= tags
        return merged


def analyze_texts(texts: Sequence[Text]) -> Analysis:
    others = reversed(texts) if len(texts) == 2 else [None]
    return Analysis([_language(text, other) for text, other in zip(texts, others, strict=True)])


def _language(text: Text, other: Text | None) -> Language:
    words = text.words
    readings = np.array([len(tags) for tags in text.tags_of])
    return Language(
        text.name,
        len(words),
        words.word_count,
        len(words.vocabulary),
        text.stemmer.language,
        len(text.stems.vocabulary),
        dict(zip(text.tags, np.bincount(text.labels).tolist(), strict=True)),
        {n: Portion.of(words, readings == n) for n in np.unique(readings).tolist() if n},
        _overlap(text, other) if other else None,
    )


def _overlap(text: Text, other: Text) -> Overlap:
    ours, theirs = text.tags_by_canonical(), other.tags_by_canonical()
    kinds = np.array(
        [_agreement(ours[word], theirs[word]) for word in map(canonical, text.words.vocabulary)]
    )
    agreement = {
        kind: Portion.of(text.words, kinds == kind, among=kinds != "")
        for kind in ("same", "partly", "different")
    }
    return Overlap(_shared(text.words, other.words), _shared(text.stems, other.stems), agreement)


def _shared(corpus: Corpus, other: Corpus) -> Portion:
    theirs = set(other.canonical.vocabulary)
    return Portion.of(corpus, np.array([canonical(word) in theirs for word in corpus.vocabulary]))


def _agreement(ours: set[str], theirs: set[str]) -> str:
    """Empty where the word is not tagged in both languages."""
    if not ours or not theirs:
        return ""
    return "same" if ours == theirs else "partly" if ours & theirs else "different"
