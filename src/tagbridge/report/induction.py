"""The page of `induce`: what was read, what was learned, and what to check."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from tagbridge.formats.textfile import PathLike
from tagbridge.model import Model
from tagbridge.projection.task import Source, Task
from tagbridge.report.page import write_page
from tagbridge.report.provenance import files_read
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.taggers.contract import Tagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.tagset import TagSet

PAIRS_SHOWN = 6
PAIR_LENGTHS = 6, 14
LEAST_LINK = 0.2
WORDS_OF_A_TAG = 10
WORDS_TO_REVIEW = 25


class Word(NamedTuple):
    word: str
    tag: str
    confidence: float


class Pair(NamedTuple):
    """`links` holds (source word, target word, probability)."""

    source: list[Word]
    target: list[Word]
    links: list[tuple[int, int, float]]


def write_induction(path: PathLike, task: Task, model: Model) -> None:
    glossary = model.glossary
    assert glossary is not None, "every induced tagger has one"
    counts = [("Target language", glossary.tag_counts())]
    counts += [(_name(source), _tag_counts(source)) for source in task.sources]
    each = max(PAIRS_SHOWN // max(len(task.sources), 1), 1)
    write_page(
        path,
        "induce",
        record=model.record,
        files=files_read(model.record),
        pairs=[pair for source in task.sources for pair in _pairs(source, model.tagger, each)],
        counts=counts,
        commonest={tag: glossary.commonest(tag, WORDS_OF_A_TAG) for tag in glossary.tags},
        to_review=glossary.to_review(WORDS_TO_REVIEW),
    )


def _name(source: Source) -> str:
    return f"Source, tagged from {Path(source.name).name}"


def _spread(items: Ints, count: int) -> Ints:
    """Evenly spaced, so that the page shows the corpus as it is and not its best parts."""
    count = min(count, len(items))
    chosen: Ints = items[(2 * np.arange(count) + 1) * len(items) // (2 * count)]
    return chosen


def _tag_counts(source: Source) -> dict[str, int]:
    counts = np.bincount(source.best_path).tolist()
    return {tag: count for tag, count in zip(source.tags, counts, strict=False) if count}


def _pairs(source: Source, tagger: Tagger, count: int) -> list[Pair]:
    bitext, links = source.bitext, source.links
    lengths = np.maximum(bitext.source.lengths, bitext.target.lengths)
    misfit = abs(lengths - lengths.clip(*PAIR_LENGTHS))
    chosen = _spread(np.flatnonzero(misfit <= np.sort(misfit)[:count].max()), count)
    pairs = []
    for pair in chosen.tolist():
        own = slice(*links.offsets[pair : pair + 2])
        drawn = zip(
            (links.source[own] - bitext.source.offsets[pair]).tolist(),
            (links.target[own] - bitext.target.offsets[pair]).tolist(),
            links.probability[own].tolist(),
            strict=True,
        )
        pairs.append(
            Pair(
                _source_words(source, pair),
                _target_words(bitext.target.select(np.array([pair])).compacted(), tagger),
                [link for link in drawn if link[2] >= LEAST_LINK],
            )
        )
    return pairs


def _source_words(source: Source, pair: int) -> list[Word]:
    text = source.bitext.source
    own = slice(*text.offsets[pair : pair + 2])
    words = [text.vocabulary[word] for word in text.ids[own]]
    return _words(words, source.tags, source.best_path[own], source.marginals[own])


def _target_words(text: Corpus, tagger: Tagger) -> list[Word]:
    return _words(text.words(), tagger.tags, tagger.predict(text), tagger.probabilities(text))


def _words(words: list[str], tags: TagSet, labels: Ints, marginals: Floats) -> list[Word]:
    rows = zip(words, labels.tolist(), marginals, strict=True)
    return [Word(word, tags[label], float(row[label])) for word, label, row in rows]
