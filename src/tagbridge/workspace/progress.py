"""Accuracy as the person's own answers measure it.

A measuring question is about a word drawn at random from those that nobody has tagged. It is scored
against the tag that the model gave before, so neither the choice nor the learning flatters it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from statistics import NormalDist

from tagbridge.workspace.learning import Answer

CONFIDENCE = 0.95
# Older scores belong to a worse tagger, so only this share counts, once there are enough.
RECENT_SHARE = 2 / 3
FEWEST_COUNTED = 10
# Even those lag behind a tagger that is learning fast, so this share can raise the upper bound.
LATEST_SHARE = 1 / 4


@dataclass(frozen=True)
class Measurement:
    """In per cent, from `count` scored words, when `answers` answers had been given."""

    accuracy: float
    low: float
    high: float
    count: int
    answers: int


def history(answers: Sequence[Answer]) -> list[Measurement]:
    """A measurement for each measuring question that was answered with a tag.

    A word that is answered again is scored once: its first prediction against its last tags.
    """
    latest = {(each.words, each.index): each.tags for each in answers}
    found, right = [], [0]
    for given, answer in enumerate(answers, 1):
        if answer.predicted is not None and (tags := latest.pop((answer.words, answer.index), ())):
            right.append(right[-1] + (answer.predicted in tags))
            scored = len(right) - 1
            count = min(scored, max(FEWEST_COUNTED, round(RECENT_SHARE * scored)))
            share = (right[-1] - right[-1 - count]) / count
            low, high = _wilson(share, count)
            few = ceil(LATEST_SHARE * scored)
            high = max(high, _wilson((right[-1] - right[-1 - few]) / few, few)[1])
            found.append(Measurement(100 * share, low, high, count, given))
    return found


def measured(answers: Sequence[Answer]) -> Measurement | None:
    return next(reversed(history(answers)), None)


def _wilson(share: float, count: int) -> tuple[float, float]:
    """Wilson's score interval, which holds for few trials and for shares near one."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    middle = count * share + z * z / 2
    reach = z * sqrt(count * share * (1 - share) + z * z / 4)
    scale = 100 / (count + z * z)
    return max((middle - reach) * scale, 0), min((middle + reach) * scale, 100)
