"""A treebank translated word for word, which teaches a related language much of its grammar."""

from dataclasses import replace

import numpy as np

from tagbridge.aligners.links import Links
from tagbridge.text.evidence import Evidence

# A word is translated if this share of its uses goes to one target word.
LEAST_SHARE = 0.3


def parallelism(links: Links) -> float:
    """The share of pairs of adjacent source words that are linked to adjacent target words."""
    sure = links.agreement > 0.5
    kept = (np.diff(links.source[sure]) == 1) & (np.diff(links.target[sure]) == 1)
    return float(kept.sum()) / max(links.bitext.source.word_count, 1)


def translated(evidence: Evidence, links: Links) -> Evidence:
    """Each word in place of which one target word mostly stands is replaced; the others stay."""
    source, target = links.bitext.source.folded, links.bitext.target.folded
    words, translations, counts = links.type_pairs
    strong = np.flatnonzero(counts > LEAST_SHARE * source.counts[words])
    lexicon = {
        source.vocabulary[words[pair]]: target.vocabulary[translations[pair]]
        for pair in strong[np.argsort(counts[strong], kind="stable")].tolist()
    }

    def translation(word: str) -> str:
        found = lexicon.get(word.lower())
        return word if found is None else found.capitalize() if word[:1].isupper() else found

    return replace(evidence, corpus=evidence.corpus.canonical.map_types(translation))
