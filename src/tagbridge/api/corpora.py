"""From parallel text to the sentence pairs that are learned from."""

from collections.abc import Iterable

import numpy as np

from tagbridge.aligners.bitext import MAX_SENTENCE_WORDS, Bitext
from tagbridge.errors import InputError, warn_at
from tagbridge.formats.parallel import ParallelText
from tagbridge.runtime.arrays import Ints, ranges
from tagbridge.text.corpus import Corpus
from tagbridge.text.segmented import Segmented
from tagbridge.text.tokenizer import Tokenizer, split_at_spaces


def split_words(lines: Iterable[str], tokenizer: Tokenizer, pretokenized: bool) -> Segmented:
    return split_at_spaces(lines) if pretokenized else tokenizer.tokenize(lines)


def pair_up(parallel: ParallelText, source: Corpus, target: Corpus) -> tuple[Bitext, Ints]:
    """The pairs of two tokenised documents, and where their target words stand in `target`."""
    source_words, source_lengths = _span_words(source, parallel.source_spans)
    target_words, target_lengths = _span_words(target, parallel.target_spans)
    bitext = Bitext(
        source.take(source_words, source_lengths), target.take(target_words, target_lengths)
    )
    _report_skipped(parallel, bitext)
    return bitext, target_words


def _span_words(corpus: Corpus, spans: Ints) -> tuple[Ints, Ints]:
    starts, ends = corpus.offsets[spans].T
    return ranges(starts, ends - starts), ends - starts


def _report_skipped(parallel: ParallelText, bitext: Bitext) -> None:
    name = parallel.target.name
    lengths = np.stack([bitext.source.lengths, bitext.target.lengths])
    too_long = lengths.max(axis=0) > MAX_SENTENCE_WORDS
    if not bitext.alignable.any():
        why = f"is empty or has over {MAX_SENTENCE_WORDS:,} words" if too_long.any() else "is empty"
        raise InputError(f"no pair is usable: each {why}, here or in {parallel.source.name}", name)
    lines = parallel.target_spans[:, 0] + 1
    one_sided = (lengths == 0).sum(axis=0) == 1
    warn_at(name, "pairs skipped for an empty side", lines[one_sided].tolist())
    what = f"pairs skipped for having over {MAX_SENTENCE_WORDS:,} words"
    warn_at(name, what, lines[too_long].tolist())
