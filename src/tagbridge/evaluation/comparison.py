"""The results of several systems, side by side."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import mean, stdev
from typing import Any, Self

import numpy as np

from tagbridge.evaluation.scores import Mistake, Scores
from tagbridge.evaluation.significance import paired_p_value


@dataclass(frozen=True, eq=False)
class Measured:
    """A system's scores, and how long it took to train."""

    scores: Scores
    seconds: float
    cpu_seconds: float

    def to_plain(self) -> dict[str, Any]:
        scores = vars(self.scores)
        counts = {name: scores[name].tolist() for name in ("counts", "by_sentence")}
        others = {name: scores[name] for name in ("overlapping_sentences", "seed", "mistakes")}
        times = {"seconds": self.seconds, "cpu_seconds": self.cpu_seconds}
        return {"tags": list(self.scores.tags)} | counts | others | times

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> Self:
        scores = Scores(
            tuple(plain["tags"]),
            np.array(plain["counts"], np.int64),
            np.array(plain["by_sentence"], np.int64),
            plain["overlapping_sentences"],
            plain["seed"],
            [Mistake(*mistake) for mistake in plain["mistakes"]],
        )
        return cls(scores, plain["seconds"], plain["cpu_seconds"])


@dataclass(frozen=True, eq=False)
class Row:
    """`against` is the row that this one is tested against; `published` a figure from elsewhere.

    There is a run for each seed. `scores` and the test are of the first.
    """

    name: str
    test: str
    runs: list[Measured]
    published: float | None = None
    against: "Row | None" = None

    @property
    def measured(self) -> Measured:
        return self.runs[0]

    @property
    def accuracy(self) -> float:
        """The mean over the seeds."""
        return mean(run.scores.accuracy for run in self.runs)

    @property
    def spread(self) -> float | None:
        """Its standard deviation, if there are several."""
        return stdev(run.scores.accuracy for run in self.runs) if self.runs[1:] else None

    @property
    def scores(self) -> Scores:
        return self.measured.scores

    @property
    def gain(self) -> float | None:
        return self.accuracy - self.against.accuracy if self.against else None

    @property
    def p_value(self) -> float | None:
        if self.against is None:
            return None
        ours, theirs = self.scores.by_sentence[:, 0], self.against.scores.by_sentence[:, 0]
        return paired_p_value(ours, theirs, self.scores.seed)

    def to_json(self) -> dict[str, Any]:
        matrix = {"tags": list(self.scores.tags), "words": self.scores.confusion_matrix.tolist()}
        return {
            "name": self.name,
            "test": self.test,
            "published": self.published,
            "baseline": self.against.name if self.against else None,
            "gain": self.gain,
            "p_value": self.p_value,
            "seconds": self.measured.seconds,
            "cpu_seconds": self.measured.cpu_seconds,
            **self.scores.to_json(),
            "accuracy": self.accuracy,
            "spread": self.spread,
            "by_seed": {run.scores.seed: run.scores.accuracy for run in self.runs},
            "confusion_matrix": matrix,
        }


@dataclass(frozen=True, eq=False)
class Comparison:
    rows: list[Row]

    def __getitem__(self, name: str) -> Row:
        return {row.name: row for row in self.rows}[name]

    def to_json(self) -> dict[str, Any]:
        return {"rows": [row.to_json() for row in self.rows]}
