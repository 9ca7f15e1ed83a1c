"""Read the inputs of `induce`, tag the source sides and align them: all that methods share."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.hmm import HmmAligner
from tagbridge.api.arguments import ModelLike, as_model, identity, in_step, listed
from tagbridge.api.corpora import pair_up, split_words
from tagbridge.api.inputs import Inputs
from tagbridge.formats.modelfile import is_model_file
from tagbridge.formats.parallel import Document, ParallelText, pair_documents
from tagbridge.formats.textfile import PathLike, TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.methods.contract import Source, Task
from tagbridge.model import Model
from tagbridge.runtime.arrays import offsets_of
from tagbridge.runtime.threads import both
from tagbridge.taggers.contract import Tagger
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.habits import tokenizer_from_text, tokenizer_from_treebank
from tagbridge.text.segmented import Segmented, Treebank
from tagbridge.text.sentences import split_sentences
from tagbridge.text.tagset import Column
from tagbridge.text.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Prepared:
    """A task, and what the model and the projected text need besides."""

    task: Task
    documents: list[Document]
    target: Segmented
    tokenizer: Tokenizer
    column: Column
    files: dict[str, Any]


@dataclass(frozen=True, eq=False)
class _Language:
    """A source language: its treebank, or else a finished tagger."""

    name: str
    record: dict[str, Any]
    column: Column
    knowledge: Treebank | Model

    @classmethod
    def read(cls, given: ModelLike, inputs: Inputs) -> "_Language":
        if isinstance(given, Model) or is_model_file(given):
            model = as_model(given)
            name = "the source tagger" if isinstance(given, Model) else os.fspath(given)
            return cls(name, {"tagger": model.record}, model.column, model)
        file = TextFile(given, inputs.encoding)
        treebank = read_treebank(file, inputs.column)
        return cls(file.name, file.describe(), inputs.column, treebank)

    def tokenizer(self) -> Tokenizer:
        known = self.knowledge
        return known.tokenizer if isinstance(known, Model) else tokenizer_from_treebank(known.text)

    def tagger(self, seed: int) -> Tagger:
        known = self.knowledge
        return known.tagger if isinstance(known, Model) else CrfTagger.fit(known.evidence(), seed)


def prepare(inputs: Inputs) -> Prepared:
    corpora = _read_corpora(inputs)
    languages = {given: _Language.read(given, inputs) for given in corpora}
    everything = [parallel for group in corpora.values() for parallel in group]
    documents = list(dict.fromkeys(parallel.target for parallel in everything))
    texts = [Document.read(TextFile(path, inputs.encoding)) for path in listed(inputs.text)]
    tokenizer = tokenizer_from_text([line for each in documents for line in each.lines])
    parts = {each: split_words(each.lines, tokenizer, inputs.pretokenized) for each in documents}
    target = Segmented.join(list(parts.values()))
    sources = [_source(languages[given], corpora[given], parts, inputs) for given in corpora]
    files = {
        "treebanks": [language.record for language in languages.values()],
        "corpora": [{"source": p.source.record, "target": p.target.record} for p in everything],
        "text": [text.record for text in texts],
    }
    task = Task(target.corpus, sources, _running_text(texts, tokenizer, inputs), inputs.seed)
    column = next(iter(languages.values())).column
    return Prepared(task, documents, target, tokenizer, column, files)


def _read_corpora(inputs: Inputs) -> dict[ModelLike, list[ParallelText]]:
    """The corpora of each treebank. A file named twice is read once."""
    treebanks: list[ModelLike] = listed(inputs.treebank)
    sources: list[PathLike] = listed(inputs.source)
    targets: list[PathLike] = listed(inputs.target)
    rows = in_step({"treebank": treebanks, "source": sources, "target": targets})
    documents: dict[object, Document] = {}
    for path in [*sources, *targets]:
        if identity(path) not in documents:
            documents[identity(path)] = Document.read(TextFile(path, inputs.encoding))
    first_name = {identity(given): given for given in reversed(treebanks)}
    corpora: dict[ModelLike, list[ParallelText]] = {}
    for row in range(rows):
        source, target = (documents[identity(side[row % len(side)])] for side in (sources, targets))
        treebank = first_name[identity(treebanks[row % len(treebanks)])]
        corpora.setdefault(treebank, []).append(pair_documents(source, target))
    return corpora


def _source(
    language: _Language,
    corpora: list[ParallelText],
    targets: dict[Document, Segmented],
    inputs: Inputs,
) -> Source:
    sizes = [text.corpus.word_count for text in targets.values()]
    starts = dict(zip(targets, offsets_of(sizes).tolist(), strict=False))
    tokenizer = language.tokenizer()
    bitexts, positions = [], []
    for parallel in corpora:
        source = split_words(parallel.source.lines, tokenizer, inputs.pretokenized)
        bitext, words = pair_up(parallel, source.corpus, targets[parallel.target].corpus)
        bitexts.append(bitext)
        positions.append(starts[parallel.target] + words)
    whole = Bitext(
        Corpus.join([b.source for b in bitexts]), Corpus.join([b.target for b in bitexts])
    )
    tagger, links = both(
        lambda: language.tagger(inputs.seed), lambda: HmmAligner.fit(whole).align(whole)
    )
    treebank = language.knowledge if isinstance(language.knowledge, Treebank) else None
    return Source(language.name, treebank, tagger, links, np.concatenate(positions))


def _running_text(texts: list[Document], tokenizer: Tokenizer, inputs: Inputs) -> Corpus | None:
    if not texts:
        return None
    lines = [line for text in texts for line in text.lines]
    sentences = lines if inputs.pretokenized else split_sentences(lines, tokenizer)
    return split_words(sentences, tokenizer, inputs.pretokenized).corpus
