"""Whole texts and long lines: divide them into sentences, and pair those."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from tagbridge.aligners.sentences import Beads, Text, align_sentences
from tagbridge.errors import InputError, warn
from tagbridge.formats.documents import Document
from tagbridge.formats.parallel import (
    SIDES,
    Finding,
    ParallelText,
    Side,
    is_prose,
    line_counts,
    pair_as_wholes,
)
from tagbridge.pipeline.splitting import sentences_in, with_sentences
from tagbridge.runtime.arrays import Flags, Ints, offsets_of, ranges
from tagbridge.text.corpus import Corpus
from tagbridge.text.tokenize.tokenizer import Tokenizer

NO_PARTNER = "sentences with no partner"

# In characters, both sides together. Where most of the text is in pairs of over `PARAGRAPH`, all
# are divided. Else those over `LONG` are, if they hold `WORTHWHILE` of it or one is `HUGE`.
PARAGRAPH, LONG, HUGE, WORTHWHILE = 600, 1000, 6000, 0.05
# Paragraphs go line for line if there are enough to tell, and their lengths correlate so well.
FEWEST_LINES, IN_STEP = 10, 0.95
# A line with about this many times the sentences of its partner faces one with no stops.
LOPSIDED = 3
# Counts of paragraphs within this ratio are taken to be of the same text.
ALIKE = 1.25


class Splitter(NamedTuple):
    """How one language's lines are split."""

    tokenizer: Tokenizer
    pretokenized: bool


class _Division(NamedTuple):
    """Line `k` of the undivided document is now the lines from `starts[k]` to `starts[k + 1]`."""

    document: Document
    starts: Ints

    @classmethod
    def none(cls, document: Document) -> Self:
        return cls(document, np.arange(len(document.lines) + 1))

    @property
    def size(self) -> int:
        return sum(map(bool, self.document.lines))


def divided(
    corpora: Sequence[ParallelText], sources: Sequence[Splitter], target: Splitter, as_is: bool
) -> list[ParallelText]:
    """With a line for each sentence of their passages. Corpora that shared a target still do.

    Long lines become passages too, unless pairs are to be taken `as_is`.
    """
    marked = [each if as_is else _with_long_lines_loose(each) for each in corpora]
    targets = {
        document: _divide(document, [c for c in marked if c.target is document], "target", target)
        for document in dict.fromkeys(each.target for each in marked if each.loose is not None)
    }
    found = []
    for read, corpus, splitter in zip(corpora, marked, sources, strict=True):
        if corpus.target not in targets:
            found.append(corpus)
            continue
        ours, theirs = _divide(corpus.source, [corpus], "source", splitter), targets[corpus.target]
        if read.loose is None and corpus.loose is not None:
            corpus = _where_splittable(read, corpus, ours, theirs)
        elif ours.size > LOPSIDED * theirs.size:
            # Where the target's stops are unmarked, its paragraphs go with the source's.
            whole = _Division.none(corpus.source)
            ours = whole if theirs.size / ALIKE < whole.size < theirs.size * ALIKE else ours
        spans = ours.starts[corpus.source_spans], theirs.starts[corpus.target_spans]
        found.append(
            ParallelText(
                ours.document, theirs.document, *spans, read.findings, (), corpus.loose, read
            )
        )
    return found


def _with_long_lines_loose(corpus: ParallelText) -> ParallelText:
    source, target = corpus.source, corpus.target
    if corpus.loose is not None or source.verses or not len(corpus.source_spans):
        return corpus
    ours, theirs = (
        np.diff(offsets_of(list(map(len, document.lines)))[spans])[:, 0]
        for document, spans in ((source, corpus.source_spans), (target, corpus.target_spans))
    )
    sizes = ours + theirs
    capped = np.minimum(sizes, 2 * PARAGRAPH)  # one huge line does not speak for the rest
    if 2 * capped[sizes > PARAGRAPH].sum() > capped.sum():
        filled = (ours > 0) & (theirs > 0)
        if _go_line_for_line(ours[filled], theirs[filled]):
            return replace(corpus, loose=np.ones(len(sizes), np.bool_))
        return pair_as_wholes(source, target)
    if sizes[sizes > LONG].sum() > WORTHWHILE * sizes.sum() or sizes.max() > HUGE:
        return replace(corpus, loose=sizes > PARAGRAPH)
    return corpus


