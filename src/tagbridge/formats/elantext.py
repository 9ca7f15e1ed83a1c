"""The sentences, words and translations among an ELAN file's tiers."""

from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import chain
from xml.etree.ElementTree import Element

from tagbridge.errors import warn_at
from tagbridge.formats.elan import Annotation, Tier, read_tiers
from tagbridge.formats.elanwriter import TierWriter
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.tiers import Choice, Sentence, Word, parts_of, stem_label
from tagbridge.formats.xmltree import XmlTree

# What the name of a tier or of its type says of it.
_TEXT = {"tx", "txt", "text", "orth", "orthography", "transcription", "transcript", "trs", "t"}
_TEXT |= {"utterance", "utterances", "sentence", "sentences", "speech", "spch", "transcripción"}
_TRANSLATION = {"ft", "fte", "ftn", "f", "tf", "free", "translation", "translations", "gls"}
_TRANSLATION |= {"trad", "traduction", "traducción", "traduccion", "tradução", "transl"}
_LANGUAGES = {"english", "eng", "en", "french", "français", "fra", "fr", "russian", "rus", "ru"}
_LANGUAGES |= {"spanish", "español", "spa", "es", "portuguese", "português", "por", "pt"}
_WORDS = {"word", "words", "wd", "w", "mot", "token", "tokens", "tx"}
_MORPHS = {"morph", "morphs", "morpheme", "morphemes", "mb", "m", "mph", "lemma"}
_LABELS = {"pos", "upos", "ps", "p", "msa"}
_OTHER = {"ref", "id", "segnum", "note", "notes", "nt", "comment", "comments", "title", "lit"}
_OTHER |= {"gloss", "ge", "paragraph", "source"}


class ElanText:
    """The tiers of all speakers that are of one kind go by one name."""

    unit = "tier"

    def __init__(self, file: TextFile) -> None:
        self.file, self.tree = file, XmlTree(file)
        tiers = read_tiers(file, self.tree)
        self._tiers = [tier for tier in tiers if any(each.value for each in tier.annotations)]
        self.names = _kinds(self._tiers)
        running = [tier for tier in self._tiers if not _says(tier, _OTHER | _LABELS | _MORPHS)]
        whole = [tier for tier in running if not _holds_words(tier.level)]
        translations = [tier for tier in whole if _says(tier, _TRANSLATION)]
        translations += [
            tier
            for tier in whole
            if parts_of(tier.kind) & _LANGUAGES and not _says(tier, _TEXT | _TRANSLATION)
        ]
        others = [tier for tier in whole if tier not in translations]
        words = [tier for tier in running if _holds_words(tier)]
        texts = [tier for tier in others if _says(tier, _TEXT)]
        texts = texts or [tier for tier in others if _has_below(tier, words)] or words
        texts = texts or [tier for tier in others if not set(tier.path[:-1]) & {*others}]
        self.texts, self.translations = _merged(texts), _merged(translations)
        self._annotations: dict[Element | None, Annotation] = {}

    def named(self, name: str) -> str | None:
        return name if self._called(name) else None

    def _called(self, name: str) -> list[Tier]:
        """By kind, or else by name, which may have a `*`, by type or by language. `+` joins."""
        found = [tier for tier in self._tiers if tier.kind == name]
        found = found or [t for t in self._tiers if t.id == name or fnmatchcase(t.id, name)]
        for key in ("LINGUISTIC_TYPE_REF", "LANG_REF"):
            alike = [tier for tier in self._tiers if tier.element.get(key) == name]
            alike = [tier for tier in alike if not set(tier.path[:-1]) & {*alike}]
            if not found and len({tier.speaker or tier.path[0] for tier in alike}) == len(alike):
                found = alike
        if not found and "+" in name:
            parts = list(map(self._called, name.split("+")))
            return list(dict.fromkeys(chain.from_iterable(parts))) if all(parts) else []
        return found

    def sentences(self, choice: Choice) -> list[Sentence]:
        units: dict[Annotation, Sentence] = {}
        labels = self._called(choice.pos) or [tier for tier in self._tiers if _says(tier, _LABELS)]
        for tier in self._called(choice.text):
            words = tier if _holds_words(tier) else self._word_tier(tier, labels)
            below = [each for each in labels if words and words in each.path[:-1]]
            pos = min(below, key=lambda each: len(each.path), default=None)
            for unit in (tier.path[-2] if words is tier else tier).annotations:
                id = unit.element.get("ANNOTATION_ID", "")
                sentence = Sentence(unit.line, "" if words is tier else unit.value, id=id)
                sentence.element, self._annotations[unit.element] = unit.element, unit
                for word in _top(unit, words).below(words) if words else ():
                    if word.value:
                        self._annotations[word.element] = word
                        label = _label(word, pos) if pos else ""
                        sentence.words.append(Word(word.value, label, word.line, word.element))
                units[unit] = sentence
        self._translate(units, self._called(choice.translation))
        return [units[unit] for unit in sorted(units, key=lambda unit: unit.start)]

    def _word_tier(self, text: Tier, labels: list[Tier]) -> Tier | None:
        """It hangs below the text, or beside it and has the same letters."""
        found: list[tuple[bool, bool, int, int, Tier]] = []
        for tier in filter(_holds_words, self._tiers):
            if tier.path[-2].level is text.level and not _says(tier, _MORPHS | _OTHER | _LABELS):
                same = sum(
                    _letters([unit]) == _letters(_top(unit, tier).below(tier)) != ""
                    for unit in text.annotations
                )
                if same or (tier.path[-2] is text and _says(tier, _WORDS)):
                    is_tagged = any(tier in each.path for each in labels)
                    found.append((_says(tier, _WORDS), is_tagged, same, -len(found), tier))
        return max(found)[-1] if found else None

    def _translate(self, units: dict[Annotation, Sentence], tiers: list[Tier]) -> None:
        """A translation shares a parent with its sentence, or else most of its time."""
        texts = list(dict.fromkeys(unit.tier for unit in units))
        speakers = {"", *(tier.speaker for tier in texts)}
        owned = defaultdict(list)
        for unit in units:
            for above in unit.lineage():
                owned[above].append(unit)
        found, alone = defaultdict(list), []
        for each in chain.from_iterable(tier.annotations for tier in tiers):
            owners = next((owned[above] for above in each.lineage() if above in owned), [])
            if each.parent and each.tier.speaker not in speakers and not owners:
                continue
            if owner := owners[0] if len(owners) == 1 else _meanwhile(each, texts):
                found[owner].append(each.value)
            elif each.value:
                alone.append(each.line)
        for unit, values in found.items():
            units[unit].translation = " ".join(filter(None, values))
        warn_at(self.file.name, "translations that belong to no one sentence", sorted(alone))

    def add_tags(self, choice: Choice, tagged: Sequence[tuple[Sentence, list[Word]]]) -> None:
        """A new tier under each tier of words. Where there is none, that is new too."""
        writer = TierWriter(self.tree.root)
        for sentence, words in tagged:
            previous = None
            for word in words:
                if not sentence.words:
                    above = self._annotations[sentence.element].tier.element
                    tier, previous = writer.add(above, "word", sentence.id, word.form, previous)
                    writer.add(tier, "pos", previous, word.label)
                elif word.element is not None:
                    tier = self._annotations[word.element].tier.element
                    writer.add(tier, "pos", word.element.get("ANNOTATION_ID", ""), word.label)
        writer.finish()


