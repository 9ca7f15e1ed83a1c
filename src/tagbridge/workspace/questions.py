"""Choose the questions whose answers should mend the most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.supervision import NO_SUPERVISION, Supervision
from tagbridge.workspace.learning import Answer, Learner, supervision_of


@dataclass(frozen=True)
class Question:
    """About a word in general, or about word `index` of the sentence `words`.

    `position` and `examples` are words of the task's untagged text. A measuring question has no
    `proposal`, and its `predicted` tag is not to be shown.
    """

    word: str
    words: tuple[str, ...] | None
    index: int | None
    position: int
    examples: tuple[int, ...]
    proposal: tuple[str, ...]
    predicted: str | None = None

    def answered(self, tags: Sequence[str]) -> Answer:
        return Answer(self.word, tuple(tags), self.words, self.index, self.predicted)


def choose_questions(
    learner: Learner,
    tagger: CrfTagger,
    answers: Sequence[Answer],
    count: int,
    given: Supervision = NO_SUPERVISION,
) -> list[Question]:
    """Best first. `tagger` need not have learned the latest answers."""
    text = learner.task.untagged
    marginals, known = tagger.probabilities(text), supervision_of(answers, given).dictionary.entries
    asked = {(each.words, each.index) for each in answers}
    doubt = np.bincount(text.folded.ids, 1 - marginals.max(axis=1))
    found: list[Question] = []
    for position in np.argsort(-doubt[text.folded.ids], kind="stable").tolist():
        word, sentence = (
            text.folded.vocabulary[text.folded.ids[position]],
            text.sentence_of[position],
        )
        words = tuple(text.part(sentence, sentence + 1).words())
        index, tag = (
            int(position - text.offsets[sentence]),
            tagger.tags[marginals[position].argmax()],
        )
        if len(found) == count:
            break
        if (words, index) in asked or (word in known and (len(answers) + len(found)) % 3):
            continue
        if word in known:
            found.append(Question(words[index], words, index, position, (position,), (), tag))
        else:
            found.append(Question(word, None, None, position, (position,), (tag,)))
        asked.add((words, index))
        known = {**known, word: frozenset()}
    return found
