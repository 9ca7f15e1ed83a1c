"""The last stage of the default method and the encoder's: a person's help corrects the tagger."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from tagbridge.methods.contract import Induced, Task
from tagbridge.projection.supervision import Learner
from tagbridge.runtime.arrays import normalized
from tagbridge.taggers.contract import Tagger
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.evidence import Evidence, widened
from tagbridge.text.supervision import NO_SUPERVISION

Result = TypeVar("Result", bound=Induced)

_NEXT_STEP = "Make a workspace with `tagbridge start`: it asks what helps most, and measures it."


def without_supervision(task: Task) -> Task:
    return replace(task, supervision=NO_SUPERVISION) if task.supervision else task


def supervised(task: Task, base: Result) -> Result:
    """`base` was induced without the task's supervision."""
    if not task.supervision:
        return base
    assert isinstance(base.tagger, CrfTagger)
    tagger = Learner(task, base.tagger).refit(task.supervision)
    projected = base.projected and corrected(base.projected, base.tagger, tagger)
    return replace(base, tagger=tagger, projected=projected, findings=reviewed(base.findings))


def corrected(evidence: Evidence, before: Tagger, after: Tagger) -> Evidence:
    """Each word's weight leaves the tags that lost probability, for those that gained it."""
    if after is before:
        return evidence
    old = widened(before.probabilities(evidence.corpus), before.tags, after.tags) + 1e-9
    new = after.probabilities(evidence.corpus)
    weights = normalized(evidence.weights_over(after.tags)) * np.minimum(new / old, 1)
    moved = np.maximum(1 - weights.sum(axis=1, keepdims=True), 0)
    weights += moved * normalized(np.maximum(new - old, 0) + 1e-9)
    return replace(evidence, tags=after.tags, tag_weights=weights.astype(np.float32) + 1e-6)


def reviewed(findings: dict[str, Any]) -> dict[str, Any]:
    """The findings of a run without supervision, as they read after it."""
    if "quality" not in findings:
        return findings
    quality = findings["quality"]
    summary = quality["summary"].replace(":", " before your answers, which add to it:", 1)
    step = _NEXT_STEP if "review" in quality["next_step"] else quality["next_step"]
    messages = [
        each.replace(quality["summary"], summary).replace(quality["next_step"], step)
        for each in findings["messages"]
    ]
    quality = quality | {"summary": summary, "next_step": step}
    return findings | {"quality": quality, "messages": messages}
