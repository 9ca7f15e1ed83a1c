"""The screen that asks one question at a time."""

from dataclasses import replace

from tagbridge.text.normalize import fold, has_letter
from tagbridge.workbench.desk import Desk, Json, Moment, OutdatedError
from tagbridge.workbench.trainer import QUESTIONS_AHEAD
from tagbridge.workspace.log import Entry
from tagbridge.workspace.manifest import digest_of
from tagbridge.workspace.questions import Question
from tagbridge.workspace.texts import Texts

MOST_EXAMPLES = 3


class Asking:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._shown: dict[str, Question] = {}

    def question(self) -> Json:
        ahead = self.desk.trainer.latest
        now = self.desk.now()
        question = _first_open(ahead.questions if ahead.fit is now.fit else [], now)
        question = question or _first_open(now.fit.questions(QUESTIONS_AHEAD, now.entries), now)
        if question is None:
            return {}
        code = digest_of([question.word, question.words, question.index, question.predicted])
        self._shown[code] = question
        texts, is_general = now.texts, question.words is None
        uses = texts.illustrated(question.word, question.examples, MOST_EXAMPLES)
        return {
            "code": code,
            "word": question.word,
            "general": is_general,
            "measuring": question.predicted is not None,
            "proposal": question.proposal,
            "examples": [_example(texts, use) for use in uses],
            **about_word(texts, question.position),
        }

    def answer(self, code: str, tags: list[str], who: str) -> Json:
        question = self._asked(code)
        stored = self.desk.store([self.desk.work.entry(question, tags)], who)
        return stored | {"predicted": question.predicted}

    def split(self, written: str, words: list[str], who: str, code: str | None = None) -> Json:
        """The question that led to it is not asked again."""
        entries = [Entry.of_split(written, words)]
        if code:
            entries.append(replace(self.desk.work.entry(self._asked(code), []), predicted=None))
        return self.desk.store(entries, who)

    def _asked(self, code: str) -> Question:
        if code not in self._shown:
            raise OutdatedError("That question is out of date, so this was not saved.")
        return self._shown[code]


def about_word(texts: Texts, position: int) -> Json:
    """What it means, how common it is, and what it would be if joined to a neighbour."""
    sentence, index = texts.located(position)
    words = texts.words(sentence)
    folded = texts.corpus.folded
    return {
        "written": texts.marked(position).word,
        "glosses": texts.glosses(words[index]),
        "count": int(folded.counts[folded.ids[position]]),
        "joins": _joins(texts, position),
        "cameSplit": texts.came_split(sentence),
    }


def _joins(texts: Texts, position: int) -> list[str]:
    """With the word before, with the word after, and with all that is written on to it."""
    sentence, index = texts.located(position)
    words, span = texts.words(sentence), texts.span(sentence)
    is_spaced = texts.text.space_after[span.start : span.stop]
    first = last = index
    while first > 0 and not is_spaced[first - 1]:
        first -= 1
    while last + 1 < len(words) and not is_spaced[last]:
        last += 1
    lettered = [k for k in range(first, last + 1) if k == index or has_letter(words[k])]
    runs = (index - 1, index), (index, index + 1), (lettered[0], lettered[-1])
    return [
        texts.marked(span.start + first, last + 1 - first).word
        for first, last in dict.fromkeys(runs)
        if 0 <= first < last < len(words)
    ]


def _first_open(questions: list[Question], now: Moment) -> Question | None:
    done = {(each.words, each.index) if each.words else fold(each.word) for each in now.answers}
    splitting = {fold(each.word) for each in now.unapplied_splits}
    for each in questions:
        subject = (each.words, each.index) if each.words else fold(each.word)
        if subject not in done and fold(each.word) not in splitting:
            return each
    return None


def _example(texts: Texts, position: int) -> Json:
    sentence, _ = texts.located(position)
    translation = [(each.text, position in each.linked) for each in texts.translation(sentence)]
    place = {"reference": texts.reference(sentence), "position": position}
    return texts.marked(position)._asdict() | place | {"translation": translation}
