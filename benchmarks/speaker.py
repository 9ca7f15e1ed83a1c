"""A simulated speaker, who answers from a task's `gold` file."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.segmented import Treebank


class Speaker:
    def __init__(self, gold: Path) -> None:
        self.treebank = treebank = read_treebank(TextFile(gold))
        self.uses: dict[str, Counter[str]] = defaultdict(Counter)
        for word, label in zip(treebank.corpus.folded.words(), treebank.labels, strict=True):
            self.uses[word][treebank.tags[label]] += 1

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
