"""Hard projection in one direction: each target word takes the tag of one source word."""

import numpy as np

from tagbridge.aligners.links import Links
from tagbridge.aligners.symmetrize import forward
from tagbridge.runtime.arrays import Ints
from tagbridge.text.tagset import UNTAGGED


def copy_tags(links: Links, source_labels: Ints) -> Ints:
    """For each target word of the bitext, the label of its likeliest source word, or `UNTAGGED`."""
    chosen = links.keep(forward(links))
    labels = np.full(links.bitext.target.word_count, UNTAGGED, np.int32)
    labels[chosen.target] = source_labels[chosen.source]
    return labels
