"""Source languages. Each is read and trained once, however many corpora and targets it serves."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from tagbridge.errors import InputError
from tagbridge.formats.documents import Document
from tagbridge.formats.modelfile import is_model_file
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.memory import Lines
from tagbridge.model import Model
from tagbridge.pipeline.arguments import HasModel, as_model, identity, is_workspace
from tagbridge.pipeline.inputs import Corpora, TreebankLike
from tagbridge.pipeline.pairing import Pairing
from tagbridge.pipeline.reading import Reader
from tagbridge.pipeline.splitting import learned_tokenizer, split_lines
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.taggers.contract import Tagger
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.segmented import Segmented, Treebank
from tagbridge.text.tagset import UNTAGGED, Column, TagSet
from tagbridge.text.tokenize.learning import tokenizer_from_treebank
from tagbridge.text.tokenize.tokenizer import Tokenizer


class Tagging(NamedTuple):
    """What a tagger says of each word of a text."""

    marginals: Floats
    best_path: Ints

    @classmethod
    def of(cls, tagger: Tagger, text: Corpus) -> Self:
        return cls(tagger.probabilities(text), tagger.predict(text))


@dataclass(eq=False)
class SourceLanguage:
    """It has a `treebank` or a finished tagger, or its text came `tagged`."""

    name: str
    record: dict[str, Any]
    column: Column
    tags: TagSet
    tokenizer: Tokenizer
    treebank: Treebank | None = None
    finished: Tagger | None = None
    seed: int = 0
    words: dict[Document, Segmented] = field(default_factory=dict)
    tagged: dict[Document, Tagging] = field(default_factory=dict)

    @classmethod
    def read(cls, given: TreebankLike, options: Corpora) -> Self:
        if isinstance(given, str | os.PathLike) and (is_workspace(given) or is_model_file(given)):
            return cls.of_model(os.fspath(given), as_model(given))
        if isinstance(given, Model | HasModel):
            return cls.of_model("the source tagger", as_model(given))
        file = TextFile(given, options.encoding)
        treebank = read_treebank(file, options.column)
        known = options.column, treebank.tags, tokenizer_from_treebank(treebank.text), treebank
        name = given.name if isinstance(given, Lines) else file.name
        return cls(name, file.describe() | {"name": Path(name).name}, *known, seed=options.seed)

    @classmethod
    def of_model(cls, name: str, model: Model) -> Self:
        known = model.column, model.tags, model.tokenizer
        return cls(name, {"tagger": model.record}, *known, finished=model.tagger)

    @classmethod
    def of_tagged(cls, document: Document, column: Column) -> Self:
        if document.tagged is None:
            raise InputError("has no tags, so --treebank must be given", document.name)
        own = document.tagged(column)
        marginals = np.eye(len(own.tags), dtype=np.float32)[own.labels]
        marginals[own.labels == UNTAGGED] = 0
        tagged = {document: Tagging(marginals, np.maximum(own.labels, 0))}
        known = column, own.tags, learned_tokenizer([document])
        return cls(document.name, document.record, *known, tagged=tagged)

    @cached_property
    def tagger(self) -> Tagger | None:
        if self.treebank is None:
            return self.finished
        return CrfTagger.fit(self.treebank.evidence(), self.seed)

    def split(self, document: Document, pretokenized: bool) -> Segmented:
        return self.words.get(document) or split_lines(document, self.tokenizer, pretokenized)

    def tag_whole(self, document: Document, pretokenized: bool) -> None:
        """For a text that many targets will draw on."""
        if self.tagger and document not in self.tagged:
            self.words[document] = self.split(document, pretokenized)
            self.tagged[document] = Tagging.of(self.tagger, self.words[document].corpus)

    def tagging(self, corpus: Pairing) -> Tagging:
        """Of the source side of the pairs in use."""
        whole, text = self.tagged.get(corpus.parallel.source), corpus.bitext().source
        if whole is None:
            assert self.tagger is not None, "a language without one came tagged"
            return Tagging.of(self.tagger, text)
        positions = corpus.positions(np.flatnonzero(corpus.used))[0]
        found = Tagging(whole.marginals[positions], whole.best_path[positions])
        joined = np.flatnonzero(np.diff(corpus.parallel.source_spans[corpus.used]) > 1)
        if self.tagger and len(joined):  # verses that are paired as one are tagged as one
            words = text.positions(joined)
            again = Tagging.of(self.tagger, text.select(joined))
            found.marginals[words], found.best_path[words] = again
        return found


class SourceLanguages:
    """Those that some options name, each read when it is first asked for."""

    def __init__(self, options: Corpora) -> None:
        self.options, self.reader = options, Reader(options.encoding)
        self._read: dict[object, SourceLanguage] = {}

    def of(self, treebank: TreebankLike | None, source: Document | None = None) -> SourceLanguage:
        """With no `treebank`, the `source` text brings its own tags."""
        key = source if treebank is None else identity(treebank)
        if key not in self._read and treebank is not None:
            self._read[key] = language = SourceLanguage.read(treebank, self.options)
            if self.options.links:  # which count a word with a space in it as two
                language.tokenizer = language.tokenizer.within_spaces()
        elif key not in self._read and source is not None:
            self._read[key] = SourceLanguage.of_tagged(source, self.options.column)
        return self._read[key]

    def tag_whole(self, treebanks: Sequence[TreebankLike], sources: Sequence[Any]) -> None:
        """Tag each source text now, for many targets. One given once serves all."""
        for row in range(max(len(treebanks), len(sources))):
            document = self.reader.document(sources[row % len(sources)])
            language = self.of(treebanks[row % len(treebanks)] if treebanks else None, document)
            language.tag_whole(document, self.options.is_pretokenized("source"))
