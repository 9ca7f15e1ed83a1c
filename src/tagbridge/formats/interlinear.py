"""Interlinear texts from FLEx, ELAN and Toolbox: as text, as pairs, as tagged words, and back."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from typing import Self

import numpy as np
import regex

from tagbridge.errors import UsageError
from tagbridge.formats.conllu import sentence_texts
from tagbridge.formats.detect import format_of, wrong_format
from tagbridge.formats.documents import Document
from tagbridge.formats.elantext import ElanText
from tagbridge.formats.flextext import FlexText
from tagbridge.formats.labels import Labelled
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.tiers import Choice, Sentence, Tiers, Word, find, unclear
from tagbridge.formats.toolbox import ToolboxText
from tagbridge.text.corpus import Corpus
from tagbridge.text.segmented import Segmented, Treebank
from tagbridge.text.tagset import Column

Sides = str | Sequence[str] | None

# A mark that stands between letters in so many different words is a letter.
FEWEST_WORDS = 3

_READERS: dict[str, Callable[[TextFile], Tiers]] = {
    "flextext": FlexText,
    "eaf": ElanText,
    "toolbox": ToolboxText,
}
_PUNCTUATION = r'[\p{Terminal_Punctuation}\p{Ps}\p{Pe}"“”«»…¿¡]'
_AT_EDGES = regex.compile(rf"({_PUNCTUATION}*+)(.*?)((?<!{_PUNCTUATION}){_PUNCTUATION}*+)")
_INSIDE = regex.compile(rf"(?<=[\p{{L}}\p{{M}}]){_PUNCTUATION}(?=\p{{L}})")
_ONLY_PUNCTUATION = regex.compile(r"\p{P}+")
_MARKS = regex.compile(r"(.)\1*")
_OPENS, _CLOSES = regex.compile(r"[\p{Ps}“«¿¡]"), regex.compile(r"[\p{Term}\p{Pe}”»…]")


def read_tiers(file: TextFile) -> Tiers:
    format = format_of(file)
    if format not in _READERS:
        raise wrong_format(file, format, "an interlinear text")
    tiers = _READERS[format](file)
    if not tiers.names:
        raise file.error("has no words")
    return tiers


def choose_pair(file: TextFile, tiers: Tiers, sides: str | None) -> Choice:
    """`sides` is the translation and then the text, or just one of them."""
    names, pos = _names(sides or "")
    texts, translations = tiers.texts, tiers.translations
    example = [(translations or ["TRANSLATION"])[0], (texts or ["TEXT"])[0]]
    if len(names) > 2:
        raise UsageError(f"--sides takes a translation and a text; found {sides!r}")
    found = []
    for name, likely in zip(names, (translations, texts), strict=False):
        if (tier := find(tiers, name, likely)) is None:
            raise unclear(file, tiers, f"has no one {tiers.unit} named {name!r}", example)
        found.append(tier)
    if len(found) == 2:
        translations, texts = found[:1], found[1:]
    elif found and (found[0] in texts or not texts):
        texts = found
    elif found:
        translations = found
    for role, likely in (("text", texts), ("translation", translations)):
        if len(likely) != 1:
            raise unclear(file, tiers, f"it is unclear which is the {role}", example)
    return Choice(texts[0], translations[0], pos)


def _choose_text(file: TextFile, tiers: Tiers, sides: Sides) -> Choice:
    """One name is the text's. A pair may be meant for another file, and counts only if it fits."""
    texts, translations, pos = tiers.texts, tiers.translations, ""
    example = [(texts or ["TEXT"])[0]]
    given = list(map(_names, [sides] if isinstance(sides, str) else sides or ()))
    missing = [names[0] for names, _ in given if len(names) == 1]
    for names, own in sorted(given, key=lambda each: -len(each[0])):
        pos = own or pos
        if names and (text := find(tiers, names[-1], tiers.texts)):
            texts, missing = [text], []
            if len(names) > 1 and (translation := find(tiers, names[0], tiers.translations)):
                translations = [translation]
    if pos and pos not in tiers.names and not tiers.named(pos):
        missing = [pos]
    if missing:
        raise unclear(file, tiers, f"has no one {tiers.unit} named {missing[0]!r}", example)
    if len(texts) != 1:
        raise unclear(file, tiers, "it is unclear which is the text", example)
    return Choice(texts[0], next((each for each in translations if each != texts[0]), ""), pos)


def _names(sides: str) -> tuple[list[str], str]:
    """The names, apart from the one given as `pos=NAME`."""
    names = [name.strip() for name in sides.split(",") if name.strip()]
    pos = [name.removeprefix("pos=").lstrip("\\") for name in names if name.startswith("pos=")]
    return [name for name in names if not name.startswith("pos=")], "".join(pos[-1:])


