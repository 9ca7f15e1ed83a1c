"""Weigh what an encoder says with what projection says, in proportion to the trust in it."""

from dataclasses import replace

import numpy as np

from tagbridge.runtime.arrays import Floats, Ints, normalized, sum_rows
from tagbridge.taggers.adjusting import tempered
from tagbridge.taggers.crf import CrfTagger
from tagbridge.taggers.editing import shifted
from tagbridge.text.corpus import Corpus

# No tag is ruled out by one part alone.
FLOOR = 0.01


def spread(text: Corpus, read: Ints, marginals: Floats, unread: float) -> tuple[Floats, Floats]:
    """A posterior and a weight for every word, from the `marginals` of the words `read`.

    Any other word goes by the read uses of its type, and with none has every tag alike.
    """
    ids, size = text.folded.ids, len(text.folded.vocabulary)
    posteriors = normalized(sum_rows(ids[read], marginals, size) + 2 * FLOOR)[ids]
    posteriors[read] = marginals
    # Unread uses of a word that was often read would only drown its rarer tags.
    weights = (np.bincount(ids[read], minlength=size) < 2)[ids] * np.float32(unread)
    weights[read] = 1
    return posteriors, weights


def pooled(encoded: Floats, projected: Floats, share: float) -> Floats:
    """The geometric mean of two posteriors, in which the first has that `share`."""
    return normalized((encoded + 1e-6) ** share * (projected + FLOOR) ** (1 - share))


def averaged(student: CrfTagger, projected: CrfTagger, share: float) -> CrfTagger:
    """The same of two CRFs with the same features and tags, which is again a CRF."""
    ours, theirs = tempered(student, share), tempered(projected, 1 - share)
    both = shifted(ours, [(theirs.keys, theirs.weights.astype(np.float32))])
    return replace(both, transitions=ours.transitions + theirs.transitions)
