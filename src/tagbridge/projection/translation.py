"""A treebank translated word for word, which teaches a related language much of its grammar."""

from dataclasses import replace

import numpy as np

from tagbridge.aligners.cognates import signatures
from tagbridge.aligners.links import Links
from tagbridge.runtime.arrays import Floats, Hashes
from tagbridge.text.evidence import Evidence
from tagbridge.text.normalize import has_letter


def kinship(links: Links) -> float:
    """The share of links that join look-alikes. Names and numbers look alike anywhere, and so
    are left out."""
    source, target = links.bitext.source, links.bitext.target.folded
    words, translations, counts = links.type_pairs
    written = source.canonical
    is_common = np.array([has_letter(word) and word == word.lower() for word in written.vocabulary])
    counts = counts * np.isin(words, source.folded.ids[is_common[written.ids]], kind="table")
    likeness = _dice(
        signatures(source.folded.vocabulary)[words], signatures(target.vocabulary)[translations]
    )
    return float(counts[likeness > 0.5].sum() / max(counts.sum(), 1))


def _dice(ours: Hashes, theirs: Hashes) -> Floats:
    shared, *sizes = (np.bitwise_count(bits).sum(axis=1) for bits in (ours & theirs, ours, theirs))
    overlap: Floats = 2 * shared / sum(sizes)
    return overlap


def translated(evidence: Evidence, links: Links, least_share: float) -> Evidence:
    """A word is replaced if `least_share` of its uses go to one target word; the others stay."""
    source, target = links.bitext.source.folded, links.bitext.target.folded
    words, translations, counts = links.type_pairs
    strong = np.flatnonzero(counts > least_share * source.counts[words])
    lexicon = {
        source.vocabulary[words[pair]]: target.vocabulary[translations[pair]]
        for pair in strong[np.argsort(counts[strong], kind="stable")].tolist()
    }

    def translation(word: str) -> str:
        found = lexicon.get(word.lower())
        return word if found is None else found.capitalize() if word[:1].isupper() else found

    return replace(evidence, corpus=evidence.corpus.canonical.map_types(translation))
