"""CoNLL-U: read it, change one column and nothing else, or write it for raw text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from tagbridge.formats.textfile import TextFile
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.text.corpus import Corpus, intern
from tagbridge.text.segmented import Multiword, Segmented
from tagbridge.text.tagset import Column, TagSet

FIELDS = 10
TAG_FIELD: dict[Column, int] = {"upos": 3, "xpos": 4}
NO_SPACE = "SpaceAfter=No"

_RANGE = regex.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = regex.compile(r"[0-9]+\.[0-9]+")
_FIRST_ROW = regex.compile(r"(?:1|1-[0-9]+|0\.1)\t.*\t.*\t")


def looks_like_conllu(lines: Iterable[str]) -> bool:
    """Whether the first line that is neither blank nor a comment opens a sentence."""
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    return _FIRST_ROW.match(first) is not None


@dataclass(frozen=True, eq=False)
class Conllu:
    """Parsed lines. Word `w` has the tag `tags[w]` and stands on `lines[rows[w]]`."""

    lines: Sequence[str]
    rows: list[int]
    text: Segmented
    tags: list[str]
    column: Column

    def with_tags(self, tags: Sequence[str], notes: Sequence[str] | None = None) -> str:
        """The same lines with new tags, and one blank line after each sentence.

        A note, `Name=value`, goes into MISC in place of any older one of that name.
        """
        lines = list(self.lines)
        field = TAG_FIELD[self.column]
        for word, row in enumerate(self.rows):
            fields = lines[row].split("\t")
            fields[field] = tags[word]
            if notes is not None:
                fields[-1] = _with_note(fields[-1], notes[word])
            lines[row] = "\t".join(fields)
        blocks = "\n".join([line if line.strip() else "" for line in lines]).split("\n\n")
        return "".join([block.strip("\n") + "\n\n" for block in blocks if block.strip("\n")])


def _with_note(misc: str, note: str) -> str:
    name = note.partition("=")[0] + "="
    others = [item for item in misc.split("|") if item != "_" and not item.startswith(name)]
    return "|".join([note, *others])


def parse_conllu(file: TextFile, lines: Sequence[str], column: Column, skipped: int = 0) -> Conllu:
    """Parse whole sentences that follow the first `skipped` lines of `file`."""
    field = TAG_FIELD[column]
    rows: list[int] = []
    forms: list[str] = []
    tags: list[str] = []
    unspaced: list[int] = []
    multiwords: list[Multiword] = []
    offsets = [0]
    number = 0  # of the last word in this sentence
    covered = 0  # the last word of the latest multiword token

    def close_sentence(row: int) -> None:
        if covered > number:
            raise file.error(f"the sentence ends before word {covered}", skipped + row)
        if number:
            offsets.append(len(forms))

    for row, line in enumerate(lines):
        fields = line.split("\t")
        if len(fields) == FIELDS and fields[0] == str(number + 1) and fields[1].strip():
            if NO_SPACE in fields[-1]:
                unspaced.append(len(forms))
            rows.append(row)
            forms.append(fields[1])
            tags.append(fields[field])
            number += 1
        elif not line.strip():
            close_sentence(row)
            number = covered = 0
        elif line.startswith("#"):
            continue
        elif len(fields) != FIELDS:
            cause = f"found {len(fields)} tab-separated columns, expected {FIELDS}"
            raise file.error(cause, skipped + row + 1)
        elif (span := _RANGE.fullmatch(fields[0])) and (
            covered <= number == int(span[1]) - 1 < int(span[2]) - 1
        ):
            covered = int(span[2])
            multiwords.append(Multiword(len(forms), covered - number, fields[1]))
            if NO_SPACE in fields[-1]:
                unspaced.append(len(forms) + covered - number - 1)
        elif not _EMPTY_NODE.fullmatch(fields[0]):
            cause = f"found the ID {fields[0][:20]!r}, expected {number + 1}"
            raise file.error(cause if fields[1].strip() else "the word is empty", skipped + row + 1)
    close_sentence(len(lines))
    ids, vocabulary = intern(forms)
    if vocabulary == ["_"] and len(ids) > 1:
        raise file.error("has no words: every form is _, as when a treebank withholds its text")
    space_after = np.ones(len(ids), np.bool_)
    space_after[unspaced] = False
    corpus = Corpus(ids, np.array(offsets, np.int64), vocabulary)
    return Conllu(lines, rows, Segmented(corpus, space_after, multiwords), tags, column)


def whole_sentences(batches: Iterable[list[str]]) -> Iterator[tuple[int, list[str]]]:
    """Regroup batches so that each ends on a blank line; give the lines before it too."""
    done = 0
    held: list[str] = []
    for batch in batches:
        end = next((k + 1 for k in reversed(range(len(batch))) if not batch[k].strip()), 0)
        if end:
            yield done, held + batch[:end]
            done += len(held) + end
            held = []
        held += batch[end:]
    if held:
        yield done, held


def confidence_notes(confidences: Floats) -> list[str]:
    notes = np.array([f"Confidence={percent / 100:.2f}" for percent in range(101)], object)
    chosen: list[str] = notes[np.rint(confidences * 100).astype(np.int64)].tolist()
    return chosen


def sentence_texts(text: Segmented) -> list[str]:
    """Each sentence as its tokens spell it, which is what `# text` must say."""
    tokens = text.tokens
    forms = _table(tokens.vocabulary)
    pieces = np.stack([forms, forms + " "])[text.space_after_token.view(np.int8), tokens.ids]
    spelt = pieces.tolist()
    return [
        "".join(spelt[start:stop]).removesuffix(" ")
        for start, stop in pairwise(tokens.offsets.tolist())
    ]


def format_conllu(
    text: Segmented,
    tags: TagSet,
    labels: Ints,
    column: Column,
    comments: Sequence[str],
    notes: Sequence[str] | None = None,
) -> str:
    """Rows without trees. `comments` has the lines above each sentence; empty ones are left out."""
    corpus = text.corpus
    numbers = np.arange(corpus.word_count) - corpus.offsets[corpus.sentence_of]
    unspaced = ~text.space_after
    pattern = "\t_\t{}\t_\t_\t_\t_\t_\t" if column == "upos" else "\t_\t_\t{}\t_\t_\t_\t_\t"
    # Each row is four pieces from small tables, so no string is built per word.
    pieces = np.empty((corpus.word_count, 4), object)
    pieces[:, 0] = _table(f"{n + 1}\t" for n in range(corpus.lengths.max(initial=0)))[numbers]
    pieces[:, 1] = _table(corpus.vocabulary)[corpus.ids]
    pieces[:, 2] = _table(pattern.format(tag) for tag in (*tags, "_"))[labels]
    for start, length, form in text.multiwords:
        span = f"{numbers[start] + 1}-{numbers[start] + length}"
        misc = NO_SPACE if unspaced[start + length - 1] else "_"
        pieces[start, 0] = "\t".join([span, form, *"_" * 7, misc]) + "\n" + pieces[start, 0]
        unspaced[start : start + length] = False
    if notes is None:
        pieces[:, 3] = _table(["_\n", f"{NO_SPACE}\n"])[unspaced.view(np.int8)]
    else:
        pieces[:, 3] = _table(notes) + _table(["\n", f"|{NO_SPACE}\n"])[unspaced.view(np.int8)]
    filled = corpus.lengths > 0
    firsts, lasts = corpus.offsets[:-1][filled], corpus.offsets[1:][filled] - 1
    pieces[firsts, 0] = _table(comments)[filled] + pieces[firsts, 0]
    pieces[lasts, 3] += "\n"
    return "".join(pieces.ravel().tolist())


def _table(strings: Iterable[str]) -> np.ndarray[tuple[int], np.dtype[np.object_]]:
    return np.fromiter(strings, object)
