"""Words as the pieces that an encoder reads, cut into windows and gathered into batches."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tagbridge.runtime.arrays import Flags, Ints, offsets_of, ranges
from tagbridge.text.corpus import Corpus

PIECES_PER_BATCH = 1536
# A window's padding depends on its own length alone, and so its vectors do too.
WIDTH_STEP = 4


class Frame(NamedTuple):
    """The special pieces around a window, and how many others fit between them."""

    opening: list[int]
    closing: list[int]
    padding: int
    room: int


class Batch(NamedTuple):
    """A row for each window. The `scored` cells, in order, hold the pieces at `places`."""

    ids: Ints
    mask: Flags
    scored: Flags
    places: Ints


@dataclass(frozen=True, eq=False)
class Pieces:
    """Sentence `s` is `ids[offsets[s]:offsets[s + 1]]`. Word `w` has `counts[w]` pieces."""

    ids: Ints
    offsets: Ints
    counts: Ints

    @classmethod
    def of(cls, corpus: Corpus, spellings: list[list[int]]) -> "Pieces":
        """`spellings` has the pieces of each type."""
        sizes = np.array(list(map(len, spellings)), np.int64)
        flat = np.array([piece for spelling in spellings for piece in spelling], np.int64)
        counts = sizes[corpus.ids]
        ids = flat[ranges(offsets_of(sizes)[corpus.ids], counts)]
        return cls(ids, offsets_of(counts)[corpus.offsets], counts)

    @property
    def word_of(self) -> Ints:
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def batches(self, frame: Frame, size: int = PIECES_PER_BATCH) -> list[Batch]:
        """Windows of like length. Every piece is scored in exactly one."""
        windows = self._windows(frame.room)
        lengths = windows[:, 3] - windows[:, 0] + len(frame.opening) + len(frame.closing)
        widths = -(-lengths // WIDTH_STEP) * WIDTH_STEP
        batches = []
        for width in np.unique(widths).tolist():
            alike = windows[widths == width]
            count = min(-(-len(alike) * width // size), len(alike))
            batches += [self._batch(part, width, frame) for part in np.array_split(alike, count)]
        return batches

    def _windows(self, room: int) -> Ints:
        """Rows of: start, first scored piece, end of the scored pieces, end."""
        margin = room // 8
        rows = []
        for start, end in zip(self.offsets[:-1].tolist(), self.offsets[1:].tolist(), strict=True):
            step = room if end - start <= room else room - 2 * margin
            for first in range(start, end, step):
                last = min(first + step, end)
                stop = min(max(first - margin, start) + room, end)
                rows.append((max(stop - room, start), first, last, stop))
        return np.array(rows, np.int64).reshape(-1, 4)

    def _batch(self, windows: Ints, width: int, frame: Frame) -> Batch:
        ids = np.full((len(windows), width), frame.padding, np.int64)
        mask, scored = np.zeros((2, *ids.shape), np.bool_)
        for row, (start, first, last, stop) in enumerate(windows.tolist()):
            framed = [*frame.opening, *self.ids[start:stop].tolist(), *frame.closing]
            ids[row, : len(framed)], mask[row, : len(framed)] = framed, True
            shift = len(frame.opening) - start
            scored[row, first + shift : last + shift] = True
        return Batch(ids, mask, scored, ranges(windows[:, 1], windows[:, 2] - windows[:, 1]))
