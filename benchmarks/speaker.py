"""A simulated speaker, who answers from a task's `gold` file."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.evidence import Evidence


class Speaker:
    def __init__(self, gold: Path) -> None:
        self.treebank = treebank = read_treebank(TextFile(gold))
        self.uses: dict[str, Counter[str]] = defaultdict(Counter)
        for word, label in zip(treebank.corpus.folded.words(), treebank.labels, strict=True):
            self.uses[word][treebank.tags[label]] += 1

    def answers(self, words: Iterable[str]) -> Dictionary:
        """The tags with a quarter of a word's uses, else its commonest; none for a new word."""
        return Dictionary({word: self._tags(self.uses[word]) for word in words})

    def sentences(self, count: int) -> Evidence:
        chosen = np.random.default_rng(0).permutation(len(self.treebank.corpus))[:count]
        return self.treebank.evidence().select(chosen)

    @staticmethod
    def _tags(uses: Counter[str]) -> frozenset[str]:
        frequent = [tag for tag, count in uses.items() if 4 * count >= uses.total()]
        return frozenset(frequent or [tag for tag, _ in uses.most_common(1)])
