"""Find an answer's word again after its sentence was edited, or split in another way."""

from difflib import SequenceMatcher

import numpy as np

from tagbridge.text.normalize import fold
from tagbridge.workspace.learning import Answer
from tagbridge.workspace.log import Entry
from tagbridge.workspace.texts import Texts

CANDIDATES = 5
# An edited sentence keeps this share of its letters in words that have not changed.
LEAST_KEPT = 0.7
# Where a sentence was cut in two or two were joined, the shorter has at least so many words.
SHORTEST_PIECE = 3

Words = tuple[str, ...]


class Placer:
    """An answer whose sentence is gone keeps its own copy of it, and is still learned from."""

    def __init__(self, texts: Texts) -> None:
        self.texts = texts
        self._moves: dict[tuple[Words, str | None], dict[int, tuple[Words, int]]] = {}

    def placed(self, entry: Entry) -> Answer:
        words, index = entry.words, entry.index
        if words is not None and index is not None:
            if (words, entry.text) not in self._moves:
                self._moves[words, entry.text] = self._moved(words, entry.text)
            words, index = self._moves[words, entry.text].get(index, (words, index))
        return Answer(entry.word, entry.tags, words, index, entry.predicted)

    def _moved(self, old: Words, text: str | None) -> dict[int, tuple[Words, int]]:
        """For each word that can be found again, its new sentence and its place there."""
        if self.texts.sentences_of(old):
            return {}
        found = [(_matches(old, new), new) for new in self._candidates(old, text)]
        moves: dict[int, tuple[Words, int]] = {}
        for matches, new in sorted(found, key=lambda each: (-len(each[0]), len(each[1]))):
            if not matches.keys() & moves.keys():
                moves |= {index: (new, place) for index, place in matches.items()}
        return moves

    def _candidates(self, old: Words, text: str | None) -> list[Words]:
        """The sentences of the same text that share most of its rarer words."""
        corpus, known = self.texts.corpus.folded, self.texts.folded_types
        weights = np.zeros(len(corpus.vocabulary))
        types = [known[word] for word in map(fold, old) if word in known]
        weights[types] = 1 / np.maximum(corpus.counts[types], 1)
        scored = []
        for part in (part for part in self.texts.parts if part.name == text):
            piece = corpus.part(part.first, part.end)
            shared = np.bincount(piece.sentence_of, weights[piece.ids])
            best = np.argsort(-shared, kind="stable")[:CANDIDATES].tolist()
            scored += [(-shared[k], part.first + k) for k in best if shared[k]]
        return [self.texts.words(sentence) for _, sentence in sorted(scored)[:CANDIDATES]]


def _matches(old: Words, new: Words) -> dict[int, int]:
    """The places of the words that stayed, if `new` is what became of `old`."""
    before, after = list(map(fold, old)), list(map(fold, new))
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    matches = {a + k: b + k for a, b, size in blocks for k in range(size)}
    letters = sorted(("".join("".join(each).split()) for each in (before, after)), key=len)
    is_piece = min(len(old), len(new)) >= SHORTEST_PIECE and letters[0] in letters[1]
    is_edited = sum(len(before[k]) for k in matches) >= LEAST_KEPT * len(letters[1])
    return matches if letters[0] == letters[1] or is_piece or is_edited else {}
