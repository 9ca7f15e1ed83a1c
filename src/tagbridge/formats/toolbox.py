"""Toolbox's standard format, and the interlinear texts that are kept in it."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import regex

from tagbridge.formats.textfile import TextFile
from tagbridge.formats.tiers import Choice, Sentence, Word, by_word, stem_label

# The markers in common use, the more usual first.
_TEXTS = ("tx", "t", "txt", "text", "trs", "utterance")
_MORPHS = ("mb", "m", "mph", "mr")
_GLOSSES = ("ge", "g", "gl", "gn", "mgl")
_LABELS = ("ps", "p", "pos")
_RECORDS = ("ref", "utterance_id", "block")
_TRANSLATION = regex.compile(r"(?i)f|ft\w{0,3}|f[en]|t[fr]|eng|free|trans(lation)?")

_FIELD = regex.compile(r"\s*\\(\S+)[ \t]?(.*)", regex.DOTALL)
_CELL = regex.compile(r"\S+")
_MARK = regex.compile(r"\p{M}")
# Toolbox has lined its columns up by bytes, and by characters with and without their accents.
_WIDTHS: tuple[Callable[[str], int], ...] = (
    lambda text: len(text.encode()),
    len,
    lambda text: len(_MARK.sub("", text)),
)


class Field(NamedTuple):
    """`value` keeps its spacing. A line with no marker continues the field above it."""

    marker: str
    value: str
    line: int

    @property
    def text(self) -> str:
        return " ".join(self.value.split())


def toolbox_fields(file: TextFile) -> list[Field]:
    found: list[tuple[str, list[str], int]] = []
    for number, line in enumerate(file.lines, 1):
        if match := _FIELD.match(line):
            found.append((match[1], [match[2]], number))
        elif found and line.strip():
            found[-1][1].append(line)
    return [Field(marker, " ".join(lines), number) for marker, lines, number in found]


def is_lexicon(fields: list[Field]) -> bool:
    """A lexicon may have examples, and a text may have a line of lexemes, but neither first."""
    return next((field.marker for field in fields if field.marker in ("lx", "tx", "t")), "") == "lx"


class ToolboxText:
    unit = "marker"

    def __init__(self, file: TextFile) -> None:
        self._fields = toolbox_fields(file)
        if is_lexicon(self._fields):
            raise file.error("is a Toolbox lexicon, not a text; give it as --dictionary")
        used = Counter(field.marker for field in self._fields if field.value.strip())
        self.names = [marker for marker in used if not marker.startswith("_")]
        self.texts = [marker for marker in _TEXTS if marker in used][:1]
        self.translations = list(filter(_TRANSLATION.fullmatch, self.names))

    def named(self, name: str) -> str | None:
        return None

    def _first(self, markers: tuple[str, ...]) -> str:
        return next((marker for marker in markers if marker in self.names), "")

    def sentences(self, choice: Choice) -> list[Sentence]:
        pos, morphs = choice.pos or self._first(_LABELS), self._first(_MORPHS)
        is_split = bool(pos or morphs or self._first(_GLOSSES))
        is_split &= choice.text not in self.translations
        sentences = []
        for id, fields in self._units(choice):
            lines = [place for place, field in enumerate(fields) if field.marker == choice.text]
            if not lines:
                continue
            text, translation = (
                " ".join(field.text for field in fields if field.marker == name).strip()
                for name in choice[:2]
            )
            sentence = Sentence(fields[lines[0]].line, text, [], translation, id)
            for start, stop in pairwise([*lines, len(fields)] if is_split else []):
                bundle = {field.marker: field for field in reversed(fields[start:stop])}
                sentence.words += _words(fields[start], bundle.get(morphs), bundle.get(pos))
            sentences.append(sentence)
        return sentences

    def _units(self, choice: Choice) -> Iterator[tuple[str, list[Field]]]:
        """A reference opens a sentence. So does more text, below a text and its translation."""
        free = {choice.text, choice.translation, *self.translations}
        text = choice.text if choice.text not in self.translations else choice.translation
        free.discard(text)
        is_closed_by_translation = self._first(_RECORDS) or free.intersection(self.names)
        id, unit, seen = "", list[Field](), set[str]()
        is_complete = False
        for field in self._fields:
            is_record = field.marker in (*_RECORDS, "id")
            if is_record or (field.marker == text and is_complete):
                yield id, unit
                id, unit, seen, is_complete = field.text if is_record else id, [], set(), False
            unit.append(field)
            seen.add(field.marker)
            is_last = field.marker in free or not is_closed_by_translation
            is_complete |= text in seen and is_last
        yield id, unit


def _words(text: Field, morphs: Field | None, labels: Field | None) -> list[Word]:
    forms = text.value.split()
    if labels is None:
        found = [""] * len(forms)
    elif morphs is text:  # each morph is read as a word
        found = (
            labels.value.split() if len(labels.value.split()) == len(forms) else [""] * len(forms)
        )
    else:
        found = _labels(text.value, morphs.value if morphs else "", labels.value)
    line = (labels or text).line
    # Toolbox writes asterisks where it found nothing.
    return [Word(form, label.strip("*"), line) for form, label in zip(forms, found, strict=True)]


def _labels(text: str, morphs: str, labels: str) -> list[str]:
    """The label of each word: by columns where they line up, and else by counting."""
    words = text.split()
    columns = max((_columns(text, morphs, labels, width) for width in _WIDTHS), key=len)
    cells, forms = labels.split(), morphs.split()
    forms = forms if len(forms) == len(cells) else cells
    counted = [stem_label(forms[word], cells[word]) for word in by_word(forms)]
    spelt = [place for place, word in enumerate(words) if any(map(str.isalnum, word))]
    is_padded = "  " in text.strip()
    if len(columns) < len(spelt) or not (is_padded or "  " in labels.strip()):
        columns = columns if is_padded else {}
        for places in (spelt, range(len(words))):
            if len(places) == len(counted):
                columns = dict(zip(places, counted, strict=True))
    return [columns.get(word, "") for word in range(len(words))]


def _columns(text: str, morphs: str, labels: str, width: Callable[[str], int]) -> dict[int, str]:
    """The labels of those words under whose first letter a label starts."""
    words, forms, cells = (_cells(line, width) for line in (text, morphs, labels))
    if not cells.keys() <= {*words, *(forms or cells)}:  # the lines have drifted apart
        return {}
    found: dict[int, tuple[list[str], list[str]]] = {}
    word = -1
    for start in sorted(words.keys() | cells.keys()):
        word += start in words
        if start in cells and (start in words or word in found):
            found.setdefault(word, ([], []))[0].append(forms.get(start, ""))
            found[word][1].append(cells[start])
    return {word: stem_label(*both) for word, both in found.items()}


def _cells(line: str, width: Callable[[str], int]) -> dict[int, str]:
    cells, column, done = {}, 0, 0
    for match in _CELL.finditer(line):
        column += width(line[done : match.start()])
        cells[column], done = match[0], match.start()
    return cells
