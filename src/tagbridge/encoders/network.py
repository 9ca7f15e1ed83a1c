"""A pretrained network that gives each word a vector in its context. It needs PyTorch."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch

from tagbridge.encoders.quantized import quantized
from tagbridge.encoders.subwords import Batch, Frame, Pieces
from tagbridge.runtime.arrays import Floats, chunks, sum_rows
from tagbridge.runtime.progress import track
from tagbridge.runtime.pytorch import one_thread
from tagbridge.runtime.threads import ordered_map
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import canonical
from tagbridge.text.sampling import distinct

WORDS_PER_CHUNK = 1 << 14
# What SentencePiece and byte-level vocabularies write for a space that stands alone.
_SPACES = (["▁"], ["Ġ"])


@dataclass(frozen=True, eq=False)
class Encoder:
    """`network` is a model of `transformers`, and `splitter` a tokeniser of `tokenizers`."""

    origin: str
    network: Any
    splitter: Any
    frame: Frame
    unknown: int

    @property
    def width(self) -> int:
        return int(self.network.config.hidden_size)

    def quantized(self) -> Self:
        """A faster copy with nearly the same vectors, which can be neither trained nor saved."""
        with one_thread():
            return replace(self, network=quantized(self.network))

    def pieces(self, corpus: Corpus) -> Pieces:
        """Every word has at least one."""
        used, ids = np.unique(corpus.ids, return_inverse=True)
        words = [canonical(corpus.vocabulary[each]) for each in used.tolist()]
        return Pieces.of(Corpus(ids, corpus.offsets, words), list(map(self._spelling, words)))

    def _spelling(self, word: str) -> list[int]:
        split = self.splitter.encode(word, add_special_tokens=False)
        # A lone space before punctuation costs time, and running text has none there.
        spaced = not word[:1].isalnum() and split.tokens[:1] in _SPACES
        return split.ids[spaced:] or [self.unknown]

    def encode(self, corpus: Corpus, reduce: Callable[[Floats], Floats] = np.asarray) -> Floats:
        """A row for each word: its vector, or what `reduce` makes of that.

        A repeated sentence is read once, and only the reduced rows of a long text are held.
        """
        firsts, numbers = distinct(corpus)
        text = corpus.select(firsts)
        # Sentences of like length share a chunk, which fills its batches.
        order = np.argsort(text.lengths, kind="stable")
        text = text.select(order)
        parts = [reduce(np.zeros((0, self.width), np.float16))]
        for first, end in track("Encoding text", chunks(text.offsets, WORDS_PER_CHUNK)):
            parts.append(reduce(self.vectors(text.select(np.arange(first, end)))))
        return np.concatenate(parts)[text.positions(np.argsort(order)[numbers])]

    def vectors(self, corpus: Corpus) -> Floats:
        """For each word, the mean of its pieces' vectors, in half precision."""
        pieces = self.pieces(corpus)
        batches = pieces.batches(self.frame)
        found = np.empty((len(pieces.ids), self.width), np.float32)
        with one_thread():
            for batch, rows in zip(batches, ordered_map(self._read, batches), strict=True):
                found[batch.places] = rows
        means = sum_rows(pieces.word_of, found, corpus.word_count)
        means /= pieces.counts[:, None]
        return means.astype(np.float16)

    def states(self, batch: Batch) -> Any:
        """A tensor with a row for each scored piece."""
        ids, mask, scored = (torch.from_numpy(each).to(self.network.device) for each in batch[:3])
        return self.network(input_ids=ids, attention_mask=mask.long())[0][scored].float()

    def _read(self, batch: Batch) -> Floats:
        with torch.inference_mode():
            rows: Floats = self.states(batch).cpu().numpy()
        return rows
