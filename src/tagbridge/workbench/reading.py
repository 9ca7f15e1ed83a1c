"""The screen on which a text is read and corrected."""

from collections.abc import Iterable

import numpy as np

from tagbridge.errors import UsageError
from tagbridge.workbench.asking import about_word
from tagbridge.workbench.desk import Desk, Json
from tagbridge.workspace.log import Entry
from tagbridge.workspace.tagging import DOUBTFUL_BELOW, PERSON, Tagging
from tagbridge.workspace.texts import Texts

SENTENCES_ON_A_PAGE = 25
TITLE_WORDS = 6


class Reading:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk

    def parts(self) -> Json:
        tagging = self.desk.now().tagging
        texts, parts = tagging.texts, []
        for part in texts.parts:
            start, stop = texts.corpus.offsets[[part.first, part.end]].tolist()
            if stop > start:
                opening = len(texts.words(texts.located(start)[0]))
                title = texts.marked(start, min(opening, TITLE_WORDS)).word
                checked = np.count_nonzero(tagging.givers[start:stop] == PERSON) / (stop - start)
                about = {"title": "" if texts.chapters(part) else title, "checked": float(checked)}
                parts.append(part._asdict() | about | {"position": start})
        return {"parts": parts}

    def page(self, position: int) -> Json:
        """The one that holds a word. Each chapter of a Bible starts a page."""
        now = self.desk.now()
        texts, offsets = now.texts, now.texts.corpus.offsets
        sentence, _ = texts.located(min(max(position, 0), texts.corpus.word_count - 1))
        part = texts.part_of(sentence)
        chapters = texts.chapters(part)
        starts = [first for _, first in chapters] or [part.first]
        first = max(start for start in starts if start <= sentence)
        end = min(start for start in [*starts, part.end] if start > sentence)
        shown = first + np.flatnonzero(texts.corpus.lengths[first:end])
        page = int(np.searchsorted(shown, sentence)) // SENTENCES_ON_A_PAGE * SENTENCES_ON_A_PAGE
        sentences = shown[page : page + SENTENCES_ON_A_PAGE].tolist()
        start, stop = int(offsets[sentences[0]]), int(offsets[sentences[-1] + 1])
        return {
            "corpus": now.fit.base.key,
            "part": part.first,
            "chapters": [(number, int(offsets[line]), line == first) for number, line in chapters],
            "previous": start - 1 if start else None,
            "next": stop if stop < texts.corpus.word_count else None,
            "sentences": [_sentence(now.tagging, each) for each in sentences],
        }

    def word(self, corpus: str, position: int) -> Json:
        texts = self.desk.now(corpus).texts
        return about_word(texts, _checked(texts, position))

    def correct(self, corpus: str, tags: list[tuple[int, str]], who: str) -> Json:
        """To accept a sentence, the page sends all the tags that it shows."""
        key = self.desk.work.key()
        checked = ((position, key.tag(tag)) for position, tag in tags)
        return self.desk.store(corrections(self.desk.now(corpus).texts, checked), who)

    def everywhere(self, word: str, tags: list[str], who: str) -> Json:
        return self.desk.store([self.desk.work.entry(word, tags)], who)


def corrections(texts: Texts, tags: Iterable[tuple[int, str]]) -> list[Entry]:
    entries = []
    for position, tag in tags:
        sentence, index = texts.located(_checked(texts, position))
        words = texts.words(sentence)
        entries.append(Entry(words[index], (tag,), words, index, texts.part_of(sentence).name))
    return entries


def _checked(texts: Texts, position: int) -> int:
    if not 0 <= position < texts.corpus.word_count:
        raise UsageError(f"there is no word {position}")
    return position


def _sentence(tagging: Tagging, sentence: int) -> Json:
    texts = tagging.texts
    words = [
        {"position": position, "word": word, "tag": tagging.tag(position)}
        | {"giver": tagging.giver(position), "spaced": bool(texts.text.space_after[position])}
        | {"doubtful": bool(tagging.confidences[position] < DOUBTFUL_BELOW)}
        for position, word in zip(texts.span(sentence), texts.words(sentence), strict=True)
    ]
    translation = texts.translation(sentence)
    return {"reference": texts.reference(sentence), "words": words, "translation": translation}
