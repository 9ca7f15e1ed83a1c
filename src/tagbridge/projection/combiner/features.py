"""What the combiner sees of each target type. Nothing here names a target word."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tagbridge.aligners.links import Links
from tagbridge.projection.projected import Projected
from tagbridge.projection.task import Source, Task
from tagbridge.projection.votes import add_votes, source_weights
from tagbridge.runtime.arrays import Floats, Hashes, Ints, normalized, numbered, sum_rows
from tagbridge.taggers.attributes import affix_hashes
from tagbridge.taggers.crf import CrfTagger
from tagbridge.taggers.editing import FIRST_THREE, LAST_THREE, LAST_TWO, SHAPE, all_keys
from tagbridge.taggers.feature_index import KeyTable
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import romanized
from tagbridge.text.tagset import UNTAGGED, UPOS, TagSet
from tagbridge.text.word_types import CASES, KINDS, LETTERS, WordTypes

GROUPINGS = (SHAPE, LAST_TWO, LAST_THREE, FIRST_THREE)
FEWEST_IN_GROUP = 3
# A word that only `--text` has needs this many uses to count as known.
FEWEST_USES = 3
TRANSLATIONS = 4


class Translations(NamedTuple):
    """For each type, its commonest source words: hashes of each and of its ending, and shares."""

    words: Hashes
    endings: Hashes
    shares: Floats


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
        linked, translations = _from_sources(task, lead, ids, size)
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
            Translations(*(column[known] for column in translations)),
            *_groups(tagger, keys, rows, text.counts[known]),
            np.concatenate([projected.measures, _genre(task.sources[lead])]).astype(np.float32),
        )


def as_upos(rows: Floats, tags: TagSet, missing: float = 0) -> Floats:
    """With a column for each tag of UPOS, and for no other."""
    if tags == UPOS:
        return rows
    padded = np.pad(rows, ((0, 0), (0, 1)), constant_values=missing)
    return padded[:, [tags.index(tag) if tag in tags else -1 for tag in UPOS]]


def _usual_spellings(corpus: Corpus, types: Ints) -> list[str]:
    written = corpus.canonical
    folded = np.zeros(len(written.vocabulary), np.int64)
    folded[written.ids] = corpus.folded.ids
    order = np.argsort(written.counts, kind="stable")
    usual = np.zeros(len(corpus.folded.vocabulary), np.int64)
    usual[folded[order]] = order
    return list(map(written.vocabulary.__getitem__, usual[types].tolist()))


def _own_scores(tagger: CrfTagger, keys: Hashes) -> Floats:
    """What the CRF makes of each word with no context, relative to its best tag."""
    own = [offset == 0 for _, offset in tagger.features.singles]
    rows = KeyTable(tagger.keys).find(keys[:, own])
    words = np.arange(len(keys), dtype=np.int32).repeat(rows.shape[1])
    scores = _gathered(rows.ravel(), words, None, tagger.weights.astype(np.float32), len(keys))
    return np.maximum(scores - scores.max(axis=1, keepdims=True), -20)


def _gathered(rows: Ints, groups: Ints, weights: Floats | None, table: Floats, size: int) -> Floats:
    """For each group, the weighted sum of its rows of a table."""
    sums = np.zeros((size, table.shape[1]), np.float32)
    weights = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    add_votes(
        rows.astype(np.int32), groups.astype(np.int64), weights, np.ascontiguousarray(table), sums
    )
    return sums


def _beside(text: Corpus, step: int, edge: int) -> Ints:
    """The position of each word's neighbour, or `edge` where its sentence has none."""
    others = np.arange(step, text.word_count + step)
    filled = text.lengths > 0
    others[text.offsets[:-1][filled] if step < 0 else text.offsets[1:][filled] - 1] = edge
    return others


def _with_edge(tags: Floats) -> Floats:
    """One more row and column, for the edge of a sentence."""
    table = np.pad(tags, (0, 1))
    table[-1, -1] = 1
    return table


def _neighbours(text: Corpus, tags: Floats) -> list[Floats]:
    """On each side: the mean tags of a type's neighbours, and how varied they are."""
    size, uses, columns = len(tags), np.maximum(text.counts, 1), []
    usual = normalized(text.counts @ tags)
    for step in (-1, 1):
        others = np.append(text.ids, size)[_beside(text, step, text.word_count)]
        sums = _gathered(others, text.ids, None, _with_edge(tags), size)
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