def _kinds(tiers: Sequence[Tier]) -> list[str]:
    return list(dict.fromkeys(tier.kind for tier in tiers))


def _merged(tiers: Sequence[Tier]) -> list[str]:
    """Tiers of one type, each for another speaker, go together whatever their names."""
    speakers = {tier.speaker for tier in tiers} - {""}
    types = {tier.element.get("LINGUISTIC_TYPE_REF") for tier in tiers}
    kinds = _kinds(tiers)
    return ["+".join(kinds)] if len(speakers) == len(tiers) and len(types) == 1 else kinds


def _says(tier: Tier, words: set[str]) -> bool:
    """The type speaks only where the name is silent."""
    parts = parts_of(tier.kind)
    if parts.isdisjoint(_TEXT | _TRANSLATION | _WORDS | _MORPHS | _LABELS | _OTHER):
        parts = parts_of(tier.element.get("LINGUISTIC_TYPE_REF", "").removesuffix("T"))
    return not parts.isdisjoint(words)


def _holds_words(tier: Tier) -> bool:
    return tier.subdivides and len(tier.path) > 1 and tier.has_single_words


def _has_below(tier: Tier, others: Sequence[Tier]) -> bool:
    return any(other.path[-2] is tier for other in others)


def _top(unit: Annotation, tier: Tier) -> Annotation:
    """The nearest annotation, from `unit` upwards, below which `tier` hangs."""
    return next((each for each in unit.lineage() if each.tier in tier.path), unit)


def _letters(annotations: Sequence[Annotation]) -> str:
    return "".join(filter(str.isalpha, "".join(each.value for each in annotations))).lower()


def _label(word: Annotation, pos: Tier) -> str:
    labels = [each for each in word.below(pos) if each.value]
    forms = [each.parent.value if each.parent and len(labels) > 1 else "" for each in labels]
    return stem_label(forms, [each.value for each in labels])


def _meanwhile(translation: Annotation, texts: Sequence[Tier]) -> Annotation | None:
    def shared(unit: Annotation) -> int:
        return min(unit.end, translation.end) - max(unit.start, translation.start)

    own = [tier for tier in texts if tier.speaker == translation.tier.speaker != ""]
    units = filter(None, (t.at((translation.start + translation.end) / 2) for t in own or texts))
    best = max(units, key=lambda unit: (shared(unit), unit.start - unit.end), default=None)
    return best if best and 3 * shared(best) > 2 * (translation.end - translation.start) else None
