"""Read and change the weights of a trained CRF, feature by feature."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tagbridge.runtime.arrays import Floats, Hashes, sum_rows
from tagbridge.taggers.crf import CrfTagger
from tagbridge.taggers.feature_index import Described, KeyTable
from tagbridge.taggers.features import STANDARD_COLUMNS, Template
from tagbridge.text.corpus import Corpus

WORD, SHAPE, KIND = (0, 0), (STANDARD_COLUMNS - 3, 0), (STANDARD_COLUMNS - 1, 0)
WORD_BEFORE, WORD_AFTER = (0, -1), (0, 1)
LAST_TWO, LAST_THREE, FIRST_THREE = (2, 0), (3, 0), (8, 0)


def all_keys(tagger: CrfTagger, words: Sequence[str]) -> Hashes:
    """A row for each word, with the key of each of the tagger's single features."""
    text = Described.of(Corpus.from_sentences([words]), tagger.features)
    keys: Hashes = text.single_keys()[text.ids]
    return keys


def feature_keys(tagger: CrfTagger, words: Sequence[str], template: Template) -> Hashes:
    if not words:
        return np.zeros(0, np.uint64)
    return all_keys(tagger, words)[:, tagger.features.singles.index(template)]


def shifted(tagger: CrfTagger, edits: Sequence[tuple[Hashes, Floats]]) -> CrfTagger:
    """Each edit has the keys of some features, and scores to add to their weights."""
    keys, scores = map(np.concatenate, zip(*edits, strict=True))
    table = KeyTable(np.concatenate([tagger.keys, keys]))
    weights = np.zeros((len(table.keys), len(tagger.tags)), np.float16)
    weights[: len(tagger.keys)] = tagger.weights
    rows, row_of = np.unique(table.rows[len(tagger.keys) :], return_inverse=True)
    weights[rows] = sum_rows(row_of, scores, len(rows)) + weights[rows]
    weights[0] = 0
    return replace(tagger, keys=table.keys, weights=weights)
