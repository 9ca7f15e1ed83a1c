"""What the links say of each target type: its votes, and the source words behind them."""

from typing import Any, NamedTuple

import numpy as np

from tagbridge.aligners.links import Links
from tagbridge.projection.combiner.tables import as_upos, beside, gathered, with_edge
from tagbridge.projection.task import Source, Task
from tagbridge.projection.votes import source_weights
from tagbridge.runtime.arrays import Floats, Hashes, Ints, numbered
from tagbridge.taggers.attributes import affix_hashes
from tagbridge.text.tagset import UPOS

TRANSLATIONS = 4


class Translations(NamedTuple):
    """For each type, its commonest source words: hashes of each and of its ending, and shares."""

    words: Hashes
    endings: Hashes
    shares: Floats


def from_sources(task: Task, lead: int, ids: Ints, size: int) -> tuple[list[Floats], Translations]:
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
    columns: list[Any] = [
        gathered(links.source, types, weights, tags, size)
        for weights in (sure, links.forward, links.reverse)
    ]
    likely = np.flatnonzero(links.probability > 0.3)
    words, weights, table = links.source[likely], links.probability[likely], with_edge(tags)
    for step in (-1, 1):
        others = beside(text, step, text.word_count)[words]
        columns.append(gathered(others, types[likely], weights, table, size))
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
