"""Checks on each part of a saved `Prepared`, which is checked after the parts that it holds."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import numpy as np

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.formats.checks import checked, offsets, require, tag_set
from tagbridge.formats.documents import Document
from tagbridge.projection.task import Source
from tagbridge.text.corpus import Corpus
from tagbridge.text.segmented import Segmented, Treebank
from tagbridge.text.tagset import UNTAGGED

# A probability, with room for rounding.
_CERTAIN = 1.01

_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def check_part(part: Any) -> None:
    names = [each.name for each in fields(part)] if is_dataclass(part) else part._fields
    hints = _hints(type(part))
    for name in names:
        require(_fits(getattr(part, name), hints[name]), f"{name} is of the wrong type")
    match part:
        case Corpus():
            _check_corpus(part)
        case Segmented():
            _check_segmented(part)
        case Treebank():
            last = len(tag_set([*part.tags])) - 1
            checked("labels", part.labels, np.integer, [part.corpus.word_count], UNTAGGED, last)
        case Bitext():
            require(len(part.source) == len(part.target), "the sides differ in length")
        case Links():
            _check_links(part)
        case Source():
            _check_source(part)
        case Document():
            columns = part.numbers, part.verses, part.translations, part.ids
            sizes = {len(each) for each in (*columns, part.words and part.words.corpus) if each}
            require(sizes <= {len(part.lines)}, "a document's columns differ in length")


def check_whole(prepared: Any) -> None:
    check_part(prepared)
    for documents, text in (prepared.documents, prepared.target), (prepared.texts, prepared.text):
        lines = sum(len(document.lines) for document in documents)
        require(lines == (len(text.corpus) if text else 0), "the words are not the documents'")
    last = prepared.target.corpus.word_count - 1
    for source in prepared.sources:
        checked("target_positions", source.target_positions, np.integer, [None], 0, last)
    seed = prepared.options["seed"]
    require(isinstance(seed, int) and seed >= 0, "the seed is out of range")
    require(prepared.threads is None, "threads is out of range")


def _fits(value: object, hint: Any) -> bool:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin is list and isinstance(value, list):
        # Long lists are of one type.
        return all(_fits(each, parts[0]) for each in {type(v): v for v in value}.values())
    kind = dict if is_typeddict(hint) else origin or hint
    if getattr(kind, "_is_protocol", False):
        return hasattr(value, "state")
    return (
        kind is Any
        or not isinstance(kind, type)
        or isinstance(value, (int, float) if kind is float else kind)
    )


def _check_corpus(corpus: Corpus) -> None:
    checked("ids", corpus.ids, np.signedinteger, [None], 0, len(corpus.vocabulary) - 1)
    starts = checked("offsets", corpus.offsets, np.signedinteger, [None])
    offsets("offsets", starts, len(corpus.ids))


def _check_segmented(text: Segmented) -> None:
    checked("space_after", text.space_after, np.bool_, [text.corpus.word_count])
    end = 0
    for start, length, _ in text.multiwords:
        require(start >= end and length > 0, "multiword tokens overlap")
        end = start + length
    require(end <= text.corpus.word_count, "a multiword token is out of range")


def _check_links(links: Links) -> None:
    source, target, count = links.bitext.source, links.bitext.target, len(links.source)
    checked("source", links.source, np.signedinteger, [count], 0, source.word_count - 1)
    checked("target", links.target, np.signedinteger, [count], 0, target.word_count - 1)
    checked("forward", links.forward, np.float32, [count], 0, _CERTAIN)
    checked("reverse", links.reverse, np.float32, [count], 0, _CERTAIN)
    require((links.source[1:] >= links.source[:-1]).all(), "the links are out of order")
    within = source.sentence_of[links.source] == target.sentence_of[links.target]
    require(within.all(), "a link leaves its sentence pair")


def _check_source(source: Source) -> None:
    words, tags = source.bitext.source.word_count, len(tag_set([*source.tags]))
    positions = source.bitext.target.word_count
    checked("target_positions", source.target_positions, np.signedinteger, [positions])
    checked("marginals", source.marginals, np.floating, [words, tags], 0, _CERTAIN)
    checked("best_path", source.best_path, np.integer, [words], UNTAGGED, tags - 1)
    require(len(source.sentences) == len(source.bitext), "the sentences are not the pairs'")
