"""The check of a source language's corpora, made from the links that aligning them gives."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.contract import Aligner
from tagbridge.aligners.hmm import HmmAligner
from tagbridge.aligners.in_step import LOST, find_offsets, link_evidence, out_of_step, recurrence
from tagbridge.aligners.links import Links
from tagbridge.errors import InputError
from tagbridge.formats.parallel import pair_as_wholes
from tagbridge.pipeline.pairing import OUT_OF_STEP, Pairing
from tagbridge.pipeline.passages import NO_PARTNER, realigned
from tagbridge.runtime.arrays import Flags, Floats, Ints, offsets_of
from tagbridge.text.resemblance import resemblance
from tagbridge.text.tokenize.tokenizer import Tokenizer

# With less of its pairs in step, a corpus is no translation.
LEAST_IN_STEP = 0.1
# Fewer mismatched pairs than this do not mislead the aligner, so its links to the rest stand.
HARMLESS = 0.05
# Lengths place a slip only to within this many pairs.
SEAM = 3
# With this share of its pairs lost or near a slip, a corpus is aligned as a whole, and a bead of
# this much evidence counts in favour of that.
ADRIFT, CONVINCING = 0.1, 3.0
# Below this resemblance, a text of `AMPLE_WORDS` or more is in another language.
LEAST_RESEMBLANCE = 0.4
FEWEST_WORDS, AMPLE_WORDS, FEWEST_ENDINGS = 200, 2000, 10
# The sides are swapped if the target resembles the source language this many times as much.
SWAPPED = 1.5


def check_language(corpus: Pairing, known: Tokenizer, name: str) -> None:
    """Stop unless the source side is in the language of the treebank or tagger called `name`."""
    bitext = corpus.bitext()
    words = bitext.source.word_count
    if words < FEWEST_WORDS or len(known.endings) < FEWEST_ENDINGS:
        return
    source, target = (resemblance(known.endings, side) for side in (bitext.source, bitext.target))
    if target > max(LEAST_RESEMBLANCE, SWAPPED * source):
        remedy = "but the target text is, so the sides look swapped"
    elif source < LEAST_RESEMBLANCE * min(words / AMPLE_WORDS, 1) ** 0.25:
        remedy = "to judge by its words; if it is, add --unchecked"
    else:
        return
    cause = f"the source text is not in the language of {name}, {remedy}"
    raise InputError(cause, corpus.parallel.source.name)


def aligned(corpora: Sequence[Pairing], kind: type[Aligner] = HmmAligner) -> Links:
    """The links of the pairs in use, one corpus after another."""
    whole = Bitext.join([corpus.bitext() for corpus in corpora])
    return kind.fit(whole).align(whole)


def checked(corpora: Sequence[Pairing], links: Links) -> Links:
    """Realign or leave out what is out of step in `corpora`, and give the links that remain.

    Lengths propose new partners, which stay only if their links bear them out.
    """
    evidence = _evidence(corpora, links)
    moved = list(map(_move, corpora, evidence))
    if any(moved):
        links = aligned(corpora)
        evidence = _evidence(corpora, links)
    kept = np.concatenate(list(map(_sift, corpora, evidence)))
    if kept.mean() < 1 - HARMLESS:
        links, kept = aligned(corpora), kept[kept]
    return of_pairs(links, kept)


def leave_out_mismatches(corpus: Pairing, links: Links) -> Flags:
    """The same without realigning. Flags which of the pairs that were in use still are.

    The links are those of the pairs in use, or of all.
    """
    shares, evidence = recurrence(links), np.zeros(len(corpus))
    used = corpus.used
    evidence[used] = link_evidence(shares[used] if len(shares) == len(corpus) else shares)
    return _sift(corpus, evidence)


def lengths_agree(corpus: Pairing) -> bool:
    """A quick look that needs no links. It errs towards doubt."""
    return not find_offsets(*corpus.lengths, np.zeros(len(corpus))).any()


def _evidence(corpora: Sequence[Pairing], links: Links) -> list[Floats]:
    edges = offsets_of([corpus.used.sum() for corpus in corpora])
    found: list[Floats] = []
    for corpus, shares in zip(corpora, np.split(recurrence(links), edges[1:-1]), strict=True):
        found.append(np.zeros(len(corpus)))
        found[-1][corpus.used] = link_evidence(shares)
    return found


def _move(corpus: Pairing, evidence: Floats) -> bool:
    """Give the pairs that have slipped their partners, and say whether there were any."""
    offsets = find_offsets(*corpus.lengths, evidence)
    if evidence.any() and _align_anew(corpus, offsets):
        return True
    offsets[offsets == LOST] = 0
    if not offsets.any() or not evidence.any():
        return False
    partners = np.arange(len(corpus)) + offsets
    claims = np.flatnonzero((partners >= 0) & (partners < len(corpus)))
    # Of two claims to one partner, a pair that its links confirm wins, then one that has moved.
    claims = claims[np.argsort(-np.where(offsets == 0, evidence, 0)[claims], kind="stable")]
    winners = claims[np.unique(partners[claims], return_index=True)[1]]
    corpus.pair_with(np.where(np.isin(np.arange(len(corpus)), winners), partners, -1))
    return True


def _align_anew(corpus: Pairing, offsets: Ints) -> bool:
    """Align the lines as those of two whole texts, if they slip too often to be followed."""
    parallel, lost = corpus.parallel, offsets == LOST
    adrift = lost.sum() + 2 * SEAM * np.count_nonzero(np.diff(offsets))
    if adrift <= ADRIFT * len(corpus) or parallel.source.verses or parallel.source.files:
        return False
    wholes = pair_as_wholes(parallel.source, parallel.target)
    kept = tuple(each for each in parallel.findings if each.what != NO_PARTNER)
    wholes = replace(wholes, findings=kept, undivided=parallel.undivided)
    paired, beads = realigned(wholes, corpus.source, corpus.target)
    followed = np.flatnonzero(~lost)
    partners = np.clip(followed + offsets[followed], 0, len(corpus) - 1)
    partner_of = np.full(len(corpus.source), -1)
    partner_of[parallel.source_spans[followed, 0]] = parallel.target_spans[partners, 0]
    is_new = partner_of[beads.source[:, 0]] != beads.target[:, 0]
    gain = np.sum(is_new & (beads.evidence > CONVINCING))
    if gain <= HARMLESS * len(corpus) or not beads.are_translations():
        return False
    corpus.pair_anew(paired)
    return True


def _sift(corpus: Pairing, evidence: Floats) -> Flags:
    """Leave out what is out of step, and flag which of the pairs that were in use still are."""
    before = corpus.used
    if not evidence.any():  # too few pairs to judge
        return before[before]
    pairs = np.flatnonzero(before)
    source, target = corpus.lengths
    lost = out_of_step(source[pairs], target[corpus.partners[pairs]], evidence[pairs])
    seams = np.flatnonzero(np.diff(corpus.partners[pairs] - pairs))
    near = np.isin(np.arange(len(pairs)), seams[:, None] + np.arange(1 - SEAM, 1 + SEAM))
    lost |= near & (evidence[pairs] < 0)
    corpus.leave_out(OUT_OF_STEP, np.isin(np.arange(len(corpus)), pairs[lost]))
    in_step = corpus.used.sum()
    if in_step < LEAST_IN_STEP * (in_step + corpus.left_out[OUT_OF_STEP].sum()):
        raise corpus.error(
            f"the {corpus.parallel.target.unit}s do not correspond: only {in_step:,} of "
            f"{len(corpus):,} pairs look like translations; if they all are, add --unchecked"
        )
    return ~lost


def of_pairs(links: Links, kept: Flags) -> Links:
    """The same links for a bitext of only some pairs."""
    if kept.all():
        return links
    source, target = links.bitext.source, links.bitext.target
    chosen = links.within(kept)
    ours, theirs = (offsets_of(kept[side.sentence_of]) for side in (source, target))
    pairs = np.flatnonzero(kept)
    return Links(
        Bitext(source.select(pairs), target.select(pairs)),
        ours[chosen.source].astype(np.int32),
        theirs[chosen.target].astype(np.int32),
        chosen.forward,
        chosen.reverse,
    )