def _go_line_for_line(ours: Ints, theirs: Ints) -> bool:
    if len(ours) < FEWEST_LINES or not (np.ptp(ours) and np.ptp(theirs)):
        return False
    return bool(np.corrcoef(np.sqrt(ours), np.sqrt(theirs))[0, 1] >= IN_STEP)


def _divide(
    document: Document, corpora: list[ParallelText], side: Side, splitter: Splitter
) -> _Division:
    """Split the lines that are in a passage of any of the corpora."""
    chosen = np.zeros(len(document.lines), np.bool_)
    for corpus in corpora:
        if corpus.loose is not None:
            chosen |= _within(getattr(corpus, f"{side}_spans")[corpus.loose], len(chosen))
            chosen |= corpus.loose.all()  # a text with no partner is still learned from
    if document.words is not None:
        chosen &= document.words.corpus.lengths == 0
    if splitter.pretokenized or not chosen.any():
        return _Division.none(document)
    # Lines that have partners of their own must not run together.
    unwrap = all(map(_is_of_wholes, corpora))
    split = sentences_in(document, splitter.tokenizer, unwrap)
    found = [
        list(filter(None, sentences)) if is_chosen else [line]
        for line, sentences, is_chosen in zip(document.lines, split, chosen.tolist(), strict=True)
    ]
    return _Division(with_sentences(document, found), offsets_of(list(map(len, found))))


def _is_of_wholes(corpus: ParallelText) -> bool:
    return corpus.loose is not None and bool(len(corpus.loose) == 1 or corpus.source.files)


def _within(spans: Ints, size: int) -> Flags:
    flags = np.zeros(size, np.bool_)
    flags[ranges(spans[:, 0], spans[:, 1] - spans[:, 0])] = True
    return flags


def _where_splittable(
    read: ParallelText, marked: ParallelText, ours: _Division, theirs: _Division
) -> ParallelText:
    """Paired lines stay a pair unless both sides have split into about as many sentences."""
    assert marked.loose is not None
    spans = ours.starts[marked.source_spans], theirs.starts[marked.target_spans]
    fewer, more = np.sort(np.hstack(list(map(np.diff, spans))), axis=1).T
    loose = marked.loose & (more > 1) & (more < LOPSIDED * fewer + 2) & (fewer > 0)
    return replace(marked, loose=loose) if loose.any() else read


def sentence_pairs(
    parallel: ParallelText, source: Corpus, target: Corpus, unchecked: bool
) -> ParallelText:
    """With the sentence pairs of each passage in its place, given the words of each side."""
    if parallel.loose is None:
        return parallel
    paired, beads = realigned(parallel, source, target)
    if not parallel.loose.all():  # the corpus check judges lines that came paired
        return paired
    read = parallel.undivided or parallel
    by_lines = read.loose is not None and not (is_prose(read.source) or is_prose(read.target))
    counts = line_counts(read.source, read.target)
    if not (unchecked or beads.are_translations()):
        cause = "sentences do not correspond; if they are translations, add --unchecked"
        if by_lines:
            raise InputError(f"{counts}, and their {cause}", read.target.name)
        raise parallel.error(f"the {cause}")
    if by_lines:
        warn(f"{read.target.name}: {counts}, so their sentences are aligned")
    return paired


def realigned(parallel: ParallelText, source: Corpus, target: Corpus) -> tuple[ParallelText, Beads]:
    """The sentence pairs, whether or not they prove to be translations, and their beads."""
    loose = parallel.loose
    assert loose is not None
    documents, words = (parallel.source, parallel.target), (source, target)
    before = parallel.source_spans, parallel.target_spans
    texts = _text(parallel.source, source), _text(parallel.target, target)
    beads = align_sentences(*texts, before[0][loose], before[1][loose])
    findings, spans = [*parallel.findings], []
    for k, side in enumerate(SIDES):
        size, found = len(words[k]), (beads.source, beads.target)[k]
        alone = _within(before[k][loose], size) & ~_within(found, size) & (words[k].lengths > 0)
        if alone.any():
            findings.append(Finding.at(side, documents[k], NO_PARTNER, np.flatnonzero(alone)))
        spans.append(np.vstack([before[k][~loose], found]))
    order = np.argsort(spans[1][:, 0], kind="stable")
    ours, theirs = (each[order] for each in spans)
    return ParallelText(*documents, ours, theirs, (*findings,), undivided=parallel.undivided), beads


def _text(document: Document, words: Corpus) -> Text:
    return Text(words, np.diff(document.line_numbers, append=0) != 0)
