"""What the combiner sees of each target type. Nothing here names a target word."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagbridge.projection.combiner.linked import Translations, from_sources
from tagbridge.projection.combiner.tables import as_upos, beside, gathered, with_edge
from tagbridge.projection.projected import Projected
from tagbridge.projection.task import Source, Task
from tagbridge.runtime.arrays import Floats, Hashes, Ints, normalized, numbered, sum_rows
from tagbridge.taggers.crf import CrfTagger
from tagbridge.taggers.editing import FIRST_THREE, LAST_THREE, LAST_TWO, SHAPE, all_keys
from tagbridge.taggers.feature_index import KeyTable
from tagbridge.text.corpus import Corpus, commonest_spellings
from tagbridge.text.normalize import romanized
from tagbridge.text.tagset import UNTAGGED, UPOS
from tagbridge.text.word_types import CASES, KINDS, LETTERS, WordTypes

GROUPINGS = (SHAPE, LAST_TWO, LAST_THREE, FIRST_THREE)
FEWEST_IN_GROUP = 3
# A word that only `--text` has needs this many uses to count as known.
FEWEST_USES = 3


@dataclass(frozen=True, eq=False)
class Features:
    """`types` has a row for each known type, whose CRF features are `keys`, and `groups` one for
    each shape and affix, whose features are `group_keys`. `language` describes the whole task."""

    keys: Hashes
    uses: Ints
    types: Floats
    translations: Translations
    group_keys: Hashes
    groups: Floats
    language: Floats

    @classmethod
    def of(cls, task: Task, projected: Projected, lead: int) -> Self:
        """The account of the source `lead` stands apart from that of all the sources."""
        tagger, types, posteriors = projected.tagger, projected.votes.types, projected.posteriors
        text, target = task.untagged.folded, task.target.word_count
        ids, size = text.ids[:target], len(text.vocabulary)
        paired = np.bincount(ids, minlength=size)
        known = np.flatnonzero((paired > 0) | (text.counts >= FEWEST_USES))
        keys = all_keys(tagger, _usual_spellings(task.untagged, known))
        scores = np.zeros((size, len(UPOS)), np.float32)
        scores[known] = as_upos(_own_scores(tagger, keys), tagger.tags, -20)
        alone = normalized(np.exp(0.5 * scores))
        consensus = as_upos(normalized(sum_rows(ids, posteriors, size)), task.tags)
        tags = np.where(paired[:, None] > 0, consensus, alone)
        folded = np.zeros(len(types), np.int32)
        folded[types.ids] = ids
        prior = as_upos(normalized(sum_rows(folded, projected.prior, size)), task.tags)
        sureness = np.bincount(ids, posteriors.max(axis=1), size) / np.maximum(paired, 1)
        linked, translations = from_sources(task, lead, ids, size)
        columns = [
            *(scores / 8, alone, np.sqrt(consensus), np.sqrt(prior), *linked),
            *_neighbours(text, tags),
            *_spelling(text, types, ids, known),
            *(sureness, np.log1p(paired), paired == 0, paired == 1, np.log(text.counts + 0.5)),
            np.log((text.counts + 0.5) / text.word_count),
            np.log1p(np.argsort(np.argsort(-text.counts, kind="stable"))),
        ]
        rows = np.column_stack([column[known].astype(np.float32) for column in columns])
        return cls(
            keys,
            text.counts[known],
            rows,
            Translations._make(column[known] for column in translations),
            *_groups(tagger, keys, rows, text.counts[known]),
            language_features(projected, task.sources[lead]),
        )


def language_features(projected: Projected, lead: Source) -> Floats:
    return np.concatenate([projected.measures, _genre(lead)]).astype(np.float32)


def _usual_spellings(corpus: Corpus, types: Ints) -> list[str]:
    written = corpus.canonical
    usual = commonest_spellings(written, corpus.folded)
    return list(map(written.vocabulary.__getitem__, usual[types].tolist()))


def _own_scores(tagger: CrfTagger, keys: Hashes) -> Floats:
    """What the CRF makes of each word with no context, relative to its best tag."""
    own = [offset == 0 for _, offset in tagger.features.singles]
    rows = KeyTable(tagger.keys).find(keys[:, own])
    words = np.arange(len(keys), dtype=np.int32).repeat(rows.shape[1])
    scores = gathered(rows.ravel(), words, None, tagger.weights.astype(np.float32), len(keys))
    scores -= scores.max(axis=1, keepdims=True)
    return scores.clip(min=-20)


def _neighbours(text: Corpus, tags: Floats) -> list[Floats]:
    """On each side: the mean tags of a type's neighbours, and how varied they are."""
    size, uses, columns = len(tags), np.maximum(text.counts, 1), []
    usual = normalized(text.counts @ tags)
    for step in (-1, 1):
        others = np.append(text.ids, size)[beside(text, step, text.word_count)]
        sums = gathered(others, text.ids, None, with_edge(tags), size)
        sums[:, :-1] += usual
        pairs, firsts = numbered(text.ids.astype(np.int64) * (size + 1) + others)
        counts, owners = np.bincount(pairs), text.ids[firsts]
        variety = np.bincount(owners, minlength=size) / uses
        repeats = np.bincount(owners, counts * (counts - 1.0), size) / (uses * (uses - 1.0) + 1)
        commonness = np.log(np.append(uses, len(text)) / text.word_count)[others[firsts]]
        commonness = np.bincount(owners, counts * commonness, size) / uses
        columns += [np.sqrt(normalized(sums)), variety, np.sqrt(repeats), commonness]
    return columns


