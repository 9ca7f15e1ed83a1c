"""Tables with a column for each tag of UPOS, and sums over their rows."""

import numpy as np

from tagbridge.projection.votes import add_votes
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.text.corpus import Corpus
from tagbridge.text.tagset import UPOS, TagSet


def as_upos(rows: Floats, tags: TagSet, missing: float = 0) -> Floats:
    """With a column for each tag of UPOS, and for no other."""
    if tags == UPOS:
        return rows
    padded = np.pad(rows, ((0, 0), (0, 1)), constant_values=missing)
    return padded[:, [tags.index(tag) if tag in tags else -1 for tag in UPOS]]


def gathered(rows: Ints, groups: Ints, weights: Floats | None, table: Floats, size: int) -> Floats:
    """For each group, the weighted sum of its rows of a table."""
    sums = np.zeros((size, table.shape[1]), np.float32)
    weights = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    add_votes(
        rows.astype(np.int32), groups.astype(np.int64), weights, np.ascontiguousarray(table), sums
    )
    return sums


def beside(text: Corpus, step: int, edge: int) -> Ints:
    """The position of each word's neighbour, or `edge` where its sentence has none."""
    others = np.arange(step, text.word_count + step)
    filled = text.lengths > 0
    others[text.offsets[:-1][filled] if step < 0 else text.offsets[1:][filled] - 1] = edge
    return others


def with_edge(tags: Floats) -> Floats:
    """One more row and column, for the edge of a sentence."""
    table = np.pad(tags, (0, 1))
    table[-1, -1] = 1
    return table
