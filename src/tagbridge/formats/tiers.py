"""What every kind of interlinear text is read into, and how its tiers are chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol
from xml.etree.ElementTree import Element

import regex

from tagbridge.formats.textfile import TextFile

NAMES_SHOWN = 40

_JOINERS = "-=~+"
_NAME_PART = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{L}+|\p{N}+")


class Word(NamedTuple):
    """`label` is its part of speech as the file has it, and `element` its place in XML."""

    form: str
    label: str
    line: int
    element: Element | None = None


@dataclass
class Sentence:
    """It has no `words` if the file has not split it, and no `text` if it has only words."""

    line: int
    text: str
    words: list[Word] = field(default_factory=list)
    translation: str = ""
    id: str = ""
    element: Element | None = None


class Choice(NamedTuple):
    """The names of the tiers to read. With no `pos`, the reader finds it."""

    text: str
    translation: str = ""
    pos: str = ""


class Tiers(Protocol):
    """`texts` and `translations` are those of `names` that look like one.

    A tier is a marker in Toolbox, a writing system in FLEx, and a kind of comment in CoNLL-U.
    """

    unit: str
    names: list[str]
    texts: list[str]
    translations: list[str]

    def named(self, name: str) -> str | None:
        """The tier that goes by another name than those listed."""

    def sentences(self, choice: Choice) -> list[Sentence]: ...


def parts_of(name: str) -> set[str]:
    """`ft-eng` and `FreeTranslation` have two parts each."""
    return {part.lower() for part in _NAME_PART.findall(name)}


def find(tiers: Tiers, name: str, likely: Sequence[str] = ()) -> str | None:
    """The tier with this name, or the only one that has it as a part of its name."""
    name = name.removeprefix("\\")
    if found := name if name in tiers.names else tiers.named(name):
        return found
    wanted = parts_of(name)
    for names in (likely, tiers.names):
        alike = [each for each in names if wanted and wanted <= parts_of(each)]
        alike = [each for each in alike if wanted == parts_of(each)] or alike
        if len(alike) == 1:
            return alike[0]
    return None


def unclear(file: TextFile, tiers: Tiers, problem: str, example: Sequence[str]) -> Exception:
    shown = ", ".join(tiers.names[:NAMES_SHOWN]) + ", ..." * (len(tiers.names) > NAMES_SHOWN)
    sides = ",".join(example)
    remedy = f"choose with --sides, as in --sides {f'{sides!r}' if ' ' in sides else sides}"
    return file.error(f"{problem}; its {tiers.unit}s are {shown}; {remedy}")


def stem_label(forms: Sequence[str], labels: Sequence[str]) -> str:
    """A word's part of speech from those of its morphs: the one that all its stems have."""
    if len(forms) != len(labels):
        forms = labels
    stems = {
        label
        for form, label in zip(forms, labels, strict=True)
        if form == form.strip(_JOINERS) and label == label.strip(_JOINERS)
    }
    return stems.pop() if len(stems) == 1 else ""


def by_word(morphs: Sequence[str]) -> Iterator[slice]:
    """Hyphens show which morphs make one word: `ni- soma -a`, or `ni - soma`."""
    start = 0
    for place in range(1, len(morphs)):
        if morphs[place - 1][-1] not in _JOINERS and morphs[place][0] not in _JOINERS:
            yield slice(start, place)
            start = place
    if morphs:
        yield slice(start, len(morphs))
