"""The pages of `evaluate` and `compare`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagbridge.evaluation.comparison import Comparison, Row
from tagbridge.evaluation.scores import Scores
from tagbridge.formats.textfile import PathLike
from tagbridge.report.page import write_page
from tagbridge.runtime.arrays import Ints
from tagbridge.text.tagset import TagSet

TAGS_MAPPED = 20


class HeatMap(NamedTuple):
    """A row for each gold tag, of (words, percentage of the row) for each tag given."""

    title: str
    tags: list[str]
    rows: list[list[tuple[int, float]]]

    @classmethod
    def of(cls, title: str, matrix: Ints, own_tags: TagSet, tags: list[str]) -> "HeatMap":
        places = [own_tags.index(tag) if tag in own_tags else -1 for tag in tags]
        padded = np.pad(matrix, (0, 1))
        counts = padded[np.ix_(places, places)]
        shares = 100 * counts / np.maximum(padded[places].sum(axis=1, keepdims=True), 1)
        rows = zip(counts.tolist(), shares.tolist(), strict=True)
        return cls(title, tags, [list(zip(*row, strict=True)) for row in rows])


def _mapped_tags(group: Sequence[Scores]) -> list[str]:
    """The same axes for maps that stand side by side."""
    words = {tag: each.words for scores in group for tag, each in scores.per_tag.items()}
    return sorted(sorted(words, key=lambda tag: -words[tag])[:TAGS_MAPPED])


def write_evaluation(path: PathLike, scores: Scores, gold_name: str) -> None:
    tags = _mapped_tags([scores])
    titles = {"Known words": scores.counts[1], "Unknown words": scores.counts[0]}
    maps = [HeatMap.of(title, matrix, scores.tags, tags) for title, matrix in titles.items()]
    write_page(path, "evaluate", scores=scores, name=gold_name, maps=maps)


def write_comparison(path: PathLike, comparison: Comparison, experiment_name: str) -> None:
    by_test: dict[str, list[Row]] = {}
    for row in comparison.rows:
        by_test.setdefault(row.test, []).append(row)
    tests = []
    for name, rows in by_test.items():
        tags = _mapped_tags([row.scores for row in rows])
        maps = [HeatMap.of(r.name, r.scores.confusion_matrix, r.scores.tags, tags) for r in rows]
        tests.append({"name": name, "rows": rows, "tags": tags, "maps": maps})
    write_page(path, "compare", name=experiment_name, tests=tests)