@dataclass(frozen=True, eq=False)
class Interlinear:
    file: TextFile
    tiers: Tiers
    choice: Choice

    @classmethod
    def read(cls, file: TextFile, sides: Sides = None) -> Self:
        tiers = read_tiers(file)
        return cls(file, tiers, _choose_text(file, tiers, sides))

    @cached_property
    def sentences(self) -> list[Sentence]:
        sentences = self.tiers.sentences(self.choice)
        _part_punctuation(sentences)
        return sentences

    @cached_property
    def words(self) -> Segmented:
        corpus = Corpus.from_sentences([w.form for w in each.words] for each in self.sentences)
        spaces = [space for sentence in self.sentences for space in _spaces(sentence)]
        return Segmented(corpus, np.array(spaces, np.bool_), [])

    def document(self) -> Document:
        sentences = self.sentences
        written = zip(sentence_texts(self.words), sentences, strict=True)
        translations, ids = [s.translation for s in sentences], [s.id for s in sentences]
        return Document(
            self.file.name,
            [text or sentence.text for text, sentence in written],
            [sentence.line for sentence in sentences],
            words=self.words,
            tagged=self._treebank if self._has_labels else None,
            translations=translations if any(translations) else None,
            ids=ids if any(ids) else None,
        )

    def translation(self) -> Document:
        lines = [sentence.translation for sentence in self.sentences]
        return Document(self.file.name, lines, [sentence.line for sentence in self.sentences])

    @property
    def _has_labels(self) -> bool:
        return any(word.label for sentence in self.sentences for word in sentence.words)

    def labelled(self) -> Labelled:
        if not self._has_labels:
            problem = "has no parts of speech that a person has given"
            raise unclear(self.file, self.tiers, problem, [self.choice.text, "pos=NAME"])
        words = [word for sentence in self.sentences for word in sentence.words]
        labels = [w.label or "punct" * bool(_ONLY_PUNCTUATION.fullmatch(w.form)) for w in words]
        return Labelled(self.file, self.words, labels, np.array([w.line for w in words]), False)

    def _treebank(self, _: Column) -> Treebank:
        return self.labelled().in_upos()


def read_document(file: TextFile, sides: Sides = None) -> Document:
    return Interlinear.read(file, sides).document()


def tagged_copy(file: TextFile, sides: Sides, text: Segmented, tags: Sequence[str]) -> str:
    """The file's XML with the tags in it. `text` has a sentence for each line of its document."""
    read = Interlinear.read(file, sides)
    if not isinstance(read.tiers, FlexText | ElanText):
        raise file.error("tags are written back only into an ELAN file or a FLEx text")
    tagged, rest = [], iter(tags)
    for sentence, forms in zip(read.sentences, text.corpus.sentences(), strict=True):
        words = sentence.words or [Word(form, "", sentence.line) for form in forms]
        own = zip(words, islice(rest, len(forms)), strict=True)
        tagged.append((sentence, [word._replace(label=tag) for word, tag in own]))
    read.tiers.add_tags(read.choice, tagged)
    return read.tiers.tree.written()


def _part_punctuation(sentences: list[Sentence]) -> None:
    """Where a file splits at spaces alone, the punctuation at a word's edges is no part of it."""
    forms = Counter(word.form for sentence in sentences for word in sentence.words)
    edges = {form: found.groups() for form in forms if (found := _AT_EDGES.fullmatch(form))}
    alone = sum(forms[form] for form, (_, core, _) in edges.items() if not core)
    if alone >= sum(forms[form] for form, (_, core, after) in edges.items() if core and after):
        return
    inside = Counter(mark for form in forms for mark in {*_INSIDE.findall(form)})
    letters = "".join(mark for mark, words in inside.items() if words >= FEWEST_WORDS)
    for sentence in sentences:
        sentence.text = sentence.text or " ".join(word.form for word in sentence.words)
        words = []
        for word in sentence.words:
            before, core, after = edges.get(word.form, ("", "", ""))
            before, after = (before.rstrip(letters), after.lstrip(letters)) if core else ("", "")
            core = word.form[len(before) : len(word.form) - len(after)]
            words += [Word(marks[0], "", word.line) for marks in _MARKS.finditer(before)]
            words.append(word._replace(form=core))
            words += [Word(marks[0], "", word.line) for marks in _MARKS.finditer(after)]
        sentence.words = words


def _spaces(sentence: Sentence) -> list[bool]:
    """Whether a space follows each word: as in the text, if the words spell that."""
    forms, text = [word.form for word in sentence.words], sentence.text
    spaces, end = [], 0
    for form in forms:
        if not text.startswith(form, end):
            pairs = pairwise([*forms, ""])
            return [not (_OPENS.fullmatch(a) or _CLOSES.match(b)) for a, b in pairs]
        end += len(form)
        spaces.append(text[end : end + 1] in ("", " "))
        end += spaces[-1]
    return spaces
