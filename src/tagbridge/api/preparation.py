"""Read the inputs of `induce`, tag the source sides and align them: all that methods share."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from tagbridge.api.arguments import ModelLike, as_model, identity, listed
from tagbridge.api.checking import aligned, check_language, checked
from tagbridge.api.corpora import Pairing, sentences_of, split_words
from tagbridge.api.inputs import Inputs
from tagbridge.api.reading import read_corpora
from tagbridge.api.sources import TaggedSource
from tagbridge.errors import InputError, UsageError
from tagbridge.formats.documents import Document
from tagbridge.formats.modelfile import is_model_file
from tagbridge.formats.parallel import ParallelText
from tagbridge.formats.textfile import TextFile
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
from tagbridge.text.tagset import Column
from tagbridge.text.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Prepared:
    """A task, and what the model and the projected text need besides.

    `files` is plain data. Its `corpora` hold the account that `Pairing.report` gives of each.
    """

    task: Task
    documents: list[Document]
    target: Segmented
    tokenizer: Tokenizer
    column: Column
    files: dict[str, Any]
    gold: tuple[Segmented, ...] = ()


@dataclass(frozen=True, eq=False)
class _Language:
    """A source language: its treebank, or else a finished tagger."""

    name: str
    record: dict[str, Any]
    column: Column
    knowledge: Treebank | Model

    @classmethod
    def read(cls, given: ModelLike, inputs: Inputs) -> "_Language":
        if isinstance(given, TaggedSource):
            return cls(given.name, given.record, given.column, given)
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
    if inputs.encoder and not (inputs.source or inputs.target or inputs.parallel or inputs.sides):
        return _unpaired(inputs)
    corpora = _read_corpora(inputs)
    languages = {given: _Language.read(given, inputs) for given in corpora}
    everything = [parallel for group in corpora.values() for parallel in group]
    documents = list(dict.fromkeys(parallel.target for parallel in everything))
    texts = [Document.read(TextFile(path, inputs.encoding)) for path in listed(inputs.text)]
    tokenizer = tokenizer_from_text([line for each in documents for line in each.lines])
    parts = {each: split_words(each.lines, tokenizer, inputs.pretokenized) for each in documents}
    target = Segmented.join(list(parts.values()))
    pairings = {
        given: _paired(languages[given], corpora[given], parts, inputs) for given in corpora
    }
    sizes = [text.corpus.word_count for text in parts.values()]
    starts = dict(zip(parts, offsets_of(sizes).tolist(), strict=False))
    sources = [_source(languages[given], pairings[given], starts, inputs) for given in corpora]
    files = {
        "treebanks": [language.record for language in languages.values()],
        "corpora": [corpus.report() for group in pairings.values() for corpus in group],
        "text": [text.record for text in texts],
    }
    task = Task(target.corpus, sources, _running_text(texts, tokenizer, inputs), inputs.seed)
    column = next(iter(languages.values())).column
    return Prepared(task, documents, target, tokenizer, column, files)


def _unpaired(inputs: Inputs) -> Prepared:
    """With an encoder and no parallel text, the untagged text is the target."""
    from tagbridge.methods.encoder_sources import UnpairedTask

    if not inputs.treebank or not inputs.text:
        raise UsageError("--encoder needs a --treebank, and --text or parallel text")
    given = {identity(each): each for each in listed(inputs.treebank)}
    languages = [_Language.read(each, inputs) for each in given.values()]
    treebanks = tuple(each.knowledge for each in languages if isinstance(each.knowledge, Treebank))
    if len(treebanks) < len(languages):
        raise UsageError("with no parallel text, --treebank must be tagged text, not a tagger")
    texts = [Document.read(TextFile(path, inputs.encoding)) for path in listed(inputs.text)]
    tokenizer = tokenizer_from_text([line for each in texts for line in each.lines])
    documents = [
        Document(each.name, sentences_of(each.lines, tokenizer, inputs.pretokenized))
        for each in texts
    ]
    parts = [split_words(each.lines, tokenizer, inputs.pretokenized) for each in documents]
    for document, part in zip(documents, parts, strict=True):
        if not part.corpus.word_count:
            raise InputError("has no words", document.name)
    target = Segmented.join(parts)
    files = {
        "treebanks": [language.record for language in languages],
        "corpora": [],
        "text": [text.record for text in texts],
    }
    task = UnpairedTask(target.corpus, [], seed=inputs.seed, treebanks=treebanks)
    return Prepared(task, documents, target, tokenizer, inputs.column, files)


def _read_corpora(inputs: Inputs) -> dict[ModelLike, list[ParallelText]]:
    """The corpora of each treebank."""
    treebanks: list[ModelLike] = listed(inputs.treebank)
    first_name = {identity(given): given for given in reversed(treebanks)}
    if not treebanks:
        raise UsageError("--treebank must be given")
    if len(first_name) > 1 and inputs.parallel and inputs.source:
        raise UsageError("with several treebanks, give every corpus as --parallel, or none")
    read = read_corpora(
        inputs.source, inputs.target, inputs.parallel, inputs.sides, inputs.encoding
    )
    rows = max(len(treebanks), len(read))
    if not {len(treebanks), len(read)} <= {1, rows}:
        found = f"found {len(treebanks)} for {len(read)} corpora"
        raise UsageError(f"give --treebank once, or once for each corpus; {found}")
    corpora: dict[ModelLike, list[ParallelText]] = {}
    for row in range(rows):
        treebank = first_name[identity(treebanks[row % len(treebanks)])]
        corpora.setdefault(treebank, []).append(read[row % len(read)])
    return corpora


def _paired(
    language: _Language,
    corpora: list[ParallelText],
    targets: dict[Document, Segmented],
    inputs: Inputs,
) -> list[Pairing]:
    tokenizer = language.tokenizer()
    pairings = []
    for parallel in corpora:
        source = split_words(parallel.source.lines, tokenizer, inputs.pretokenized)
        pairings.append(Pairing(parallel, source.corpus, targets[parallel.target].corpus))
        if not inputs.unchecked:
            check_language(pairings[-1], tokenizer, language.name)
    return pairings


def _source(
    language: _Language, corpora: list[Pairing], starts: dict[Document, int], inputs: Inputs
) -> Source:
    tagger, links = both(
        lambda: language.tagger(inputs.seed),
        lambda: aligned(corpora) if inputs.unchecked else checked(corpora, aligned(corpora)),
    )
    positions = [starts[corpus.parallel.target] + corpus.target_positions() for corpus in corpora]
    known = language.knowledge
    lent = known.treebank if isinstance(known, TaggedSource) else None
    treebank = known if isinstance(known, Treebank) else lent
    return Source(language.name, treebank, tagger, links, np.concatenate(positions))


def _running_text(texts: list[Document], tokenizer: Tokenizer, inputs: Inputs) -> Corpus | None:
    if not texts:
        return None
    sentences = sentences_of(
        [line for text in texts for line in text.lines], tokenizer, inputs.pretokenized
    )
    return split_words(sentences, tokenizer, inputs.pretokenized).corpus
