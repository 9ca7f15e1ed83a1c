"""Choose the questions whose answers should mend the most.

A word is worth the doubt summed over its uses, divided by the times that it has been asked about.
A common word is first asked about in general, and after that where it is most doubtful. Every tenth
question is drawn at random, to measure progress.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count as counting
from itertools import islice

import numpy as np

from tagbridge.runtime.arrays import Flags, Floats, Ints, normalized, offsets_of, sum_rows
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.evidence import widened
from tagbridge.text.supervision import NO_SUPERVISION, Supervision
from tagbridge.text.tagset import UNTAGGED
from tagbridge.text.word_types import PUNCTUATION, kinds
from tagbridge.workspace.learning import Answer, Learner, supervision_of

MEASURE_EVERY = 10
DOUBT_POWER = 2
EXAMPLES, EXAMPLE_LENGTH = 3, 9
# A tag is proposed if it has this share of the likeliest one's probability.
PROPOSED_SHARE = 0.25
# Uses that make a word worth asking about in general, which takes longer.
COMMON_USES = 6
# The share of a word's doubt that is expected to be left after a question of each kind.
LEFT_IN_GENERAL, LEFT_IN_CONTEXT = 0.1, 0.65
# The chances that an answer has one given tag by a slip, and by a convention unlike the source's.
SLIP, OTHER_CONVENTION = 0.006, 0.02
# The doubt in each use of a word whose answer is a slip, and of any word that was answered.
SLIP_DOUBT, RARER_SENSE = 0.2, 0.01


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
    """Best first. The measuring questions score `tagger`, which may lag behind the answers."""
    return list(islice(_Round(learner, tagger, answers, given).questions(), count))


class _Round:
    """Its words are those of the learner's sample, and its types are their folded spellings."""

    def __init__(
        self, learner: Learner, tagger: CrfTagger, answers: Sequence[Answer], given: Supervision
    ) -> None:
        supervision = supervision_of(answers, given)
        self.learner, self.tagger, self.answer_count = learner, tagger, len(answers)
        self.tags, self.marginals = learner.tags(supervision), learner.marginals(supervision)
        self.sample, self.text = learner.sample, learner.sample.folded
        self.positions = learner.task.untagged.positions(learner.sampled)
        self.is_own = self.positions >= learner.task.target.word_count
        self.by_type = np.argsort(self.text.ids, kind="stable")
        self.type_starts = offsets_of(self.text.counts)
        self.copies: dict[tuple[str, ...], list[int]] = {}
        for sentence, start in zip(self.sample.sentences(), self.sample.offsets, strict=False):
            self.copies.setdefault(tuple(sentence), []).append(start)

        self.is_asked = np.zeros(self.sample.word_count, np.bool_)
        for words, index in _asked_uses(answers, given):
            self._mark_asked(words, index)
        dictionary = supervision.dictionary
        self.is_answered = np.array([word in dictionary.entries for word in self.text.vocabulary])
        self.times_asked = self._summed(self.is_asked) + self.is_answered
        self.is_word = kinds(self.text.vocabulary) != PUNCTUATION
        self.doubt = self._doubt() + self._unchecked(dictionary)

    def _doubt(self) -> Floats:
        """The floor under the marginals leaves some in any word, but none in a punctuation mark."""
        floor = self.learner.task.settings.supervision.floor
        doubt = 1 - self.marginals.max(axis=1) - floor / (1 + floor) * ~self.is_word[self.text.ids]
        squared: Floats = np.maximum(doubt, 1e-4) ** DOUBT_POWER
        return squared

    def _unchecked(self, dictionary: Dictionary) -> Floats:
        """An answer binds, and so leaves no doubt; but it may be a slip, or omit a rarer sense."""
        base, tags = self.learner.base, self.tags
        allowed = dictionary.allowed(tags, self.text.vocabulary)
        marginals = widened(base.probabilities(self.sample), base.tags, tags)
        expected = normalized(sum_rows(self.text.ids, marginals, len(allowed)))
        support = (expected * allowed).sum(axis=1)
        slip = SLIP / (SLIP + OTHER_CONVENTION + support) * (support < 0.5)
        checks = self._summed(self.is_asked)
        doubt = SLIP_DOUBT * slip * 0.1**checks + RARER_SENSE * self.is_word / (1 + checks)
        by_word: Floats = (doubt * allowed.any(axis=1))[self.text.ids]
        return by_word

    def questions(self) -> Iterator[Question]:
        drawn, doubtful = self._drawn(), self._doubtful()
        for number in counting(self.answer_count + 1):
            first, second = (doubtful, drawn) if number % MEASURE_EVERY else (drawn, doubtful)
            question = next(first, None) or next(second, None)
            if question is None:
                return
            yield question

    def _drawn(self) -> Iterator[Question]:
        """In one random order through all rounds. Punctuation is not worth a person's time."""
        words = np.flatnonzero(self.is_word[self.text.ids] & (self.is_own | ~self.is_own.any()))
        for word in np.random.default_rng(self.learner.task.seed).permutation(words):
            if not self.is_asked[word]:
                yield self._in_context(word, measuring=True)

    def _doubtful(self) -> Iterator[Question]:
        """The parallel text is turned to only when the user's own is used up."""
        for region in (self.is_own, ~self.is_own):
            doubt = self.doubt * (region & ~self.is_asked)
            worth = self._summed(doubt) / (1 + self.times_asked)
            while worth[kind := int(worth.argmax())] > 0:
                uses = self._uses(kind)
                doubt[uses] *= ~self.is_asked[uses]
                if not self.is_answered[kind] and region[uses].sum() >= COMMON_USES:
                    doubt[uses] *= LEFT_IN_GENERAL
                    yield self._in_general(kind)
                elif doubt[uses].any():
                    word = uses[doubt[uses].argmax()]
                    doubt[uses] *= LEFT_IN_CONTEXT * (uses != word)
                    yield self._in_context(word)
                worth[kind] = doubt[uses].sum() / (1 + self.times_asked[kind])

    def _in_context(self, word: int, measuring: bool = False) -> Question:
        number = self.sample.sentence_of[word]
        sentence = self.sample.part(number, number + 1)
        words = tuple(map(sentence.vocabulary.__getitem__, sentence.ids))
        index, position = int(word - self.sample.offsets[number]), int(self.positions[word])
        self._mark_asked(words, index)
        self.times_asked[self.text.ids[word]] += 1
        shown = () if measuring else self._proposal(self.marginals[word])
        predicted = self.tagger.tags[self._predicted[word]] if measuring else None
        return Question(words[index], words, index, position, (position,), shown, predicted)

    @cached_property
    def _predicted(self) -> Ints:
        return self.tagger.predict(self.sample)

    def _in_general(self, kind: int) -> Question:
        """Its examples are short: from the user's text, with a translation, and of a rival tag."""
        self.is_answered[kind] = True
        self.times_asked[kind] += 1
        uses = self._uses(kind)
        totals = self.marginals[uses].sum(axis=0)
        lengths = self.sample.lengths[self.sample.sentence_of[uses]]
        uses = uses[np.argsort(abs(lengths - EXAMPLE_LENGTH), kind="stable")]
        is_own, is_rival = self.is_own[uses], self.marginals[uses].argmax(axis=1) != totals.argmax()
        best = [*uses[is_own][:1], *uses[~is_own][:1], *uses[is_rival][:1], *uses[:EXAMPLES]]
        examples = tuple(dict.fromkeys(self.positions[best].tolist()))[:EXAMPLES]
        word = self.text.vocabulary[kind]
        return Question(word, None, None, examples[0], examples, self._proposal(totals))

    def _proposal(self, chances: Floats) -> tuple[str, ...]:
        order = np.argsort(-chances, kind="stable")
        return tuple(
            self.tags[tag] for tag in order if chances[tag] >= PROPOSED_SHARE * chances.max()
        )

    def _mark_asked(self, words: tuple[str, ...], index: int) -> None:
        self.is_asked[[start + index for start in self.copies.get(words, ())]] = True

    def _uses(self, kind: int) -> Ints:
        return self.by_type[self.type_starts[kind] : self.type_starts[kind + 1]]

    def _summed(self, by_word: Floats | Flags) -> Floats:
        return np.bincount(self.text.ids, by_word, len(self.text.vocabulary)).astype(np.float64)


def _asked_uses(
    answers: Sequence[Answer], given: Supervision
) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each as a sentence and a place in it."""
    for answer in answers:
        if answer.words is not None and answer.index is not None:
            yield answer.words, answer.index
    for treebank in given.sentences:
        corpus = treebank.corpus
        sentences = list(map(tuple, corpus.sentences()))
        for word in np.flatnonzero(treebank.labels != UNTAGGED).tolist():
            sentence = corpus.sentence_of[word]
            yield sentences[sentence], word - corpus.offsets[sentence]
