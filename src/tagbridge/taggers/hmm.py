"""A bigram hidden Markov tagger, estimated by counting.

P(word | tag) comes from P(tag | word) by Bayes' rule. That starts from the word's shape and is
refined by ever longer suffixes, then by the word itself, as far as training saw them.
"""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from tagbridge.formats.checks import offsets
from tagbridge.formats.modelfile import State
from tagbridge.runtime.arrays import Floats, Hashes, Ints, find_sorted, normalized, sum_rows
from tagbridge.taggers.attributes import affix_hashes, shape_hashes, word_hashes
from tagbridge.taggers.markov import MarkovTagger, keyed, numbered
from tagbridge.text.evidence import Evidence

SUFFIXES = (-1, -2, -3, -4)
# How many counts the estimate of the step before is worth: at the shape, at each suffix, at the
# word in lower case and at the word as written.
BACKOFF = (1.0, 10.0, 10.0, 10.0, 10.0, 1.0, 1.0)
_AFFIX_STEPS = 1 + len(SUFFIXES)


@dataclass(frozen=True, eq=False)
class HmmTagger(MarkovTagger):
    """The tag counts of `keys[k]` are `counts` at `columns`, from `first_count[k]`."""

    name: ClassVar[str] = "hmm"

    prior: Floats
    keys: Hashes
    counts: Floats
    columns: Ints
    first_count: Ints

    @classmethod
    def fit(cls, evidence: Evidence, seed: int) -> Self:
        return cls.estimate(evidence, evidence)

    @classmethod
    def estimate(cls, lexical: Evidence, sequences: Evidence) -> Self:
        """Count the words' tags in one body of evidence, and which tag follows which in another."""
        text = lexical.corpus.canonical
        posteriors = normalized(lexical.tag_weights) * lexical.word_weights[:, None]
        by_type = sum_rows(text.ids, posteriors, len(text.vocabulary))
        prior = normalized(by_type.sum(axis=0, dtype=np.float64) + 0.01)
        keys, rows = numbered(_steps(text.vocabulary))
        # Affixes speak for unknown words, which resemble rare ones: each type counts once at most.
        shares = (rows > 0).astype(np.float32)
        shares[:, :_AFFIX_STEPS] /= np.maximum(by_type.sum(axis=1, keepdims=True), 1)
        first_step = np.arange(len(rows) + 1) * rows.shape[1]
        steps = csr_array((shares.ravel(), rows.ravel(), first_step), (len(rows), len(keys)))
        counts = (steps.T @ csr_array(by_type)).tocsr()
        transitions = normalized(tag_bigrams(sequences) + np.append(prior, prior.mean()))
        table = (counts.data, counts.indices, counts.indptr)
        return cls(lexical.tags, np.log(transitions), prior, keys, *table)

    def lexical_priors(self, words: list[str]) -> Floats:
        """P(tag | word) for canonical words."""
        shape = (len(self.keys), len(self.tags))
        counts = csr_array((self.counts, self.columns, self.first_count), shape)
        posteriors: Floats = np.tile(self.prior, (len(words), 1))
        for rows, backoff in zip(find_sorted(self.keys[1:], _steps(words)).T, BACKOFF, strict=True):
            posteriors = normalized(counts[rows].toarray() + backoff * posteriors)
        return posteriors

    def emissions(self, words: list[str]) -> Floats:
        return np.log(self.lexical_priors(words) / self.prior)

    @staticmethod
    def check(state: State, keys: int, tags: int) -> None:
        state.array("prior", np.floating, [tags], 1e-20, 1)
        counts = len(state.array("counts", np.floating, [None], least=0))
        state.array("columns", np.signedinteger, [counts], 0, tags - 1)
        offsets("first_count", state.array("first_count", np.signedinteger, [keys + 1]), counts)


def _steps(words: list[str]) -> Hashes:
    lower, shapes = list(map(str.lower, words)), shape_hashes(words)
    suffixes = affix_hashes(lower, SUFFIXES) * (shapes[:, None] | np.uint64(1))
    return keyed(np.column_stack([shapes, suffixes, word_hashes(lower), word_hashes(words)]))


def tag_bigrams(evidence: Evidence) -> Floats:
    """How often each tag follows each; two words count as much as the lighter of them."""
    edges = np.unique(evidence.corpus.offsets)
    posteriors = np.insert(
        np.pad(normalized(evidence.tag_weights), ((0, 0), (0, 1))), edges, 0, axis=0
    )
    posteriors[edges + np.arange(len(edges)), -1] = 1
    weights = np.insert(evidence.word_weights, edges, np.inf)
    before = posteriors[:-1] * np.minimum(weights[:-1], weights[1:])[:, None]
    # A sparse product sums in one order, where a dense one depends on the number of cores.
    counts: Floats = csr_array(before).astype(np.float64).T @ posteriors[1:]
    return counts
