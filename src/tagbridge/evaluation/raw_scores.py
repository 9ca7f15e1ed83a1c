"""Scores from raw text, as the CoNLL 2018 shared task defines them (Zeman et al. 2018)."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagbridge.text.segmented import Segmented, Treebank
from tagbridge.text.tokenize.plain import ZERO_WIDTH_SPACE
from tagbridge.text.tokenize.tokenizer import SEPARATORS

Span = tuple[int, int]

_SEPARATORS = str.maketrans("", "", SEPARATORS + ZERO_WIDTH_SPACE)


class Match(NamedTuple):
    """Percentages."""

    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, right: int, given: int, wanted: int) -> "Match":
        return cls(
            100 * right / max(given, 1), 100 * right / wanted, 200 * right / (given + wanted)
        )


class _Spans:
    """Where each unit stands among the characters that are not spaces."""

    def __init__(self, text: Segmented, characters: str) -> None:
        self.tokens: list[Span] = []
        end = 0
        for token in map(unspaced, text.tokens.words()):
            start = characters.index(token, end)
            end = start + len(token)
            self.tokens.append((start, end))
        token_of = np.repeat(np.arange(len(self.tokens)), np.diff(text.token_starts))
        self.words = [self.tokens[token] for token in token_of.tolist()]
        self.multiwords = [self.words[each.start] for each in text.multiwords]
        edges = pairwise(np.unique(text.corpus.offsets).tolist())
        self.sentences = [(self.words[first][0], self.words[stop - 1][1]) for first, stop in edges]

    def words_by_place(self, regions: list[Span]) -> dict[Span, list[int]]:
        """A word's place is the region that holds it, or else its own span."""
        starts = [start for start, _ in regions]
        places: dict[Span, list[int]] = {}
        for word, span in enumerate(self.words):
            region = bisect_right(starts, span[0]) - 1
            is_inside = region >= 0 and span[1] <= regions[region][1]
            places.setdefault(regions[region] if is_inside else span, []).append(word)
        return places


def unspaced(text: str) -> str:
    """Without anything that only parts words."""
    return "".join(text.translate(_SEPARATORS).split())


def aligned_words(gold: Treebank, system: Treebank) -> list[tuple[int, int]]:
    """The words that two analyses of one text share, as positions in each."""
    wanted, given = _spans(gold, system)
    regions = _merged([*wanted.multiwords, *given.multiwords])
    theirs, is_region = given.words_by_place(regions), set(regions)
    gold_words, system_words = gold.corpus.words(), system.corpus.words()
    pairs: list[tuple[int, int]] = []
    for place, ours in wanted.words_by_place(regions).items():
        others = theirs.get(place, [])
        if place in is_region:  # the words of a multiword token have no characters of their own
            common = _common([gold_words[w] for w in ours], [system_words[w] for w in others])
            pairs += [(ours[g], others[s]) for g, s in common]
        else:
            pairs += zip(ours, others, strict=False)
    return pairs


def _spans(gold: Treebank, system: Treebank) -> tuple[_Spans, _Spans]:
    characters = unspaced("".join(gold.text.tokens.words()))
    return _Spans(gold.text, characters), _Spans(system.text, characters)


def raw_scores(gold: Treebank, system: Treebank) -> dict[str, Match]:
    """How the `sentences`, `tokens`, `words` and `tags` of two analyses of one text agree."""
    (wanted, given), pairs = _spans(gold, system), aligned_words(gold, system)
    sizes = system.corpus.word_count, gold.corpus.word_count
    gold_tags, system_tags = (np.array([*each.tags, "_"])[each.labels] for each in (gold, system))
    right = sum(bool(gold_tags[g] == system_tags[s]) for g, s in pairs)
    return {
        "sentences": _same_spans(given.sentences, wanted.sentences),
        "tokens": _same_spans(given.tokens, wanted.tokens),
        "words": Match.of(len(pairs), *sizes),
        "tags": Match.of(right, *sizes),
    }


def _same_spans(given: list[Span], wanted: list[Span]) -> Match:
    return Match.of(len(set(given) & set(wanted)), len(given), len(wanted))


def _merged(spans: list[Span]) -> list[Span]:
    regions: list[Span] = []
    for start, end in sorted(spans):
        if regions and start < regions[-1][1]:
            regions[-1] = regions[-1][0], max(end, regions[-1][1])
        else:
            regions.append((start, end))
    return regions


def _common(first: Sequence[str], second: Sequence[str]) -> list[tuple[int, int]]:
    """The places of a longest common subsequence, in any letter case."""
    best: list[list[tuple[int, int]]] = [[] for _ in range(len(second) + 1)]
    for i in reversed(range(len(first))):
        below = list(best)
        for j in reversed(range(len(second))):
            if first[i].lower() == second[j].lower():
                best[j] = [(i, j), *below[j + 1]]
            else:
                best[j] = max(below[j], best[j + 1], key=len)
    return best[0]
