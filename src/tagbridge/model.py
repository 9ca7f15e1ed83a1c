"""A tagger with everything that travels in its file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tagbridge.formats.modelfile import State, load_state, pack_strings, save_state, unpack_strings
from tagbridge.formats.textfile import PathLike
from tagbridge.glossary import Glossary
from tagbridge.runtime.arrays import Flags, Hashes, numbered
from tagbridge.taggers.contract import TAGGERS, Tagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.fingerprints import fingerprints
from tagbridge.text.segmented import Segmented
from tagbridge.text.tagset import Column, TagSet
from tagbridge.text.tokenize.sentences import split_sentences
from tagbridge.text.tokenize.tokenizer import Tokenizer
from tagbridge.version import __version__

TaggedSentence = list[tuple[str, str]]

_KIND = "tagger"


@dataclass(frozen=True, eq=False)
class Seen:
    """The words and sentences of the training text, which evaluation asks about."""

    packed_words: NDArray[np.uint8]
    sentences: Hashes

    @classmethod
    def of(cls, text: Segmented) -> Self:
        return cls(pack_strings(text.corpus.canonical.vocabulary), np.unique(fingerprints(text)))

    def has_words(self, corpus: Corpus) -> Flags:
        known = set(unpack_strings(self.packed_words))
        words = corpus.canonical
        return np.array([word in known for word in words.vocabulary], np.bool_)[words.ids]

    def has_sentences(self, text: Segmented) -> Flags:
        prints = fingerprints(text)
        found: Flags = np.isin(prints, self.sentences) & (prints != 0)
        return found


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained tagger. `record` says how it was made: method, settings and files.

    Only an induced tagger has a `glossary`.
    """

    tagger: Tagger
    tokenizer: Tokenizer
    column: Column
    seen: Seen
    record: dict[str, Any]
    glossary: Glossary | None = None

    @property
    def tags(self) -> TagSet:
        return self.tagger.tags

    def tag(self, words: Sequence[str]) -> TaggedSentence:
        """Tag one sentence that is already split into words."""
        return self.tag_sents([words])[0]

    def tag_sents(self, sentences: Iterable[Sequence[str]]) -> list[TaggedSentence]:
        """Tag sentences that are already split into words; far faster than one at a time."""
        return self._tagged(Corpus.from_sentences(map(_word_list, sentences)))

    def tag_text(self, text: str) -> list[TaggedSentence]:
        """Split running text into sentences and words, and tag them."""
        sentences = split_sentences(text.split("\n"), self.tokenizer)
        return list(filter(None, self._tagged(self.tokenizer.tokenize(sentences).corpus)))

    def probabilities(self, words: Sequence[str]) -> list[dict[str, float]]:
        """For each word of one sentence, the probability of every tag."""
        rows = self.tagger.probabilities(Corpus.from_sentences([_word_list(words)]))
        return [dict(zip(self.tags, row, strict=True)) for row in rows.tolist()]

    def _tagged(self, corpus: Corpus) -> list[TaggedSentence]:
        labels = self.tagger.predict(corpus)
        # Each word and tag is one tuple, however often it comes.
        which, firsts = numbered(corpus.ids.astype(np.int64) * len(self.tags) + labels)
        words = map(corpus.vocabulary.__getitem__, corpus.ids[firsts].tolist())
        distinct = zip(words, map(self.tags.__getitem__, labels[firsts].tolist()), strict=True)
        pairs = np.fromiter(distinct, object, len(firsts))[which].tolist()
        return [pairs[start:stop] for start, stop in pairwise(corpus.offsets.tolist())]

    def save(self, path: PathLike) -> None:
        values = {
            "version": __version__,
            "tokenizer": self.tokenizer.to_json(),
            "column": self.column,
            "record": self.record,
        }
        seen = self.seen
        state = State(values, {"seen.words": seen.packed_words, "seen.sentences": seen.sentences})
        if self.glossary:
            state = state.with_part("glossary", self.glossary)
        save_state(path, _KIND, state.with_part("tagger", self.tagger))

    def __repr__(self) -> str:
        return f"<tagbridge.Model: {self.tagger.name}, {len(self.tags)} tags>"


def load(path: PathLike) -> Model:
    """Open a saved tagger."""
    state = load_state(path, _KIND)
    name, tagger = state.part("tagger")
    return Model(
        TAGGERS.stored(name).from_state(tagger),
        Tokenizer.from_json(state.values["tokenizer"]),
        state.values["column"],
        Seen(state.arrays["seen.words"], state.arrays["seen.sentences"]),
        state.values["record"],
        Glossary.from_state(state.part("glossary")[1]) if "glossary" in state.values else None,
    )


def _word_list(words: Sequence[str]) -> Sequence[str]:
    if isinstance(words, str):
        raise TypeError("expected a list of words; for running text, use tag_text")
    return words
