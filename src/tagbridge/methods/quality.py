"""How good an induced tagger is likely to be, judged without any tagged target text."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from tagbridge.methods.ballot import Ballot
from tagbridge.methods.contract import Task
from tagbridge.runtime.arrays import normalized, sum_rows

# A straight line through the accuracies of the dev sets; `benchmarks.trust` tests it.
INTERCEPT, PER_COVERAGE, PER_AGREEMENT, PER_CONSISTENCY = 0.0, 0.0, 0.0, 1.0
MARGIN = 8
SCANT_COVERAGE = 0.8
LOOSE_AGREEMENT = 0.3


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
    is_reviewed: bool

    @classmethod
    def of(cls, task: Task, ballot: Ballot) -> Self:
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
            task.gold is not None or bool(task.dictionary.words),
        )

    @property
    def accuracy(self) -> float:
        """In per cent, before any answers or tagged sentences are counted."""
        slopes = PER_COVERAGE, PER_AGREEMENT, PER_CONSISTENCY
        line = INTERCEPT + np.dot(slopes, (self.coverage, self.agreement, self.consistency))
        return float(np.clip(100 * line, 20, 92))

    @property
    def next_step(self) -> str:
        if self.coverage < SCANT_COVERAGE:
            return "Many words of new text will be unknown: add parallel text, or --text."
        if not self.is_reviewed:
            return "Have a speaker check the 100 words that `tagbridge review` lists."
        return "Tag 50 sentences by correcting `tagbridge tag`, and pass them as --gold."

    def findings(self) -> dict[str, Any]:
        shares = {name: round(value, 3) for name, value in asdict(self).items()}
        del shares["is_reviewed"]
        accuracy = round(self.accuracy)
        before = " before your answers, which add to it" if self.is_reviewed else ""
        summary = f"Estimated accuracy{before}: {accuracy}%, give or take {MARGIN}."
        texts = {"summary": summary, "next_step": self.next_step}
        quality = shares | {"accuracy": accuracy, "margin": MARGIN} | texts
        return {"quality": quality, "messages": [summary, f"Next: {self.next_step}"]}
