"""Add tiers of words and of tags to an ELAN file, so that it stays valid by its schema."""

from itertools import count
from xml.etree.ElementTree import Element, SubElement

from tagbridge.formats.xmltree import insert

_STEREOTYPES = {"word": "Symbolic_Subdivision", "pos": "Symbolic_Association"}


class TierWriter:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._counters = root.findall("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']")
        used = [each.get("ANNOTATION_ID", "")[1:] for each in root.iterfind("TIER/ANNOTATION/*")]
        used += [each.text or "" for each in self._counters]
        self._last = max((int(id) for id in used if id.isdecimal() and len(id) < 20), default=0)
        self._names = {tier.get("TIER_ID", "") for tier in root.iterfind("TIER")}
        self._new: dict[tuple[Element, str], Element] = {}

    def add(
        self, above: Element, kind: str, parent: str, value: str, previous: str | None = None
    ) -> tuple[Element, str]:
        """Annotate `parent`, of the tier `above`. Gives the new annotation's tier and id."""
        if (above, kind) not in self._new:
            self._new[above, kind] = _new_tier(above, kind, self._names)
        tier = self._new[above, kind]
        self._last += 1
        links = {"ANNOTATION_ID": f"a{self._last}", "ANNOTATION_REF": parent}
        links |= {"PREVIOUS_ANNOTATION": previous} if previous else {}
        element = SubElement(SubElement(tier, "ANNOTATION"), "REF_ANNOTATION", links)
        SubElement(element, "ANNOTATION_VALUE").text = value
        return tier, links["ANNOTATION_ID"]

    def finish(self) -> None:
        for (_, kind), tier in self._new.items():
            _add_after(self._root, tier, "TIER")
            _declare(self._root, kind)
        for counter in self._counters:
            counter.text = str(self._last)


def _new_tier(above: Element, kind: str, names: set[str]) -> Element:
    parent = above.get("TIER_ID", "")
    speaker = above.get("PARTICIPANT") or parent.partition("@")[2]
    suffix = f"@{speaker}" if speaker else ""
    choices = (f"tagbridge-{kind}{number if number > 1 else ''}{suffix}" for number in count(1))
    name = next(each for each in choices if each not in names)
    names.add(name)
    tier = Element("TIER", LINGUISTIC_TYPE_REF=f"tagbridge-{kind}", PARENT_REF=parent, TIER_ID=name)
    if participant := above.get("PARTICIPANT"):
        tier.set("PARTICIPANT", participant)
    return tier


def _declare(root: Element, kind: str) -> None:
    name, stereotype = f"tagbridge-{kind}", _STEREOTYPES[kind]
    if root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{name}']") is None:
        type = Element("LINGUISTIC_TYPE", CONSTRAINTS=stereotype, GRAPHIC_REFERENCES="false")
        type.attrib |= {"LINGUISTIC_TYPE_ID": name, "TIME_ALIGNABLE": "false"}
        _add_after(root, type, "TIER", "LINGUISTIC_TYPE")
    if root.find(f"CONSTRAINT[@STEREOTYPE='{stereotype}']") is None:
        constraint = Element("CONSTRAINT", STEREOTYPE=stereotype)
        _add_after(root, constraint, "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT")


def _add_after(root: Element, element: Element, *tags: str) -> None:
    """The schema fixes the order of the kinds of element."""
    insert(root, max(place for place, each in enumerate(root) if each.tag in tags) + 1, element)