def _from_sources(task: Task, lead: int, ids: Ints, size: int) -> tuple[list[Floats], Translations]:
    """The lead's account of each type that it translates, or else the next source's, and the
    weighted mean and the maximum of all their votes."""
    width, weights = len(UPOS), source_weights(task).astype(np.float32)
    heard = np.zeros((size, 1), np.float32)
    pooled, most = np.zeros((size, 2 * width), np.float32), np.zeros((size, width), np.float32)
    for number in dict.fromkeys([lead, *np.argsort(-weights).tolist()]):
        linked = ids[task.sources[number].target_positions]
        uses = np.bincount(linked, minlength=size).astype(np.float32)[:, None]
        sums, its_translations = _account(task.sources[number], linked, size)
        means = sums / np.maximum(uses, 1)
        if number == lead:
            account, translations = means, its_translations
        else:
            unheard = np.flatnonzero(heard == 0)
            for ours, theirs in zip(
                (account, *translations), (means, *its_translations), strict=True
            ):
                ours[unheard] = theirs[unheard]
        pooled += weights[number] * sums[:, : 2 * width]
        heard += weights[number] * uses
        np.maximum(most, means[:, :width], out=most)
    *parts, figures = np.hsplit(account, np.cumsum([width, width, width, width + 1, width + 1]))
    parts += np.hsplit(pooled / np.maximum(heard, 1e-20), 2)
    totals = [part.sum(axis=1, keepdims=True) for part in parts]
    shares = [np.sqrt(part / (total + 0.02)) for part, total in zip(parts, totals, strict=True)]
    return [account[:, :width], *shares, *totals, most, figures], translations


def _account(source: Source, ids: Ints, size: int) -> tuple[Floats, Translations]:
    """Sums over each type's uses: sure, forward and reverse votes, the tags on either side of its
    source words, and figures about those words."""
    links, text = source.links, source.bitext.source.folded
    tags, types = as_upos(source.marginals, source.tags), ids[links.target]
    sure = links.agreement**2
    columns = [
        _gathered(links.source, types, weights, tags, size)
        for weights in (sure, links.forward, links.reverse)
    ]
    likely = np.flatnonzero(links.probability > 0.3)
    words, weights, table = links.source[likely], links.probability[likely], _with_edge(tags)
    for step in (-1, 1):
        others = _beside(text, step, text.word_count)[words]
        columns.append(_gathered(others, types[likely], weights, table, size))
    uses = np.bincount(ids, minlength=size)
    commonness = np.log(text.counts[text.ids[words]] / text.word_count) / 4 + 3
    columns.append(np.bincount(types[likely], weights * commonness, size))
    columns += [np.bincount(ids, shared, size) for shared in _shares_source_word(links)]

    pairs, firsts = numbered(types[likely].astype(np.int64) << 32 | text.ids[words])
    counts = np.bincount(pairs, weights)
    theirs, ours = types[likely][firsts], text.ids[words][firsts]
    order = np.lexsort((-counts, theirs))
    rank = np.arange(len(order)) - np.searchsorted(theirs[order], theirs[order])
    order, rank = order[rank < TRANSLATIONS], rank[rank < TRANSLATIONS]
    best, links_to = np.zeros((size, TRANSLATIONS), np.int64), np.zeros((size, TRANSLATIONS))
    best[theirs[order], rank], links_to[theirs[order], rank] = ours[order], counts[order]
    returned = links_to[:, 0] / np.maximum(text.counts[best[:, 0]], 1)
    columns += [links_to[:, 0], links_to[:, 1], uses * np.minimum(returned, 1)]
    hashes = affix_hashes(text.vocabulary, (0, -2))[best]
    shares = np.minimum(links_to / (uses[:, None] + 0.5), 1).astype(np.float32)
    account = np.column_stack([column.astype(np.float32) for column in columns])
    return account, Translations(hashes[..., 0], hashes[..., 1] * np.uint64(3), shares)


def _shares_source_word(links: Links) -> list[Floats]:
    """Whether each target word's source is that of the word before, or after, or lies beside it."""
    source = np.full(links.bitext.target.word_count + 2, -10)
    likely = links.forward > 0.5
    source[links.target[likely] + 1] = links.source[likely]
    own = source[1:-1]
    gaps = [np.where(own < 0, 99, other - own) for other in (source[:-2], source[2:])]
    return [(gap == step).astype(np.float32) for gap in gaps for step in (-1, 0, 1)]


def _groups(tagger: CrfTagger, keys: Hashes, rows: Floats, uses: Ints) -> tuple[Hashes, Floats]:
    """The mean of the types that share each shape or affix. Rare ones are most like new ones."""
    weights, crf_rows = uses.astype(np.float32) ** -0.5, KeyTable(tagger.keys)
    found, means = [], []
    for number, template in enumerate(GROUPINGS):
        table = KeyTable(np.ascontiguousarray(keys[:, tagger.features.singles.index(template)]))
        sizes, totals = (np.bincount(table.rows, w, len(table.keys)) for w in (None, weights))
        kept = np.flatnonzero(sizes[1:] >= FEWEST_IN_GROUP) + 1
        sums = _gathered(np.arange(len(rows)), table.rows, weights, rows, len(sizes))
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
    usual = normalized(np.bincount(labels[labels != UNTAGGED], minlength=len(source.tags)))
    found = normalized(source.marginals.sum(axis=0))
    genre: Floats = as_upos(np.log((usual + 0.01) / (found + 0.01))[None], source.tags)[0]
    return genre
