"""The page of `induce`: what was read, what was learned, and what to check."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tagbridge.formats.textfile import PathLike
from tagbridge.methods.contract import Source, Task
from tagbridge.model import Model
from tagbridge.report.page import write_page
from tagbridge.report.provenance import files_read
from tagbridge.runtime.arrays import Ints
from tagbridge.taggers.contract import Tagger
from tagbridge.text.corpus import Corpus

PAIRS_SHOWN = 6
PAIR_LENGTHS = 6, 14
LEAST_LINK = 0.2
SENTENCES_COUNTED = 10_000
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
    text = source.bitext.source
    labels = source.tagger.predict(text.select(_spread(np.arange(len(text)), SENTENCES_COUNTED)))
    return Counter(source.tagger.tags[label] for label in labels.tolist())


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
                _tagged(bitext.source, pair, source.tagger),
                _tagged(bitext.target, pair, tagger),
                [link for link in drawn if link[2] >= LEAST_LINK],
            )
        )
    return pairs


def _tagged(corpus: Corpus, sentence: int, tagger: Tagger) -> list[Word]:
    (words,) = corpus.select(np.array([sentence])).sentences()
    text = Corpus.from_sentences([words])
    rows = zip(words, tagger.predict(text).tolist(), tagger.probabilities(text), strict=True)
    return [Word(word, tagger.tags[label], float(row[label])) for word, label, row in rows]
