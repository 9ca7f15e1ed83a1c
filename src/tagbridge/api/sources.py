"""Source languages that are trained on and tagged once, for many targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, cast

import numpy as np

from tagbridge.api.arguments import ModelLike, as_model, identity, in_step, listed
from tagbridge.api.corpora import split_words
from tagbridge.api.inputs import Inputs
from tagbridge.formats.documents import Document
from tagbridge.formats.modelfile import is_model_file
from tagbridge.formats.textfile import PathLike, TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.model import Model, Seen
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.taggers.contract import Tagger
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.habits import tokenizer_from_treebank
from tagbridge.text.segmented import Treebank


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TaggedSource(Model):
    """A source tagger that remembers its text, with the name and treebank that it was given as."""

    name: str
    treebank: Treebank | None


def tagged_sources(inputs: Inputs) -> list[TaggedSource]:
    """One for each row of `treebank` and `source`."""
    treebanks, sources = listed(inputs.treebank), listed(inputs.source)
    rows = in_step({"treebank": treebanks, "source": sources})
    treebanks, sources = (each * (rows // len(each)) for each in (treebanks, sources))
    texts: dict[object, list[PathLike]] = {}
    for treebank, source in zip(treebanks, sources, strict=True):
        texts.setdefault(identity(treebank), []).append(source)
    given = {identity(treebank): treebank for treebank in reversed(treebanks)}
    tagged = {key: _tagged(given[key], paths, inputs) for key, paths in texts.items()}
    return [tagged[identity(treebank)] for treebank in treebanks]


def _tagged(given: ModelLike, paths: Sequence[PathLike], inputs: Inputs) -> TaggedSource:
    documents = [Document.read(TextFile(path, inputs.encoding)) for path in paths]
    treebank = None
    if isinstance(given, Model) or is_model_file(given):
        model = as_model(given)
        record: dict[str, Any] = {"tagger": model.record}
    else:
        file = TextFile(given, inputs.encoding)
        treebank, record = read_treebank(file, inputs.column), file.describe()
        tagger = CrfTagger.fit(treebank.evidence(), inputs.seed)
        tokenizer = tokenizer_from_treebank(treebank.text)
        model = Model(tagger, tokenizer, inputs.column, Seen.of(treebank.text), {})
    parts = [split_words(each.lines, model.tokenizer, inputs.pretokenized) for each in documents]
    text = Corpus.join([part.corpus for part in parts])
    recalling = cast(Tagger, _Recalling(model.tagger, text, model.tagger.probabilities(text)))
    name = "the source tagger" if isinstance(given, Model) else str(given)
    parts_of_model = recalling, model.tokenizer, model.column, model.seen, record
    return TaggedSource(*parts_of_model, name=name, treebank=treebank)


@dataclass(frozen=True, eq=False)
class _Recalling:
    """A tagger that looks up the sentences of `text`. Verses that are joined are tagged anew."""

    tagger: Tagger
    text: Corpus
    opinions: Floats

    @property
    def name(self) -> str:
        return self.tagger.name

    @property
    def tags(self) -> tuple[str, ...]:
        return self.tagger.tags

    def predict(self, corpus: Corpus) -> Ints:
        return self.tagger.predict(corpus)

    def probabilities(self, corpus: Corpus) -> Floats:
        if corpus.vocabulary != self.text.vocabulary:
            return self.tagger.probabilities(corpus)
        found = np.array([self._numbers.get(key, -1) for key in _keys(corpus)], np.int64)
        known, new = np.flatnonzero(found >= 0), np.flatnonzero(found < 0)
        opinions = np.empty((corpus.word_count, len(self.tags)), np.float32)
        opinions[corpus.positions(known)] = self.opinions[self.text.positions(found[known])]
        if len(new):
            opinions[corpus.positions(new)] = self.tagger.probabilities(corpus.select(new))
        return opinions

    @cached_property
    def _numbers(self) -> dict[bytes, int]:
        return {key: number for number, key in enumerate(_keys(self.text))}


def _keys(corpus: Corpus) -> list[bytes]:
    return [corpus.ids[start:end].tobytes() for start, end in pairwise(corpus.offsets.tolist())]
