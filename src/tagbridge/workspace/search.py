"""A concordance: find words, affixes, tags and sequences of them."""

import fnmatch
import glob
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
import regex

from tagbridge.errors import UsageError
from tagbridge.formats.output import check_output
from tagbridge.formats.sheets import Sheet
from tagbridge.memory import PathLike
from tagbridge.pipeline.arguments import check_choice
from tagbridge.runtime.arrays import Flags, Ints
from tagbridge.text.normalize import fold
from tagbridge.workspace.tagging import Tagging
from tagbridge.workspace.tags import TagKey

Order = Literal["text", "word", "before", "after", "doubt"]

MOST_TERMS = 12
MOST_SHEET_ROWS = 100_000

_COLUMNS = {"reference": 14, "before": 45, "hit": 18, "after": 45, "tags": 16, "given by": 14}
_COLUMNS |= {"translation": 60}
_ACCENTS = regex.compile(r"(?V1)[\p{Mn}&&\p{Diacritic}]")


class Hit(NamedTuple):
    """`word` is what was found, as it was written. It has a tag and a giver for each term."""

    reference: str
    before: str
    word: str
    after: str
    tags: list[str]
    givers: list[str]
    translation: str


@dataclass(frozen=True, eq=False)
class Concordance:
    """Each hit is a word for each of `terms`, from one of `positions` on."""

    tagging: Tagging
    terms: list[str]
    positions: Ints

    def __len__(self) -> int:
        return len(self.positions)

    def __iter__(self) -> Iterator[Hit]:
        return map(self.hit, self.positions.tolist())

    def hit(self, position: int) -> Hit:
        tagging, texts = self.tagging, self.tagging.texts
        sentence, span = texts.located(position)[0], range(position, position + len(self.terms))
        return Hit(
            texts.reference(sentence),
            *texts.marked(position, len(span)),
            list(map(tagging.tag, span)),
            list(map(tagging.giver, span)),
            "".join(piece.text for piece in texts.translation(sentence)),
        )

    def save(self, path: PathLike) -> None:
        """Write a sheet: .xlsx, .csv, or else TSV."""
        check_output(path, [], kind="sheet")
        if len(self) > MOST_SHEET_ROWS:
            raise UsageError(f"a sheet holds {MOST_SHEET_ROWS:,} hits; search for less")
        rows = [[*h[:4], " ".join(h.tags), " ".join(h.givers), h.translation] for h in self]
        Sheet(list(_COLUMNS), list(_COLUMNS.values()), rows).save(path)


def search(
    tagging: Tagging,
    key: TagKey,
    query: str,
    own: bool = False,
    accents: bool = True,
    order: Order = "text",
) -> Concordance:
    check_choice("order", order, get_args(Order))
    terms, corpus = query.split(), tagging.texts.corpus.folded
    if not 0 < len(terms) <= MOST_TERMS:
        raise UsageError(f"search for 1 to {MOST_TERMS} words, affixes or tags")
    spellings = _spellings(corpus.vocabulary, accents)
    first_own = tagging.texts.prepared.target.corpus.word_count
    hits = np.arange(first_own if own else 0, corpus.word_count - len(terms) + 1)
    for step, term in enumerate(terms):
        forms, tags = _parsed(term, key)
        if tags:
            hits = hits[np.isin(tagging.tags, tags)[tagging.labels[hits + step]]]
        if forms:
            hits = hits[_matching(spellings, _spellings(forms, accents))[corpus.ids[hits + step]]]
    hits = hits[corpus.sentence_of[hits] == corpus.sentence_of[hits + len(terms) - 1]]
    hits = np.concatenate([hits[hits >= first_own], hits[hits < first_own]])
    keys = _sort_keys(tagging, hits, len(terms), order)
    return Concordance(tagging, terms, hits[np.argsort(keys, kind="stable")])


def _parsed(term: str, key: TagKey) -> tuple[list[str], list[str]]:
    """The patterns and the tags of `na|wa`, `ku-`, `NOUN` or `na/ADP`. None means any."""
    if all(each in key.tags and each != each.lower() for each in term.split("|")):
        return [], term.split("|")
    forms, slash, tags = term.rpartition("/")
    if not (slash and tags[:1].isalpha()):
        forms, tags = term, ""
    patterns = []
    for form in filter(None, map(fold, forms.split("|"))):
        is_affix = bool(form.strip("-"))
        patterns.append(re.sub(r"^-|-$", "*", form) if is_affix else form)
    if not (patterns or tags):
        patterns = [term]
    return patterns, [key.tag(name.replace("_", " ")) for name in tags.split("|") if name]


def _spellings(words: Sequence[str], accents: bool) -> list[str]:
    """A query parts its terms with spaces, so `_` stands for the space within a word."""
    joined = "\n".join(words).replace(" ", "_")
    return (joined if accents else _ACCENTS.sub("", unicodedata.normalize("NFD", joined))).split(
        "\n"
    )


def _matching(words: list[str], patterns: list[str]) -> Flags:
    starred = ("*".join(map(glob.escape, each.split("*"))) for each in patterns)
    matches = re.compile("|".join(map(fnmatch.translate, starred))).match
    return np.fromiter(map(bool, map(matches, words)), np.bool_, len(words))


def _sort_keys(tagging: Tagging, hits: Ints, length: int, order: Order) -> Ints:
    corpus = tagging.texts.corpus.folded
    if order == "text":
        return np.arange(len(hits))
    if order == "doubt":
        least = np.min([tagging.confidences[hits + step] for step in range(length)], axis=0)
        return np.unique(least, return_inverse=True)[1]
    places = hits + {"word": 0, "before": -1, "after": length}[order]
    inside = places.clip(0, corpus.word_count - 1)
    types, which = np.unique(corpus.ids[inside], return_inverse=True)
    words = [corpus.vocabulary[each] for each in types.tolist()]
    ranks = np.argsort(sorted(range(len(words)), key=_spellings(words, False).__getitem__))
    is_there = (places == inside) & (corpus.sentence_of[inside] == corpus.sentence_of[hits])
    return np.where(is_there, ranks[which], -1)
