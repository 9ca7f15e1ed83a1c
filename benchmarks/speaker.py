"""A simulated speaker, who answers from a task's `gold` file."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.normalize import fold
from tagbridge.text.segmented import Treebank
from tagbridge.workspace.questions import Question

SECONDS_IN_GENERAL, SECONDS_IN_CONTEXT = 5.0, 3.4


class Speaker:
    """A share `wrong` of its replies are another tag, at random."""

    def __init__(self, gold: Path, wrong: float = 0, seed: int = 0) -> None:
        self.wrong, self.random = wrong, np.random.default_rng(seed)
        self.treebank = treebank = read_treebank(TextFile(gold))
        self.uses: dict[str, Counter[str]] = defaultdict(Counter)
        for word, label in zip(treebank.corpus.folded.words(), treebank.labels, strict=True):
            self.uses[word][treebank.tags[label]] += 1
        corpus = treebank.corpus
        self.starts = dict(zip(map(tuple, corpus.sentences()), corpus.offsets, strict=False))

    def knows(self, question: Question) -> list[str]:
        """The right tags, or none for what its file lacks."""
        if question.words is None:
            return sorted(self._tags(self.uses[fold(question.word)]))
        if question.words not in self.starts:
            return []
        label = self.treebank.labels[self.starts[question.words] + question.index]
        return [self.treebank.tags[label]]

    def reply(self, question: Question) -> tuple[list[str], float]:
        """Tags, and the seconds that they took."""
        tags = self.knows(question)
        if tags and self.random.random() < self.wrong:
            tags = [str(self.random.choice([t for t in self.treebank.tags if t not in tags]))]
        return tags, SECONDS_IN_GENERAL if question.words is None else SECONDS_IN_CONTEXT

    def answers(self, words: Iterable[str]) -> Dictionary:
        """The tags with a quarter of a word's uses, else its commonest; none for a new word."""
        return Dictionary({word: self._tags(self.uses[word]) for word in words})

    def sentences(self, count: int, seed: int = 0) -> Treebank:
        text, tags, labels = self.treebank.text, self.treebank.tags, self.treebank.labels
        chosen = np.random.default_rng(seed).permutation(len(text.corpus))[:count]
        return Treebank(text.select(chosen), tags, labels[text.corpus.positions(chosen)])

    @staticmethod
    def _tags(uses: Counter[str]) -> frozenset[str]:
        frequent = [tag for tag, count in uses.items() if 4 * count >= uses.total()]
        return frozenset(frequent or [tag for tag, _ in uses.most_common(1)])
