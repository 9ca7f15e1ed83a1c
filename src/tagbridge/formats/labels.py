"""Turn a user's own labels into tags, and account for those that are not understood."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import regex

from tagbridge.errors import warn
from tagbridge.formats.tables import is_workbook, typed_rows
from tagbridge.formats.textfile import TextFile, describe_lines
from tagbridge.runtime.arrays import Ints
from tagbridge.text.corpus import intern
from tagbridge.text.label_names import TAGS_BY_NAME, tags_named
from tagbridge.text.segmented import Segmented, Treebank
from tagbridge.text.tagset import MAX_TAGS, UNTAGGED, UPOS, TagSet, is_mostly_upos

NO_OPINION = ("", "_", "?", "-")

_BETWEEN_TAGS = regex.compile(r"[,;/|]|\bor\b")
_HEADS = ("tag", "tags", "upos", "xpos", "pos", "to", "ud")


@dataclass(frozen=True, eq=False)
class Labelled:
    """Words with their labels as typed, and the line of each.

    A file is `strict` if it was typed for tagbridge, so that an unknown label is a slip.
    """

    file: TextFile
    text: Segmented
    labels: list[str]
    lines: Ints
    strict: bool = True

    def describe(self) -> dict[str, str]:
        """The file's name, and the SHA-256 of its text, or else of its words and labels."""
        if self.strict and not is_workbook(self.file):
            return self.file.describe()
        return describe_lines(self.file.name, [*self.text.corpus.words(), *self.labels])

    def in_upos(self) -> Treebank:
        labels = Labels(UPOS)
        treebank = labels.treebank(self)
        labels.report()
        if not treebank.tags:
            raise self.file.error("none of its labels is understood as a tag")
        return treebank


class Labels:
    """No label ever becomes a new tag, unless the user's table maps it to itself."""

    def __init__(self, tags: TagSet) -> None:
        self._is_upos = is_mostly_upos(tags)
        self._tags = {*tags, *UPOS} if self._is_upos else {*tags}
        self._any_case = {tag.lower(): tag for tag in sorted(self._tags, reverse=True)}
        self._own: dict[str, frozenset[str]] = {}
        self._meanings: dict[str, tuple[frozenset[str], list[str]]] = {}
        self._unknown: Counter[str] = Counter()
        self._first: tuple[str, TextFile, int, bool] | None = None

    @classmethod
    def read(cls, files: Sequence[TextFile], tags: TagSet) -> Self:
        """Each row of the files has a label and its tags. With none, the label is passed over."""
        labels = cls(tags)
        rows = [(file, *row) for file in files for row in _table(file)]
        labels._tags |= {
            label for _, _, label, cells in rows if cells[:1] == [label] and label.isupper()
        }
        if len(labels._tags) > MAX_TAGS:
            raise files[-1].error(f"makes more than the limit of {MAX_TAGS} tags")
        own = {}
        for file, line, label, cells in rows:
            # Past the second column there may be more tags, or notes.
            first = labels.tags_of(cells[0], file, line) if cells else frozenset()
            own[_tidy(label)] = first.union({cell.upper() for cell in cells[1:]} & labels._tags)
        labels.report()
        labels._own = {label.lower(): found for label, found in own.items()} | own
        labels._meanings.clear()
        return labels

    def tags_of(
        self, cell: str, file: TextFile, line: int, strict: bool = True, uses: int = 1
    ) -> frozenset[str]:
        """The tags that a cell names. What is unknown is kept for the `report`."""
        tags, unknown = self._meaning(cell)
        for label in unknown:
            self._unknown[label] += uses
            if self._first is None or strict > self._first[3]:
                self._first = label, file, line, strict
        return tags

    def treebank(self, words: Labelled) -> Treebank:
        """A word whose label may mean several tags is left untagged."""
        ids, cells = intern(words.labels)
        _, firsts, counts = np.unique(ids, return_index=True, return_counts=True)
        found = [
            self.tags_of(cell, words.file, int(words.lines[first]), words.strict, uses)
            for cell, first, uses in zip(cells, firsts.tolist(), counts.tolist(), strict=True)
        ]
        tags = tuple(sorted({min(each) for each in found if len(each) == 1}))
        labels = [tags.index(min(each)) if len(each) == 1 else UNTAGGED for each in found]
        return Treebank(words.text, tags, np.array(labels, np.int32)[ids])

    def known(self, cell: str) -> frozenset[str]:
        return self._meaning(cell)[0]

    def report(self) -> None:
        """One message for all unknown labels: a stop if one was typed for tagbridge."""
        if self._first is None:
            return
        label, file, line, strict = self._first
        listed = ", ".join(
            f"{each[:40]} ({uses:,})" for each, uses in self._unknown.most_common(MAX_TAGS)
        )
        listed += ", ..." * (len(self._unknown) > MAX_TAGS)
        remedy = "map them to tags with --labels FILE"
        if not strict:
            warn(f"{file.name}: unknown labels are passed over: {listed}; {remedy}")
            return
        names = {
            name: min(tags)
            for name, tags in TAGS_BY_NAME.items()
            if self._is_upos and len(name) > 4
        }
        names |= self._any_case
        near = difflib.get_close_matches(label[:60].lower(), names, 1, 0.7)
        hint = f"; the nearest is {names[near[0]]}" if near else ""
        cause = f"{label[:60]!r} is not a tag{hint}. Labels that are not those of the source"
        raise file.error(f"{cause}: {listed}. Correct them, or {remedy}", line)

    def _meaning(self, cell: str) -> tuple[frozenset[str], list[str]]:
        """The tags in a cell, and its unknown labels."""
        if cell not in self._meanings:
            label = _tidy(cell)
            parts = [label] if self._single(label) is not None else _BETWEEN_TAGS.split(label)
            found, unknown = frozenset[str](), []
            for part in map(str.strip, parts):
                whole = self._single(part)
                each = [whole] if whole is not None else list(map(self._single, part.split()))
                if None in each:
                    unknown.append(part)
                else:
                    found = found.union(*filter(None, each))
            self._meanings[cell] = found, unknown
        return self._meanings[cell]

    def _single(self, label: str) -> frozenset[str] | None:
        if label in self._own:
            return self._own[label]
        if label in self._tags:
            return frozenset([label])
        if label.lower() in self._own:
            return self._own[label.lower()]
        if label.lower() in self._any_case:
            return frozenset([self._any_case[label.lower()]])
        if label in NO_OPINION:
            return frozenset()
        return tags_named(label) & self._tags or None


def describe_table(file: TextFile) -> dict[str, str]:
    return describe_lines(
        file.name, ["\t".join([label, *cells]) for _, label, cells in _table(file)]
    )


def _tidy(label: str) -> str:
    return unicodedata.normalize("NFC", " ".join(label.split()))


def _table(file: TextFile) -> list[tuple[int, str, list[str]]]:
    if isinstance(file.memory, Mapping):
        given = ([tags] if isinstance(tags, str) else [*tags] for tags in file.memory.values())
        return list(zip(range(1, len(file.memory) + 1), file.memory, given, strict=True))
    rows = [
        (line, [cell.strip() for cell in cells]) for line, cells in typed_rows(file, phrases=True)
    ]
    rows = [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("# ")]
    if rows and any(cell.lower() in _HEADS for cell in rows[0][1][1:2]):
        del rows[0]
    return [(line, cells[0], [c for c in cells[1:] if not c.isdigit()]) for line, cells in rows]
