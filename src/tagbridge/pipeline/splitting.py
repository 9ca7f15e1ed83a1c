"""Split documents into sentences and words. Where a file has split its own, those stand."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from tagbridge.errors import InputError, UsageError
from tagbridge.formats.documents import Document
from tagbridge.formats.parallel import ParallelText
from tagbridge.pipeline.inputs import Corpora
from tagbridge.runtime.arrays import Flags
from tagbridge.text.segmented import Segmented
from tagbridge.text.supervision import Supervision
from tagbridge.text.tokenize.learning import tokenizer_from_text
from tagbridge.text.tokenize.listed import listed_phrases
from tagbridge.text.tokenize.plain import is_mark
from tagbridge.text.tokenize.sentences import sentences_by_line, split_sentences
from tagbridge.text.tokenize.teaching import taught_by_text, taught_by_words
from tagbridge.text.tokenize.tokenizer import Tokenizer, split_at_spaces
from tagbridge.text.tokenize.wrapping import unwrapped


def learned_tokenizer(
    documents: Sequence[Document], translation: Sequence[str] = (), letters: str | None = None
) -> Tokenizer:
    if letters and not any(map(is_mark, letters)) and not letters.isspace():
        raise UsageError(f"--letters takes marks that look like punctuation, not {letters!r}")
    lines = [line for each in documents for line in each.lines]
    return tokenizer_from_text(lines, translation, letters)


def target_tokenizer(
    corpora: Sequence[ParallelText], texts: Sequence[Document], options: Corpora
) -> Tokenizer:
    """Learned from the target text and, where there is one, from its translation."""
    first = {each.target: each for each in reversed(corpora)}
    translated = [first[target] for target in dict.fromkeys(each.target for each in corpora)]
    translation = [line for each in translated for line in each.source.lines]
    documents = [each.target for each in translated] or texts
    tokenizer = learned_tokenizer(documents, translation, options.letters)
    if own := [each.words for each in documents if each.words]:
        tokenizer = taught_by_text(tokenizer, Segmented.join(own), fewest=2)
    if options.is_pretokenized("target"):
        lines = (line for each in documents for line in each.lines)
        tokenizer = listed_phrases(tokenizer, split_at_spaces(lines))
    else:
        from tagbridge.pipeline.word_finding import guided_by_translation  # loads the aligner

        raw = [each for each in translated if each.target.words is None]
        tokenizer = guided_by_translation(tokenizer, raw)
    return tokenizer.within_spaces() if options.links else tokenizer


def taught_tokenizer(tokenizer: Tokenizer, supervision: Supervision) -> Tokenizer:
    """It keeps the words of dictionaries whole, and splits as the tagged sentences do."""
    entries = sorted({*supervision.lexicon.words, *supervision.dictionary.words})
    tokenizer = taught_by_words(tokenizer, entries)
    if not supervision.sentences:
        return tokenizer
    return taught_by_text(tokenizer, Segmented.join([each.text for each in supervision.sentences]))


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


def split_document(
    document: Document, tokenizer: Tokenizer, pretokenized: bool
) -> tuple[Document, Segmented]:
    """The same document with a sentence on each line, and its words. Blank lines stay, empty."""
    if not pretokenized and (document.words is None or not document.words.corpus.lengths.all()):
        document = with_sentences(document, sentences_in(document, tokenizer))
    return document, split_lines(document, tokenizer, pretokenized)


def sentences_in(document: Document, tokenizer: Tokenizer, unwrap: bool = True) -> list[list[str]]:
    """The sentences that start on each line."""
    lines, words = document.lines, document.words
    if unwrap and not (document.verses or document.translations or document.ids or words):
        texts = [lines[start:stop] for _, start, stop in document.labels()]
        lines = [line for text in texts for line in unwrapped(text, tokenizer)]
    found = sentences_by_line(lines, tokenizer)
    for line in np.flatnonzero(words.corpus.lengths).tolist() if words else ():
        found[line] = [lines[line]]
    return found


def with_sentences(document: Document, found: list[list[str]]) -> Document:
    words = document.words
    origins = np.repeat(np.arange(len(found)), np.fromiter(map(len, found), np.int64, len(found)))
    divided = document.divided(list(chain.from_iterable(found)), origins)
    return replace(divided, words=words.select(origins)) if words else divided


def running_text(
    document: Document, tokenizer: Tokenizer, pretokenized: bool
) -> tuple[Document, Segmented]:
    """`split_document`, for one that must have words."""
    document, text = split_document(document, tokenizer, pretokenized)
    if not text.corpus.word_count:
        raise InputError("has no words", document.name)
    return document, text


def link_ends(document: Document, text: Segmented) -> Flags:
    """Which words end a unit that links count: the file's own words, or runs between spaces."""
    if document.words is None:
        return text.space_after
    ends: Flags = text.space_after | (document.words.corpus.lengths > 0)[text.corpus.sentence_of]
    return ends
