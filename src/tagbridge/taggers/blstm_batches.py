"""How the BLSTM's training text is held out, cut up and batched."""

from collections.abc import Iterator

import numpy as np

from tagbridge.runtime.arrays import Ints, offsets_of, ranges
from tagbridge.taggers.blstm_network import Settings
from tagbridge.text.evidence import Evidence


def hold_out(
    evidence: Evidence, settings: Settings, random: np.random.Generator
) -> tuple[Ints, Ints]:
    """The sentences to train on and to validate on. Copies of a sentence stay on one side."""
    corpus = evidence.corpus
    useful = np.flatnonzero(np.bincount(corpus.sentence_of, evidence.word_weights, len(corpus)))
    spans = zip(corpus.offsets[useful], corpus.offsets[useful + 1], strict=True)
    first_copy: dict[bytes, int] = {}
    copies = [first_copy.setdefault(corpus.ids[a:b].tobytes(), n) for n, (a, b) in enumerate(spans)]
    originals = useful[np.array(copies, np.int64)]
    shuffled = random.permutation(np.unique(originals))
    chosen = shuffled[: int(settings.held_out * len(shuffled))]
    chosen = chosen[offsets_of(corpus.lengths[chosen])[:-1] < settings.most_held_out_words]
    is_held = np.isin(originals, chosen)
    training = useful[~is_held]
    # A handful of sentences leaves none to spare.
    return training, useful[is_held] if len(chosen) else training


def pieces(offsets: Ints, sentences: Ints, longest: int) -> tuple[Ints, Ints]:
    """The starts and lengths of the sentences, with longer ones cut into several."""
    starts, ends = offsets[sentences], offsets[sentences + 1]
    counts = -((starts - ends) // longest)
    cuts = np.repeat(starts, counts) + longest * ranges(np.zeros_like(counts), counts)
    return cuts, np.minimum(np.repeat(ends, counts) - cuts, longest)


def batches(lengths: Ints, size: int, random: np.random.Generator) -> Iterator[Ints]:
    """Endless epochs of batches, each of sentences of much the same length."""
    while True:
        order = np.argsort(lengths * random.uniform(1, 1.1, len(lengths)), kind="stable")
        for start in random.permutation(np.arange(0, len(order), size)):
            yield order[start : start + size]
