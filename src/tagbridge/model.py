"""A tagger with everything that travels in its file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, Self, get_args

import numpy as np

from tagbridge.errors import InputError
from tagbridge.formats import private
from tagbridge.formats.checks import require, strings, typed
from tagbridge.formats.modelfile import State, checksum, opened_state, serialized
from tagbridge.formats.textfile import PathLike
from tagbridge.glossary import Glossary
from tagbridge.runtime.arrays import Flags, Hashes, numbered
from tagbridge.taggers.attributes import word_hashes
from tagbridge.taggers.contract import TAGGERS, Tagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.fingerprints import fingerprints
from tagbridge.text.segmented import Segmented
from tagbridge.text.tagset import Column, TagSet
from tagbridge.text.tokenize.sentences import split_sentences
from tagbridge.text.tokenize.tokenizer import Tokenizer
from tagbridge.text.tokenize.wrapping import unwrapped
from tagbridge.version import __version__

TaggedSentence = list[tuple[str, str]]

_KIND = "tagger"


@dataclass(frozen=True, eq=False)
class Seen:
    """Hashes of the words and sentences of the training text, which evaluation asks about."""

    words: Hashes
    sentences: Hashes

    @classmethod
    def of(cls, text: Segmented) -> Self:
        words = word_hashes(text.corpus.canonical.vocabulary)
        return cls(np.sort(words), np.unique(fingerprints(text)))

    @classmethod
    def from_state(cls, state: State) -> Self:
        sentences = state.array("seen.sentences", np.uint64, [None])
        if "seen.words" in state.arrays:  # format 1
            return cls(np.sort(word_hashes(state.strings("seen.words"))), sentences)
        return cls(state.array("seen.hashes", np.uint64, [None]), sentences)

    def has_words(self, corpus: Corpus) -> Flags:
        words = corpus.canonical
        return np.isin(word_hashes(words.vocabulary), self.words)[words.ids]

    def has_sentences(self, text: Segmented) -> Flags:
        prints = fingerprints(text)
        found: Flags = np.isin(prints, self.sentences) & (prints != 0)
        return found


class Absent(NamedTuple):
    """The hash of a second file that was not found, and what to tell those who need it."""

    sha256: str
    message: str


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained tagger. `record` says how it was made: method, settings and files.

    Only an induced tagger has a `glossary`. It quotes the training text, so it is saved in a second
    file. If that was not found on loading, `absent` says so.
    """

    tagger: Tagger
    tokenizer: Tokenizer
    column: Column
    seen: Seen
    record: dict[str, Any]
    glossary: Glossary | None = None
    absent: Absent | None = None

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
        sentences = split_sentences(unwrapped(text.split("\n"), self.tokenizer), self.tokenizer)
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
        """Write a file that quotes no text, and the glossary beside it, with `.private` added."""
        values = {
            "version": __version__,
            "tokenizer": self.tokenizer.to_json(),
            "column": self.column,
            "record": self.record,
        }
        glossary = self.glossary.state() if self.glossary else None
        if glossary:
            values["private"] = checksum(glossary)
        elif self.absent:
            values["private"] = self.absent.sha256
        seen = {"seen.hashes": self.seen.words, "seen.sentences": self.seen.sentences}
        state = State(values, seen).with_part("tagger", self.tagger)
        private.save_pair(path, serialized(_KIND, state), glossary)

    def __repr__(self) -> str:
        return f"<tagbridge.Model: {self.tagger.name}, {len(self.tags)} tags>"


def load(path: PathLike) -> Model:
    """Open a saved tagger, and its second file if that is beside it."""
    with opened_state(path, _KIND) as state:
        name, tagger = state.part("tagger")
        require(state.values["column"] in get_args(Column), "the column is unknown")
        return Model(
            TAGGERS.stored(name).from_state(tagger),
            Tokenizer.from_json(state.values["tokenizer"]),
            state.values["column"],
            Seen.from_state(state),
            _record(state.values["record"]),
            *_glossary(path, state),
        )


def _record(saved: object) -> dict[str, Any]:
    record = typed("record", saved, dict)
    for name, kind in ("method", str), ("settings", dict), ("files", dict):
        typed(name, record.get(name, kind()), kind)
    strings("messages", record.get("messages", []))
    return record


def _glossary(path: PathLike, state: State) -> tuple[Glossary | None, Absent | None]:
    """Tagging does not need the second file, so no fault in that stops a model from loading."""
    if "glossary" in state.values:  # format 1
        return Glossary.from_state(state.part("glossary")[1]), None
    if "private" not in state.values:
        return None, None
    sha256, usual = typed("private", state.values["private"], str), private.private_path(path)
    fault = "is damaged or belongs to another model" if usual.exists() else "is missing"
    if found := private.find_private(path, sha256):
        try:
            with opened_state(found, private.KIND) as second:
                return Glossary.from_state(second), None
        except InputError:
            usual, fault = found, "is damaged"
    message = (
        f"{usual}, which holds the words and sentences of the training text, {fault}; "
        "put the one that was saved with the model beside it, or run induce again"
    )
    return None, Absent(sha256, message)


def _word_list(words: Sequence[str]) -> Sequence[str]:
    if isinstance(words, str):
        raise TypeError("expected a list of words; for running text, use tag_text")
    return words