def _spelling(text: Corpus, types: WordTypes, ids: Ints, known: Ints) -> list[Floats]:
    size = len(text.vocabulary)
    cases = np.bincount(ids * len(CASES) + types.case[types.ids], minlength=size * len(CASES))
    kind = np.full(size, LETTERS)
    kind[ids] = types.kind[types.ids]
    letters = np.zeros(size)
    letters[known] = np.diff(romanized([text.vocabulary[word] for word in known.tolist()])[1])
    usual = max((letters * text.counts).sum() / text.word_count, 1)
    is_joined = np.array(["-" in word or "'" in word for word in text.vocabulary])
    return [
        normalized(cases.reshape(size, -1).astype(np.float32)),
        np.eye(len(KINDS))[kind],
        *(np.log(letters + 0.5), np.log((letters + 0.5) / usual), is_joined),
    ]


def _groups(tagger: CrfTagger, keys: Hashes, rows: Floats, uses: Ints) -> tuple[Hashes, Floats]:
    """The mean of the types that share each shape or affix. Rare ones are most like new ones."""
    weights, crf_rows = uses.astype(np.float32) ** -0.5, KeyTable(tagger.keys)
    found, means = [], []
    for number, template in enumerate(GROUPINGS):
        table = KeyTable(np.ascontiguousarray(keys[:, tagger.features.singles.index(template)]))
        sizes, totals = (np.bincount(table.rows, w, len(table.keys)) for w in (None, weights))
        kept = np.flatnonzero(sizes[1:] >= FEWEST_IN_GROUP) + 1
        sums = gathered(np.arange(len(rows)), table.rows, weights, rows, len(sizes))
        mean = sums[kept] / totals[kept, None].astype(np.float32)
        own = as_upos(tagger.weights[crf_rows.find(table.keys[kept])], tagger.tags)
        which = np.eye(len(GROUPINGS))[np.full(len(kept), number)]
        found.append(table.keys[kept])
        means.append(np.hstack([mean, own, which, np.log(sizes[kept, None])], dtype=np.float32))
    return np.concatenate(found), np.concatenate(means)


def _genre(source: Source) -> Floats:
    """How much commoner each tag is in the treebank than in the source text: a Bible, for one, has
    few adjectives."""
    if source.treebank is None:
        return np.zeros(len(UPOS))
    labels = source.treebank.labels
    usual = normalized(
        np.bincount(labels[labels != UNTAGGED], minlength=len(source.tags)).astype(float)
    )
    found = normalized(source.marginals.sum(axis=0))
    genre: Floats = as_upos(np.log((usual + 0.01) / (found + 0.01))[None], source.tags)[0]
    return genre
