"""From features to rows of weights. Row zero stands for every feature that has no weights."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagbridge.runtime.arrays import Hashes, Ints, Numbering
from tagbridge.runtime.jit import in_place
from tagbridge.taggers.features import Features
from tagbridge.text.corpus import Corpus

REACH = 2
WINDOW = 2 * REACH + 1

_PRIME = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)


@dataclass(frozen=True, eq=False)
class Described:
    """A text in terms of features. The last type stands for what lies beyond a sentence's ends."""

    ids: Ints
    offsets: Ints
    attributes: Hashes
    singles: Ints
    pairs: Ints

    @classmethod
    def of(cls, corpus: Corpus, features: Features) -> "Described":
        ids, attributes = features.describe(corpus)
        attributes = np.vstack([attributes, np.ones((1, attributes.shape[1]), np.uint64)])
        singles = np.array(features.singles, np.int64).reshape(-1, 2)
        pairs = np.array(features.pairs, np.int64).reshape(-1, 4)
        return cls(ids, corpus.offsets, attributes, singles, pairs)

    @cached_property
    def slots(self) -> Ints:
        """The place in the window that each single template reads."""
        return self.singles[:, 1] + REACH

    def windows(self, first: int, end: int) -> Ints:
        """The types around each word of some sentences."""
        windows = np.empty((self.offsets[end] - self.offsets[first], WINDOW), np.int32)
        _windows(self.ids, self.offsets[first : end + 1], len(self.attributes) - 1, windows)
        return windows

    def single_keys(self) -> Hashes:
        """A key for each type and single template."""
        keys = np.empty((len(self.attributes), len(self.singles)), np.uint64)
        _single_keys(self.attributes, self.singles, keys)
        return keys

    def pair_keys(self, windows: Ints) -> Hashes:
        """A key for each word and pair template."""
        keys = np.empty((len(windows), len(self.pairs)), np.uint64)
        _pair_keys(self.attributes, self.pairs, windows, keys)
        return keys


class KeyTable:
    """A hash table that numbers distinct keys from one, in order of first use."""

    def __init__(self, keys: Hashes) -> None:
        self._numbering = Numbering(np.concatenate([np.zeros(1, np.uint64), keys]))
        self.rows, self.keys = self._numbering.numbers[1:], self._numbering.keys

    def find(self, keys: Hashes) -> Ints:
        return np.maximum(self._numbering.find(keys), 1) - 1


@in_place
def _mixed(first: np.uint64, second: np.uint64) -> np.uint64:
    """Zero if either is zero."""
    if first == 0 or second == 0:
        return np.uint64(0)
    mixed = (first * _PRIME + second) * _PRIME
    return mixed ^ (mixed >> _HALF)


@in_place
def _windows(ids: Ints, offsets: Ints, beyond: int, windows: Ints) -> None:
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        for word in range(start, end):
            for slot in range(WINDOW):
                other = word + slot - REACH
                windows[word - offsets[0], slot] = ids[other] if start <= other < end else beyond


@in_place
def _single_keys(attributes: Hashes, singles: Ints, keys: Hashes) -> None:
    for kind in range(len(attributes)):
        for k in range(len(singles)):
            keys[kind, k] = _mixed(attributes[kind, singles[k, 0]], np.uint64(k + 1))


@in_place
def _pair_keys(attributes: Hashes, pairs: Ints, windows: Ints, keys: Hashes) -> None:
    for word in range(len(windows)):
        for k in range(len(pairs)):
            first = attributes[windows[word, pairs[k, 1] + REACH], pairs[k, 0]]
            second = attributes[windows[word, pairs[k, 3] + REACH], pairs[k, 2]]
            keys[word, k] = _mixed(_mixed(first, np.uint64(k + 1)), second)
