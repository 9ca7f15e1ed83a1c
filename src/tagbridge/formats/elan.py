"""ELAN's annotation format, EAF 2.7 to 3.0: a forest of tiers, and one of annotations."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from xml.etree.ElementTree import Element

import regex

from tagbridge.formats.textfile import TextFile
from tagbridge.formats.xmltree import XmlTree, text_of

MAX_TIERS = 1_000

# ELAN puts the speaker after @, or, in a text from FLEx, before the name.
_SPEAKER = regex.compile(r"@.*|^(?:\p{Lu}|\*\*\*)_(?=.)")
# Such as <p:> for a pause.
_NOT_SPEECH = regex.compile(r"<+[^<>\s]*>+")


@dataclass(eq=False)
class Annotation:
    """One that refers to its `parent` has that one's times."""

    element: Element
    tier: "Tier"
    value: str
    line: int
    start: int = 0
    end: int = 0
    parent: "Annotation | None" = None
    children: list["Annotation"] = field(default_factory=list)

    def lineage(self) -> Iterator["Annotation"]:
        """Itself, and then those above it."""
        yield self
        if self.parent:
            yield from self.parent.lineage()

    def below(self, tier: "Tier") -> list["Annotation"]:
        """Those of a tier that depend on it, in order."""
        found = [self]
        for step in tier.path[len(self.tier.path) :]:
            found = [child for each in found for child in each.children if child.tier is step]
        return found


@dataclass(eq=False)
class Tier:
    """Its `kind` is its name without its speaker. `path` leads from the top tier down to it."""

    element: Element
    id: str
    kind: str
    speaker: str
    subdivides: bool
    path: list["Tier"] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)

    @property
    def level(self) -> "Tier":
        """The highest tier whose annotations stand one to one with its own."""
        return next(tier for tier in self.path[::-1] if tier.subdivides or tier is self.path[0])

    @cached_property
    def has_single_words(self) -> bool:
        values = [each.value for each in self.annotations if each.value]
        return 4 * sum(" " in value for value in values) < len(values)

    def at(self, time: float) -> Annotation | None:
        place = bisect_right(self.annotations, time, key=lambda each: each.start) - 1
        found = self.annotations[place] if place >= 0 else None
        return found if found and time <= found.end else None


def read_tiers(file: TextFile, tree: XmlTree) -> list[Tier]:
    """Parents come before their children."""
    constraints = {
        each.get("LINGUISTIC_TYPE_ID"): each.get("CONSTRAINTS")
        for each in tree.root.iterfind("LINGUISTIC_TYPE")
    }
    tiers = {}
    for element in tree.root.iterfind("TIER"):
        id, type = element.get("TIER_ID", ""), element.get("LINGUISTIC_TYPE_REF", "")
        speaker = element.get("PARTICIPANT", "").strip()
        kind = _SPEAKER.sub("", id)
        if speaker and kind == id:
            kind = regex.sub(rf"(?<!\p{{L}}){regex.escape(speaker)}(?!\p{{Ll}})", "", id)
        subdivides = constraints.get(type) not in (None, "Symbolic_Association")
        tiers[id] = Tier(element, id, kind.strip(" _-.") or type, speaker, subdivides)
    if len(tiers) > MAX_TIERS:
        raise file.error(f"has {len(tiers):,} tiers; the limit is {MAX_TIERS:,}")
    for tier in tiers.values():
        tier.path = [tier]
        while name := tier.path[0].element.get("PARENT_REF"):
            if name not in tiers or len(tier.path) > 50:
                cause = f"the tier {tier.id!r} has no top tier above it; see its PARENT_REF"
                raise file.error(cause, tree.lines[tier.element])
            tier.path.insert(0, tiers[name])
    ordered = sorted(tiers.values(), key=lambda tier: len(tier.path))
    times = {
        slot.get("TIME_SLOT_ID", ""): int(value)
        for slot in tree.root.iter("TIME_SLOT")
        if (value := slot.get("TIME_VALUE", "")).isdecimal() and len(value) < 20
    }
    known: dict[str, Annotation] = {}
    for tier in ordered:
        for element in tier.element.iterfind("ANNOTATION/*"):
            value = text_of(element.find("ANNOTATION_VALUE"))
            value = "" if _NOT_SPEECH.fullmatch(value) else value
            tier.annotations.append(Annotation(element, tier, value, tree.lines[element]))
        if any(each.element.tag == "REF_ANNOTATION" for each in tier.annotations):
            _link_by_reference(file, tier, known)
        else:
            _link_by_time(tier, times)
        tier.annotations.sort(key=lambda each: each.start)
        for each in tier.annotations:
            known[each.element.get("ANNOTATION_ID", "")] = each
            if each.parent:
                each.parent.children.append(each)
    return ordered


def _link_by_reference(file: TextFile, tier: Tier, known: dict[str, Annotation]) -> None:
    for each in tier.annotations:
        name = each.element.get("ANNOTATION_REF", "")
        if name not in known:
            raise file.error(f"an annotation refers to {name!r}, which is missing", each.line)
        each.parent = known[name]
        each.start, each.end = each.parent.start, each.parent.end
    tier.annotations = _chained(tier.annotations, "ANNOTATION_ID", "PREVIOUS_ANNOTATION")


def _link_by_time(tier: Tier, times: dict[str, int]) -> None:
    """A slot with no time lies inside the parent of the annotation that ends on it."""
    tier.annotations = _chained(tier.annotations, "TIME_SLOT_REF2", "TIME_SLOT_REF1")
    above = tier.path[-2] if len(tier.path) > 1 else None
    opened = (
        {each.element.get("TIME_SLOT_REF1"): each for each in above.annotations} if above else {}
    )
    time, parent = 0, None
    for each in tier.annotations:
        first, last = (each.element.get(f"TIME_SLOT_REF{end}", "") for end in (1, 2))
        each.start = times.get(first, opened[first].start if first in opened else time)
        each.end = time = times.get(last, each.start)
        if first in opened:
            parent = opened[first]
        elif above and first in times:
            parent = above.at((each.start + each.end) / 2)
        each.parent = parent


def _chained(annotations: Sequence[Annotation], own: str, previous: str) -> list[Annotation]:
    """Each after the one that it names as the one before it."""
    names = {each.element.get(own) for each in annotations}
    following = defaultdict(list)
    for each in annotations:
        before = each.element.get(previous)
        following[before if before in names else None].append(each)
    ordered, waiting = [], following.pop(None, [])[::-1]
    while waiting:
        ordered.append(waiting.pop())
        waiting += following.pop(ordered[-1].element.get(own), [])[::-1]
    return ordered + [each for circle in following.values() for each in circle]
