"""Split documents into sentences and words. Where a file has split its own, those stand."""

from collections.abc import Iterable, Sequence

import numpy as np

from tagbridge.errors import InputError
from tagbridge.formats.documents import Document
from tagbridge.formats.parallel import ParallelText
from tagbridge.pipeline.inputs import Corpora
from tagbridge.runtime.arrays import Flags
from tagbridge.text.segmented import Segmented
from tagbridge.text.tokenize.learning import tokenizer_from_text
from tagbridge.text.tokenize.sentences import split_sentences
from tagbridge.text.tokenize.tokenizer import Tokenizer, split_at_spaces


def learned_tokenizer(documents: Sequence[Document]) -> Tokenizer:
    return tokenizer_from_text([line for each in documents for line in each.lines])


def target_tokenizer(
    corpora: Sequence[ParallelText], texts: Sequence[Document], options: Corpora
) -> Tokenizer:
    return learned_tokenizer(list(dict.fromkeys(each.target for each in corpora)) or texts)


def sentences_of(lines: list[str], tokenizer: Tokenizer, pretokenized: bool) -> list[str]:
    return lines if pretokenized else split_sentences(lines, tokenizer)


def split_words(lines: Iterable[str], tokenizer: Tokenizer, pretokenized: bool) -> Segmented:
    return split_at_spaces(lines) if pretokenized else tokenizer.tokenize(lines)


def split_lines(document: Document, tokenizer: Tokenizer, pretokenized: bool) -> Segmented:
    """A sentence for each line."""
    if document.words is None:
        return split_words(document.lines, tokenizer, pretokenized)
    raw = np.flatnonzero(document.words.corpus.lengths == 0)
    if not len(raw):
        return document.words
    split = split_words([document.lines[line] for line in raw], tokenizer, pretokenized)
    order = np.arange(len(document.lines))
    order[raw] = len(order) + np.arange(len(raw))
    return Segmented.join([document.words, split]).select(order)


def running_text(
    document: Document, tokenizer: Tokenizer, pretokenized: bool
) -> tuple[Document, Segmented]:
    """The same document with a sentence on each line, and its words."""
    if document.words is None:
        document = Document(document.name, sentences_of(document.lines, tokenizer, pretokenized))
    text = split_lines(document, tokenizer, pretokenized)
    if not text.corpus.word_count:
        raise InputError("has no words", document.name)
    return document, text


def link_ends(document: Document, text: Segmented) -> Flags:
    """Which words end a unit that links count: the file's own words, or runs between spaces."""
    if document.words is None:
        return text.space_after
    ends: Flags = text.space_after | (document.words.corpus.lengths > 0)[text.corpus.sentence_of]
    return ends
