"""The robust estimates of Yarowsky and Ngai (2001), from noisy one-directional links."""

from typing import NamedTuple

import numpy as np

from tagbridge.aligners.links import Links
from tagbridge.runtime.arrays import Floats, Ints, normalized, sum_rows
from tagbridge.text.corpus import Corpus, intern
from tagbridge.text.tagset import UNTAGGED, TagSet, is_mostly_upos

# λ1: what is left of the probability of a word's second tag.
SECOND_SHARE = 0.5
# λ2: the weight of 1:1 links against 1:N links.
ONE_TO_ONE_SHARE = 0.95
# The words of a 1:N link are numbered a, b, c; any later ones count as c.
NUMBERS = 3
# The probability, in a sentence's weight, of a tag that smoothing has ruled out.
FLOOR = 0.01

_UPOS_CORES = {"PROPN": "NOUN", "AUX": "VERB", "SCONJ": "CCONJ", "SYM": "PUNCT"}


class Numbered(NamedTuple):
    """Each target word's projected tag, and its number in a 1:N link: 1 for a, 2 for b, else 0."""

    labels: Ints
    numbers: Ints


def project_numbered(links: Links, source_labels: Ints) -> Numbered:
    """Project across links that give each target word one source word at most."""
    source, size = links.source, links.bitext.target.word_count
    labels, numbers = np.full(size, UNTAGGED, np.int32), np.zeros(size, np.int32)
    labels[links.target] = source_labels[source]
    rank = np.arange(len(source)) - np.searchsorted(source, source)
    numbers[links.target] = np.minimum(rank + 1, NUMBERS) * (np.bincount(source)[source] > 1)
    return Numbered(labels, numbers)


def lexical_priors(text: Corpus, projected: Numbered, tags: TagSet) -> Floats:
    """P(tag | type), or zeros for a type that has no link.

    A numbered tag such as NNS_a stands for the tags that its words take in 1:1 links. Where it
    mostly falls on articles, it thus speaks for an article and not for a noun.
    """
    (labels, numbers), cores, types = projected, core_tags(tags), len(text.vocabulary)
    single, several = (labels != UNTAGGED) & (numbers == 0), numbers > 0
    certain = np.eye(len(tags), dtype=np.float32)
    one_to_one = smoothed(sum_rows(text.ids[single], certain[labels[single]], types), cores)
    words, numbered = text.ids[several], (labels * NUMBERS + numbers - 1)[several]
    literal = certain.repeat(NUMBERS, axis=0)
    meanings = normalized(literal + sum_rows(numbered, one_to_one[words], len(literal)))
    return interpolated(one_to_one, smoothed(sum_rows(words, meanings[numbered], types), cores))


def core_tags(tags: TagSet) -> Ints:
    """The number of each tag's core: its first letter, or for UPOS its group."""
    if is_mostly_upos(tags):
        return intern(_UPOS_CORES.get(tag, tag) for tag in tags)[0]
    return intern(tag[0] for tag in tags)[0]


def top_two(counts: Floats, second_share: float) -> Floats:
    """Shrink each row's second probability, give the rest to its first, and none to any other."""
    shares = np.pad(normalized(counts), ((0, 0), (0, 1)))
    rows, (first, second) = np.arange(len(shares)), np.argsort(-shares, kind="stable")[:, :2].T
    kept = np.zeros_like(shares)
    kept[rows, second] = second_share * shares[rows, second]
    kept[rows, first] = (1 - kept[rows, second]) * counts.any(axis=1)
    return kept[:, :-1]


def smoothed(counts: Floats, cores: Ints, second_share: float = SECOND_SHARE) -> Floats:
    """Keep each word's top two core tags, and within each of them its top two subtags."""
    groups = [np.flatnonzero(cores == core) for core in range(cores.max() + 1)]
    by_core = np.column_stack([counts[:, group].sum(axis=1) for group in groups])
    priors = np.zeros_like(counts)
    for group, share in zip(groups, top_two(by_core, second_share).T, strict=True):
        priors[:, group] = share[:, None] * top_two(counts[:, group], second_share)
    return priors


def interpolated(
    one_to_one: Floats, one_to_many: Floats, share: float = ONE_TO_ONE_SHARE
) -> Floats:
    """A word with only one kind of link has that kind's estimate."""
    return normalized(share * one_to_one + (1 - share) * one_to_many)


def sentence_weights(corpus: Corpus, labels: Ints, priors: Floats) -> Floats:
    """exp of the mean log P(projected tag | word) over each sentence's linked words."""
    linked = np.flatnonzero(labels != UNTAGGED)
    logs = np.log(np.maximum(priors[corpus.ids[linked], labels[linked]], FLOOR))
    sentences = corpus.sentence_of[linked]
    sizes = np.bincount(sentences, minlength=len(corpus))
    weights: Floats = np.exp(np.bincount(sentences, logs, len(corpus)) / np.maximum(sizes, 1))
    return weights * (sizes > 0)
