"""A person's answers, and the supervision that they add up to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from tagbridge.projection.supervision import Learner as Learner
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import fold
from tagbridge.text.segmented import Segmented, Treebank
from tagbridge.text.supervision import NO_SUPERVISION, Supervision
from tagbridge.text.tagset import UNTAGGED


@dataclass(frozen=True)
class Answer:
    """About a word in general, or about word `index` of the sentence `words`.

    No `tags` means "not sure". An answer to a measuring question has the tag that was `predicted`.
    """

    word: str
    tags: tuple[str, ...]
    words: tuple[str, ...] | None = None
    index: int | None = None
    predicted: str | None = None


def supervision_of(answers: Iterable[Answer], given: Supervision = NO_SUPERVISION) -> Supervision:
    """A later answer replaces an earlier one. A use that is given several tags takes the first."""
    entries = dict(given.dictionary.entries)
    uses: dict[tuple[str, ...], dict[int, tuple[str, ...]]] = {}
    for answer in answers:
        if answer.words is None or answer.index is None:
            entries[fold(answer.word)] = frozenset(answer.tags)
        else:
            uses.setdefault(answer.words, {})[answer.index] = answer.tags
    tagged = {
        words: {index: tags[0] for index, tags in told.items() if tags}
        for words, told in sorted(uses.items())
        if any(told.values())
    }
    sentences = (*given.sentences, _treebank(tagged)) if tagged else given.sentences
    return replace(
        given, dictionary=replace(given.dictionary, entries=entries), sentences=sentences
    )


def _treebank(tagged: dict[tuple[str, ...], dict[int, str]]) -> Treebank:
    corpus = Corpus.from_sentences(tagged)
    tags = tuple(sorted({tag for told in tagged.values() for tag in told.values()}))
    labels = np.full(corpus.word_count, UNTAGGED, np.int32)
    for start, told in zip(corpus.offsets.tolist(), tagged.values(), strict=False):
        for index, tag in told.items():
            labels[start + index] = tags.index(tag)
    return Treebank(Segmented.spaced(corpus), tags, labels)
