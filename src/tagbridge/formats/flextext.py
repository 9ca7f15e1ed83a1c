"""FLEx interlinear texts, as FieldWorks's FlexInterlinear.xsd defines them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement

from tagbridge.formats.textfile import TextFile
from tagbridge.formats.tiers import Choice, Sentence, Word, stem_label
from tagbridge.formats.xmltree import XmlTree, insert, text_of, typed

_GUESS = "guessByStatisticalAnalysis"


class FlexText:
    """A tier is a writing system: of the words, or of the free or literal (`lit:`) translation."""

    unit = "language"

    def __init__(self, file: TextFile) -> None:
        self.tree = XmlTree(file)
        root = self.tree.root
        # Some versions of FLEx call a phrase <word>.
        self._phrases = root.findall(".//phrases/*")
        written = self._languages("words/word/item", "txt") + self._languages("item", "txt")
        self.names = [language for language, _ in written.most_common()]
        self.texts = self.names[:1]
        self._items: dict[str, dict[str, str]] = {}
        for kind in ("gls", "lit"):
            for language in self._languages("item", kind):
                is_plain = kind == "gls" and language not in written
                name = language if is_plain else f"{kind}:{language}"
                self._items[name] = {"type": kind, "lang": language}
        self.names += self._items
        self.translations = [name for name in self._items if ":" not in name] or [*self._items]
        categories = self._languages("words/word/item", "pos")
        self._has_categories = bool(categories)
        categories = categories or self._languages("words/word/morphemes/morph/item", "msa")
        self._label_language = "en" if "en" in categories else next(iter(categories), "en")

    def _languages(self, path: str, kind: str) -> Counter[str]:
        items = (item for phrase in self._phrases for item in typed(phrase, path, type=kind))
        return Counter(item.get("lang", "") for item in items if text_of(item))

    def named(self, name: str) -> str | None:
        found = {"txt": self.texts, "gls": self.translations}.get(name, [])
        return found[0] if len(found) == 1 else None

    def sentences(self, choice: Choice) -> list[Sentence]:
        sentences = []
        for phrase in self._phrases:
            sentence = Sentence(self.tree.lines[phrase], self._line(phrase, choice.text))
            sentence.translation = self._line(phrase, choice.translation)
            if choice.text not in self._items:
                sentence.element = phrase
                for word in phrase.iterfind("words/word"):
                    sentence.words += self._words(word, choice)
            sentences.append(sentence)
        return sentences

    def _line(self, phrase: Element, name: str) -> str:
        kind = self._items.get(name, {"type": "txt", "lang": name})
        return text_of(next(typed(phrase, "item", **kind), None))

    def _words(self, word: Element, choice: Choice) -> Iterator[Word]:
        line = self.tree.lines[word]
        forms = {item.get("lang"): text_of(item) for item in typed(word, "item", type="txt")}
        if form := forms.get(choice.text) or next(filter(None, forms.values()), ""):
            yield Word(form, self._label(word, choice.pos or self._label_language), line, word)
            return
        # FLEx takes all that is not a letter for punctuation, numbers and spaces too.
        for marks in text_of(next(typed(word, "item", type="punct"), None)).split():
            yield Word(marks, "", line)

    def _label(self, word: Element, language: str) -> str:
        if self._has_categories:
            items = filter(_is_approved, typed(word, "item", type="pos", lang=language))
            return text_of(next(items, None))
        morphs = [morph for each in filter(_is_approved, word.iter("morphemes")) for morph in each]
        forms, labels = (
            [text_of(next(typed(morph, "item", **kind), None)) for morph in morphs]
            for kind in ({"type": "txt"}, {"type": "msa", "lang": language})
        )
        is_derived = any(">" in label for label in labels)
        return "" if is_derived else stem_label(forms, labels)

    def add_tags(self, choice: Choice, tagged: Sequence[tuple[Sentence, list[Word]]]) -> None:
        """A category that a person has approved stays. Ours are marked as guesses."""
        for sentence, words in tagged:
            if sentence.element is None:
                continue
            for word in words if sentence.words else _add_words(sentence.element, words, choice):
                if word.element is None:
                    continue
                own = list(typed(word.element, "item", type="pos"))
                if any(_is_approved(item) and text_of(item) for item in own):
                    continue
                for item in own:
                    word.element.remove(item)
                item = Element("item", type="pos", lang=self._label_language, analysisStatus=_GUESS)
                item.text = word.label
                insert(word.element, len(word.element), item)


def _is_approved(element: Element) -> bool:
    return not element.get("analysisStatus", "").startswith("guess")


def _add_words(phrase: Element, words: list[Word], choice: Choice) -> Iterator[Word]:
    holder = phrase.find("words")
    if holder is None:
        holder = SubElement(phrase, "words")
    for word in words:
        element = SubElement(holder, "word")
        kind = "txt" if any(map(str.isalpha, word.form)) else "punct"
        SubElement(element, "item", type=kind, lang=choice.text).text = word.form
        yield word._replace(element=element if kind == "txt" else None)
