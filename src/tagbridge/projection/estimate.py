"""How good an induced tagger is likely to be, judged without any tagged target text."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from tagbridge.projection.task import Task
from tagbridge.projection.votes import Votes
from tagbridge.runtime.arrays import normalized, sum_rows
from tagbridge.settings.projection import EstimateSettings

FEWEST_WORDS = 10_000
SCANT_COVERAGE = 0.8
# Projected tags agree with each other more than with the truth, so a tagger is too sure of them.
INVERSE_TEMPERATURE_BY_ACCURACY = {65: 0.28, 80: 0.4, 90: 0.55}
INVERSE_TEMPERATURE_IF_REVIEWED = 0.5


@dataclass(frozen=True)
class Estimate:
    """Three shares, from 0 to 1.

    `coverage`: the words of new text that training will have seen, by Good and Turing's rule.
    `linked`: the words that both directions of the aligner surely link to a source word.
    `consistency`: the votes that the other uses of the same word predict.
    """

    coverage: float
    linked: float
    consistency: float
    words: int
    is_reviewed: bool
    settings: EstimateSettings

    @classmethod
    def of(cls, task: Task, votes: Votes) -> Self:
        if len(task.sources) > 1:  # a mean of votes is softer than any one, but no worse
            votes = Votes.of(replace(task, sources=[task.best_source]), votes.types)
        target, types = task.target.folded, votes.types
        words = np.flatnonzero(~votes.settled[: target.word_count])
        by_type = sum_rows(types.ids, votes.weights, len(types))
        sample = words[:: len(words) // 50_000 + 1]
        own = votes.weights[sample]
        others = normalized(np.maximum(by_type[types.ids[sample]] - own, 0))
        strength = own.sum(axis=1)
        predicted = (own * others).sum() / max((strength * others.sum(axis=1)).sum(), 1)
        return cls(
            1 - float((target.counts == 1).sum()) / target.word_count,
            float(strength.sum()) / max(len(sample), 1),
            float(predicted),
            target.word_count,
            bool(task.supervision),
            task.settings.estimate,
        )

    @property
    def accuracy(self) -> float:
        """In per cent, before any answers or tagged sentences are counted."""
        return min(100 * self.consistency + self.settings.offset, 92)

    @property
    def inverse_temperature(self) -> float:
        """The factor on a tagger's scores that makes its confidence match its accuracy."""
        accuracies, factors = zip(*INVERSE_TEMPERATURE_BY_ACCURACY.items(), strict=True)
        found = float(np.interp(round(self.accuracy), accuracies, factors))
        return max(found, INVERSE_TEMPERATURE_IF_REVIEWED * self.is_reviewed)

    @property
    def next_step(self) -> str:
        if self.coverage < SCANT_COVERAGE or self.words < FEWEST_WORDS:
            return "Many words of new text will be unknown: add parallel text, or --text."
        if not self.is_reviewed:
            return "Have a speaker check the 100 words that `tagbridge review` lists."
        return "Tag 50 sentences by correcting `tagbridge tag`, and pass them as --gold."

    def findings(self) -> dict[str, Any]:
        measures = ("coverage", "linked", "consistency")
        shares: dict[str, Any] = {name: round(getattr(self, name), 3) for name in measures}
        summary = "There is too little parallel text to estimate accuracy."
        if self.words >= FEWEST_WORDS:
            shares |= {"accuracy": round(self.accuracy), "margin": self.settings.margin}
            before = " before your answers, which add to it" if self.is_reviewed else ""
            margin = f"give or take {self.settings.margin}"
            summary = f"Estimated accuracy{before}: {self.accuracy:.0f}%, {margin}."
        quality = shares | {"summary": summary, "next_step": self.next_step}
        return {"quality": quality, "messages": [summary, f"Next: {self.next_step}"]}
