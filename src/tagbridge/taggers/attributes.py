"""Properties of word types, as 64-bit hashes. Zero means that a type lacks the property."""

from collections.abc import Sequence

import numpy as np
import regex

from tagbridge.runtime.arrays import Hashes, Ints
from tagbridge.runtime.jit import in_place
from tagbridge.text.spelling import code_points

_BASIS = np.uint64(0xCBF29CE484222325)
_PRIME = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(29)

_CLASSES = regex.compile(
    r"(?P<A>[\p{Lu}\p{Lt}])|(?P<a>\p{Ll})|(?P<x>\p{L})|(?P<d>\p{N})|(?P<m>\p{M})"
)
_CAPITAL, _MARK = ord("A"), ord("m")
_LONGEST_SHAPE = 5


def affix_hashes(words: Sequence[str], lengths: Sequence[int]) -> Hashes:
    """A column for each length: a prefix if positive, a suffix if negative, the word if zero."""
    hashes = np.zeros((len(words), len(lengths)), np.uint64)
    _affixes(*code_points(words), np.array(lengths, np.int64), hashes)
    return hashes


def word_hashes(words: Sequence[str]) -> Hashes:
    return affix_hashes(words, [0])[:, 0]


def shape_hashes(words: Sequence[str]) -> Hashes:
    """The runs of capitals, small letters, caseless letters and digits, and other characters."""
    characters, starts = code_points(words)
    classes = np.bincount(characters)
    for point in np.flatnonzero(classes).tolist():
        match = _CLASSES.match(chr(point))
        classes[point] = ord(match.lastgroup) if match and match.lastgroup else point
    hashes = np.empty(len(words), np.uint64)
    _shapes(classes[characters], starts, hashes)
    return hashes


@in_place
def _extended(hashed: np.uint64, value: np.uint64) -> np.uint64:
    hashed = (hashed ^ value) * _PRIME
    return hashed ^ (hashed >> _SHIFT)


@in_place
def _affixes(characters: Ints, starts: Ints, lengths: Ints, hashes: Hashes) -> None:
    for word in range(len(hashes)):
        for column, length in enumerate(lengths):
            start, end = starts[word], starts[word + 1]
            if abs(length) <= end - start:
                hashed = _BASIS
                first = end + length if length < 0 else start
                for place in range(first, start + length if length > 0 else end):
                    hashed = _extended(hashed, np.uint64(characters[place]))
                hashes[word, column] = hashed


@in_place
def _shapes(classes: Ints, starts: Ints, hashes: Hashes) -> None:
    for word in range(len(hashes)):
        hashed, last, runs, capitals = _BASIS, -1, 0, 0
        for place in range(starts[word], starts[word + 1]):
            kind = classes[place]
            capitals += kind == _CAPITAL and capitals < 2
            if kind != last and kind != _MARK and runs < _LONGEST_SHAPE:
                hashed, last, runs = _extended(hashed, np.uint64(kind)), kind, runs + 1
        hashes[word] = _extended(hashed, np.uint64(capitals))
