"""Lexicons in LIFT and in Toolbox's MDF, as a flat list of senses."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self
from xml.etree.ElementTree import Element

import regex

from tagbridge.formats.detect import Format
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.toolbox import Field, is_lexicon, toolbox_fields
from tagbridge.formats.xmltree import XmlTree, text_of, typed

_GLOSS_MARKER = regex.compile(r"g[a-z]|d[enr]")
_HOMOGRAPH = regex.compile(r"(?<=[\p{L}\p{M}])[\s_]?[1-9₁-₉]$")
_BOUND = regex.compile(r"^[-=]|[-=]$")


class Sense(NamedTuple):
    """`forms` are the headword and its variants. `glosses` are by language."""

    line: int
    forms: list[str]
    label: str
    glosses: dict[str, str]


@dataclass(frozen=True, eq=False)
class Lexicon:
    file: TextFile
    senses: list[Sense]

    @classmethod
    def read(cls, file: TextFile, format: Format) -> Self:
        """Affixes are left out, since they are no words."""
        senses = []
        for sense in _lift(file) if format == "lift" else _mdf(file):
            if forms := [form for form in sense.forms if form and not _BOUND.search(form)]:
                senses.append(sense._replace(forms=forms))
        if not senses:
            raise file.error("has no entries for words")
        return cls(file, senses)

    def describe(self) -> dict[str, str]:
        content = json.dumps([sense[1:] for sense in self.senses]).encode()
        return {"name": Path(self.file.name).name, "sha256": hashlib.sha256(content).hexdigest()}


def _lift(file: TextFile) -> Iterator[Sense]:
    tree = XmlTree(file)
    entries = [entry for entry in tree.root.iterfind("entry") if not entry.get("dateDeleted")]
    by_id = {entry.get("id"): entry for entry in entries}
    for entry in entries:
        holders = [*entry.iterfind("lexical-unit"), *entry.iterfind("variant")]
        holders = [] if _is_affix(entry) else [*holders, *entry.iterfind("citation")]
        forms = [
            # FLEx marks a bound root with *, and a clitic, which may be written apart, with =.
            text_of(form.find("text")).strip("*=")
            for holder in holders
            if not _is_affix(holder)
            for form in holder.iterfind("form")
        ]
        senses = _senses(entry)
        for relation in () if senses else entry.iterfind("relation"):
            main = by_id.get(relation.get("ref"))
            if main is not None and any(typed(relation, "trait", name="variant-type")):
                senses += _senses(main)
        for sense, label in senses:
            glosses: dict[str, str] = {}
            for gloss in (*sense.iterfind("gloss"), *sense.iterfind("definition/form")):
                glosses.setdefault(gloss.get("lang", ""), text_of(gloss.find("text")))
            yield Sense(tree.lines[sense], forms, label, glosses)


def _is_affix(element: Element) -> bool:
    kinds = typed(element, "trait", name="morph-type")
    return any(kind.get("value", "").endswith("fix") for kind in kinds)


def _senses(holder: Element, inherited: str = "") -> list[tuple[Element, str]]:
    found = []
    for sense in holder:
        if sense.tag in ("sense", "subsense"):
            info = sense.find("grammatical-info")
            label = inherited if info is None else info.get("value", "")
            found += [(sense, label), *_senses(sense, label)]
    return found


def _mdf(file: TextFile) -> Iterator[Sense]:
    fields = toolbox_fields(file)
    if not is_lexicon(fields):
        raise file.error("is Toolbox without \\lx headwords; give a text as --gold or --parallel")
    entry: list[Field] = []
    for field in [*fields, Field("lx", "", 0)]:
        if field.marker in ("lx", "se"):
            yield from _mdf_entry(entry)
            entry = [field]
        elif entry and field.text:
            entry.append(field)


def _mdf_entry(fields: list[Field]) -> list[Sense]:
    """A part of speech holds until the next one. It may stand above or below a sense's number."""
    written = [field.text for field in fields if field.marker in ("lx", "se", "lc", "va", "a")]
    forms = [_HOMOGRAPH.sub("", form.strip()) for each in written for form in each.split(";")]
    marker = "ps" if any(field.marker == "ps" for field in fields) else "pn"
    senses = [Sense(field.line, forms, "", {}) for field in fields[:1]]
    for field in fields:
        last = senses[-1]
        if field.marker == marker and not last.label:
            senses[-1] = last._replace(line=field.line, label=field.text)
        elif field.marker == marker:
            senses.append(Sense(field.line, forms, field.text, {}))
        elif field.marker == "sn" and last.glosses and not last.label:
            senses.append(Sense(field.line, forms, "", {}))
        elif _GLOSS_MARKER.fullmatch(field.marker):
            last.glosses.setdefault(field.marker[1], field.text)
    return senses
