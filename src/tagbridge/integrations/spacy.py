"""A spaCy component: `nlp.add_pipe("tagbridge", config={"model": PATH})`."""

import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.util import minibatch

import tagbridge
from tagbridge.text.tagset import UPOS
from tagbridge.text.tokenize.sentences import split_sentences
from tagbridge.text.tokenize.wrapping import unwrapped

_FILE = "model.tagger"


class Component:
    """Sets `tag_` on every token, and `pos_` too where the tag is one of UPOS."""

    def __init__(self, path: str) -> None:
        self._path = path

    @cached_property
    def tagger(self) -> "tagbridge.Model":
        """Read on first use, since a saved pipeline has its own copy and may have moved.

        spaCy looks for an attribute named `model` while loading, which would read it too soon.
        """
        return tagbridge.load(self._path)

    def __call__(self, doc: Any) -> Any:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Any], batch_size: int = 1000) -> Iterator[Any]:
        for batch in minibatch(docs, batch_size):
            sentences = [sentence for doc in batch for sentence in self._sentences(doc)]
            tagged = self.tagger.tag_sents([token.text for token in each] for each in sentences)
            for token, (_, tag) in zip(chain(*sentences), chain(*tagged), strict=True):
                token.tag_ = tag
                if tag in UPOS:
                    token.pos_ = tag
            for token in (token for doc in batch for token in doc if token.is_space):
                token.tag_, token.pos_ = "_SP", "SPACE"
            yield from batch

    def _sentences(self, doc: Any) -> Iterator[list[Any]]:
        """spaCy's sentences if it has found any, or else tagbridge's."""
        if doc.has_annotation("SENT_START"):
            yield from ([token for token in each if not token.is_space] for each in doc.sents)
            return
        tokenizer = self.tagger.tokenizer
        found = split_sentences(unwrapped(doc.text.split("\n"), tokenizer), tokenizer)
        ends = list(accumulate(len("".join(sentence.split())) for sentence in found))
        words = [token for token in doc if not token.is_space]
        starts = accumulate((len("".join(token.text.split())) for token in words), initial=0)
        numbered = zip((bisect_right(ends, start) for start in starts), words, strict=False)
        for _, group in groupby(numbered, itemgetter(0)):
            yield [token for _, token in group]

    def to_disk(self, path: Path, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        # A pipeline is made to be shared, and the glossary quotes the training text.
        replace(self.tagger, glossary=None, absent=None).save(Path(path, _FILE))

    def from_disk(self, path: Path, exclude: Iterable[str] = ()) -> Self:
        self.tagger = tagbridge.load(Path(path, _FILE))
        return self

    def to_bytes(self, exclude: Iterable[str] = ()) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.to_disk(Path(folder))
            return Path(folder, _FILE).read_bytes()

    def from_bytes(self, content: bytes, exclude: Iterable[str] = ()) -> Self:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, _FILE).write_bytes(content)
            return self.from_disk(Path(folder))


@Language.factory("tagbridge", assigns=["token.pos", "token.tag"])  # type: ignore[untyped-decorator]
def make_component(nlp: Any, name: str, model: str) -> Component:
    return Component(model)
