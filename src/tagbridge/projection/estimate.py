"""How accurate an induced tagger is likely to be, by regressions learned with the combiner."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from tagbridge.projection.combiner.network import Network
from tagbridge.projection.measures import Measures
from tagbridge.projection.task import Task
from tagbridge.projection.votes import source_weights
from tagbridge.taggers.contract import Tagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.sampling import spread_sample

FEWEST_WORDS = 10_000
# Less of `--text` says too little of itself.
FEWEST_TEXT_WORDS = 200
SCANT_COVERAGE = 0.8
WIDEST_GAP = 9


def mean_confidence(tagger: Tagger, text: Corpus) -> float:
    return float(tagger.probabilities(spread_sample(text)).max(axis=1).mean())


@dataclass(frozen=True)
class Estimate:
    """`accuracy`, in per cent, is for the task's `text`, or else for text of another kind than the
    translations. `coverage` is the share of the text's words that the translations have, or else
    that of more text like them, by Good and Turing's rule.

    `inverse_temperature` makes the tagger's confidence match its accuracy.
    """

    task: Task
    measures: Measures
    accuracy: float
    accuracy_on_like_text: float
    margin: int
    coverage: float
    is_of_text: bool
    inverse_temperature: float

    @classmethod
    def of(cls, task: Task, measures: Measures, tagger: Tagger, network: Network) -> Self:
        target, text = task.target.folded, task.untagged.folded
        coverage = 1 - float((target.counts == 1).sum()) / target.word_count
        confidence = mean_confidence(tagger, task.target)
        accuracy = network.regression("accuracy", [*measures, confidence])
        alike = network.regression("accuracy_on_text", [*measures, confidence, coverage])
        is_of_text = task.text is not None and task.text.word_count >= FEWEST_TEXT_WORDS
        if task.text is not None and is_of_text:
            known = np.bincount(text.ids[: target.word_count], minlength=len(text.vocabulary)) > 0
            coverage = float(known[text.ids[target.word_count :]].mean())
            on_text = mean_confidence(tagger, task.text)
            accuracy = network.regression("accuracy_on_text", [*measures, on_text, coverage])
        settings = task.settings.estimate
        accuracy = float(np.clip(accuracy - settings.caution, 1, 95))
        alike = float(np.clip(alike - settings.caution, accuracy, 95))
        factor = np.exp(network.regression("log_inverse_temperature", [*measures, confidence]))
        factor = float(np.clip(factor * settings.inverse_temperature, 0.2, 1.5))
        # The further the text is from the translations, the less can be known.
        margin = settings.margin + round(min(alike - accuracy, WIDEST_GAP))
        return cls(task, measures, accuracy, alike, margin, coverage, is_of_text, factor)

    def findings(self) -> dict[str, Any]:
        shares = {"coverage": self.coverage} | {
            name: getattr(self.measures, name) for name in ("linked", "consistency")
        }
        quality: dict[str, Any] = {name: round(share, 3) for name, share in shares.items()}
        quality["coverage_of"] = "your text" if self.is_of_text else "text like the translations"
        if self.task.target.word_count >= FEWEST_WORDS:
            quality |= {"accuracy": round(self.accuracy), "margin": self.margin}
        weights = source_weights(self.task)
        sources = [
            {"name": Path(source.name).name, "weight": round(float(weight / weights.sum()), 2)}
            for source, weight in zip(self.task.sources, weights, strict=True)
        ]
        counted = ", ".join(f"{each['name']} {each['weight']:.0%}" for each in sources)
        messages = [f"Sources that counted: {counted}."] if sources[1:] else []
        quality |= {"summary": self._summary(), "next_step": self._next_step()}
        messages += [quality["summary"], f"Next: {quality['next_step']}"]
        return {"quality": quality, "sources": sources, "messages": messages}

    def _summary(self) -> str:
        if self.task.target.word_count < FEWEST_WORDS:
            return "There is too little parallel text to estimate accuracy."
        figure = f"{self.accuracy:.0f}%, give or take {self.margin}"
        if self.is_of_text:
            known = f"The translations have {self.coverage:.0%} of its words."
            return f"Estimated accuracy on your text: {figure}. {known}"
        gap = max(round(self.accuracy_on_like_text - self.accuracy), 1)
        lower = f"about {gap} point{'s' * (gap > 1)} lower than text like the translations"
        return f"Estimated accuracy on other kinds of text: {figure}. They score {lower}."

    def _next_step(self) -> str:
        if self.task.target.word_count < FEWEST_WORDS:
            return "Many words of new text will be unknown: add parallel text."
        if self.coverage < SCANT_COVERAGE and self.task.text is None:
            return "Many words of new text will be unknown: give the texts to tag as --text."
        return "A speaker's hour helps most: `tagbridge start` asks, or `review` lists 100 words."
