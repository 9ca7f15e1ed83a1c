"""How good an induced tagger is likely to be, judged without any tagged target text."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from tagbridge.methods.ballot import Ballot, linked_share
from tagbridge.methods.contract import Task
from tagbridge.runtime.arrays import normalized, sum_rows

# On the dev sets accuracy lay this far above consistency, and no other measure added to that.
OFFSET = 4
MARGIN = 8
FEWEST_WORDS = 10_000
SCANT_COVERAGE = 0.8
# Projected tags agree with each other more than with the truth, so a tagger is too sure of them.
SHARPNESS_BY_ACCURACY = {65: 0.28, 80: 0.4, 90: 0.55}
SHARPNESS_IF_REVIEWED = 0.5


@dataclass(frozen=True)
class Quality:
    """Three shares, from 0 to 1.

    `coverage`: the words of new text that training will have seen, by Good and Turing's rule.
    `agreement`: the words that both directions of the aligner surely link to a source word.
    `consistency`: the votes that the other uses of the same word foretell.
    """

    coverage: float
    agreement: float
    consistency: float
    words: int
    is_reviewed: bool

    @classmethod
    def of(cls, task: Task, ballot: Ballot) -> Self:
        if len(task.sources) > 1:  # a mean of votes is softer than any one, but no worse
            closest = max(task.sources, key=linked_share)
            ballot = Ballot.of(replace(task, sources=[closest]), ballot.types)
        target, types = task.target.folded, ballot.types
        words = np.flatnonzero(~ballot.settled[: target.word_count])
        by_type = sum_rows(types.ids, ballot.votes, len(types))
        sample = words[:: len(words) // 50_000 + 1]
        votes = ballot.votes[sample]
        others = normalized(np.maximum(by_type[types.ids[sample]] - votes, 0))
        strength = votes.sum(axis=1)
        foretold = (votes * others).sum() / max((strength * others.sum(axis=1)).sum(), 1)
        return cls(
            1 - float((target.counts == 1).sum()) / target.word_count,
            float(strength.sum()) / max(len(sample), 1),
            float(foretold),
            target.word_count,
            task.gold is not None or bool(task.dictionary.words),
        )

    @property
    def accuracy(self) -> float:
        """In per cent, before any answers or tagged sentences are counted."""
        return min(100 * self.consistency + OFFSET, 92)

    @property
    def sharpness(self) -> float:
        """The factor on a tagger's scores that makes its confidence match its accuracy."""
        accuracies, factors = zip(*SHARPNESS_BY_ACCURACY.items(), strict=True)
        found = float(np.interp(round(self.accuracy), accuracies, factors))
        return max(found, SHARPNESS_IF_REVIEWED * self.is_reviewed)

    @property
    def next_step(self) -> str:
        if self.coverage < SCANT_COVERAGE or self.words < FEWEST_WORDS:
            return "Many words of new text will be unknown: add parallel text, or --text."
        if not self.is_reviewed:
            return "Have a speaker check the 100 words that `tagbridge review` lists."
        return "Tag 50 sentences by correcting `tagbridge tag`, and pass them as --gold."

    def findings(self) -> dict[str, Any]:
        measures = ("coverage", "agreement", "consistency")
        shares: dict[str, Any] = {name: round(getattr(self, name), 3) for name in measures}
        summary = "There is too little parallel text to estimate accuracy."
        if self.words >= FEWEST_WORDS:
            shares |= {"accuracy": round(self.accuracy), "margin": MARGIN}
            before = " before your answers, which add to it" if self.is_reviewed else ""
            summary = f"Estimated accuracy{before}: {self.accuracy:.0f}%, give or take {MARGIN}."
        quality = shares | {"summary": summary, "next_step": self.next_step}
        return {"quality": quality, "messages": [summary, f"Next: {self.next_step}"]}
