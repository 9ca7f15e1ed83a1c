"""CoNLL-U: read it, change one column and nothing else, or write it for raw text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product
from operator import add

import numpy as np
import regex

from tagbridge.errors import warn_at
from tagbridge.formats.textfile import TextFile
from tagbridge.runtime.arrays import Floats, Ints, offsets_of
from tagbridge.text.corpus import Corpus, intern
from tagbridge.text.runs import spell, spell_in_utf8
from tagbridge.text.segmented import Multiword, Segmented
from tagbridge.text.tagset import Column, TagSet

FIELDS = 10
TAG_FIELD: dict[Column, int] = {"upos": 3, "xpos": 4}
NO_SPACE = "SpaceAfter=No"
# In fewer words than this, `_` may well be the commonest.
FEWEST_WITHHELD = 20

Marks = tuple[Sequence[str], Ints]
"""A few items for MISC, such as `Name=value` or nothing, and the one that each word has."""

_NOTES = [f"Confidence={percent / 100:.2f}" for percent in range(101)]
_RANGE = regex.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = regex.compile(r"[0-9]+\.[0-9]+")
_ID_OR_TRANSLATION = regex.compile(
    r"#\s*+(?:(sent_id)|translation|text_[a-z]{2,3}|text\[[a-z]{2,3}\])\s*+="
)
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

    def ids_and_translations(self) -> tuple[list[str] | None, list[str] | None]:
        """Each sentence's `sent_id`, and its first translation; none if no sentence has one."""
        ids, translations = [], []
        for word in self.text.corpus.offsets[:-1].tolist():
            found = {"id": "", "text": ""}
            row = self.rows[word] - 1
            while row >= 0 and self.lines[row].strip():
                if comment := _ID_OR_TRANSLATION.match(self.lines[row]):
                    found["id" if comment[1] else "text"] = self.lines[row][comment.end() :].strip()
                row -= 1
            ids.append(found["id"])
            translations.append(found["text"])
        return ids if any(ids) else None, translations if any(translations) else None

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
    lone_ranges: list[int] = []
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
        elif span and int(span[1]) == int(span[2]) == number + 1:
            lone_ranges.append(skipped + row + 1)
        elif not _EMPTY_NODE.fullmatch(fields[0]):
            cause = f"found the ID {fields[0][:20]!r}, expected {number + 1}"
            raise file.error(cause if fields[1].strip() else "the word is empty", skipped + row + 1)
    close_sentence(len(lines))
    ids, vocabulary = intern(forms)
    withheld = forms.count("_")
    if withheld > 1 and (withheld == len(forms) or 2 * withheld > len(forms) >= FEWEST_WITHHELD):
        share = (
            "every form is"
            if withheld == len(forms)
            else f"{withheld / len(forms):.0%} of its forms are"
        )
        cause = f"has no words to go by: {share} _, as when a treebank withholds its text"
        raise file.error(cause, skipped + rows[forms.index("_")] + 1)
    warn_at(file.name, "ranges of one word, which are skipped", lone_ranges)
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
    return list(map(_NOTES.__getitem__, _percents(confidences).tolist()))


def _percents(confidences: Floats) -> Ints:
    return np.rint(confidences * 100).astype(np.int64)


def sentence_texts(text: Segmented) -> list[str]:
    """Each sentence as its tokens spell it, which is what `# text` must say."""
    tokens = text.tokens
    spaced = text.space_after_token.copy()
    spaced[tokens.offsets[1:][tokens.lengths > 0] - 1] = False
    known = len(tokens.vocabulary)
    chosen = np.stack([tokens.ids, known + spaced], axis=1, dtype=np.int32)
    lines = np.insert(chosen.ravel(), 2 * tokens.offsets[1:], known + 2)
    return spell([*tokens.vocabulary, "", " ", "\n"], lines).split("\n")[:-1]


def format_conllu(
    text: Segmented,
    tags: TagSet,
    labels: Ints,
    column: Column,
    comments: Sequence[str],
    confidences: Floats | None = None,
    marks: Marks | None = None,
) -> memoryview:
    """UTF-8 rows with no trees. `comments` stand above the sentences; empty ones are left out."""
    corpus = text.corpus
    numbers = np.arange(corpus.word_count) - np.repeat(corpus.offsets[:-1], corpus.lengths)
    unspaced = ~text.space_after
    pattern = "\t_\t{}\t_\t_\t_\t_\t_\t" if column == "upos" else "\t_\t_\t{}\t_\t_\t_\t_\t"
    filled = np.flatnonzero(corpus.lengths)
    # What stands above a word's row goes with its number.
    firsts = corpus.offsets[filled].tolist()
    heads = dict(zip(firsts, map(comments.__getitem__, filled.tolist()), strict=True))
    for start, length, form in text.multiwords:
        span = f"{numbers[start] + 1}-{numbers[start] + length}"
        misc = NO_SPACE if unspaced[start + length - 1] else "_"
        heads[start] = heads.get(start, "") + "\t".join([span, form, *"_" * 7, misc]) + "\n"
        unspaced[start : start + length] = False
    openings = [f"{n + 1}\t" for n in range(corpus.lengths.max(initial=0))]
    headed, plain = list(heads), len(openings)
    openings += map(add, heads.values(), map(openings.__getitem__, numbers[headed].tolist()))
    numbers[headed] = np.arange(plain, len(openings))
    choices: list[Marks] = [] if confidences is None else [(_NOTES, _percents(confidences))]
    choices += [*filter(None, [marks]), (("", NO_SPACE), unspaced.astype(np.int64))]
    combined = product(*(items for items, _ in choices))
    miscs = ["|".join(filter(None, items)) or "_" for items in combined]
    ending = np.zeros(corpus.word_count, np.int64)
    for items, chosen_items in choices:
        ending = ending * len(items) + chosen_items
    ending *= 2
    ending[corpus.offsets[filled + 1] - 1] += 1
    # Each row is four pieces from small tables, so no string is built per word.
    tables = (
        openings,
        corpus.vocabulary,
        [pattern.format(tag) for tag in ("_", *tags)],
        [misc + end for misc in miscs for end in ("\n", "\n\n")],
    )
    chosen = np.stack([numbers, corpus.ids, labels + 1, ending], axis=1, dtype=np.int32)
    chosen += offsets_of(list(map(len, tables)))[:-1].astype(np.int32)
    return spell_in_utf8(list(chain.from_iterable(tables)), chosen)
