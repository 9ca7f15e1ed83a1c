"""Make a model's glossary from the task that it was trained on."""

import numpy as np

from tagbridge.formats.modelfile import State, pack_strings
from tagbridge.glossary import Glossary, review_order
from tagbridge.methods.contract import Induced, Task
from tagbridge.projection.task import Source
from tagbridge.runtime.arrays import Floats, Ints, normalized, sum_rows
from tagbridge.text.corpus import Corpus, intern

TRANSLATIONS = 4
WORDS_WITH_EXAMPLES = 2000
EXAMPLE_LENGTH = 9
LONGEST_EXAMPLE = 150
# Of `--text`, only so much is tagged, and only the words that it repeats get an entry.
MOST_TEXT = 300_000
FEWEST_USES = 3
VALUES_AT_ONCE = 1 << 25


def glossary_of(task: Task, induced: Induced) -> Glossary:
    tags = tuple(sorted({*task.tags, *induced.tagger.tags}))
    corpus = _opening(task.untagged, task.target.word_count + MOST_TEXT)
    text = corpus.folded
    labels = np.array(list(map(tags.index, induced.tagger.tags)))[induced.tagger.predict(corpus)]
    is_kept = text.counts >= FEWEST_USES
    is_kept[text.ids[: task.target.word_count]] = True
    order = np.argsort(-text.counts * is_kept, kind="stable")[: is_kept.sum()]
    words = [text.vocabulary[word] for word in order.tolist()]
    row_of = np.full(len(is_kept), len(words), np.int32)
    row_of[order] = np.arange(len(words))
    rows = row_of[text.ids]

    counts = np.bincount(rows * len(tags) + labels, minlength=(len(words) + 1) * len(tags))
    counts = counts.reshape(-1, len(tags))[:-1]
    uses = np.column_stack([*np.nonzero(counts), counts[counts > 0]]).astype(np.int32)
    doubt = _doubt(rows, counts, induced).astype(np.float16)
    wanted = review_order(words, tags, uses, doubt)[:WORDS_WITH_EXAMPLES]
    examples, sentences = _examples(task, corpus, rows, labels, counts, wanted)
    translations, source_words = _translations(task, rows, tags)
    entries = sorted(task.supervision.dictionary.entries.items())
    answers = [cell for word, given in entries for cell in (word, "\t".join(sorted(given)))]
    texts = {"words": words, "source_words": source_words, "sentences": sentences}
    tables = {"uses": uses, "translations": translations, "examples": examples}
    packed = {name: pack_strings(each) for name, each in (texts | {"answers": answers}).items()}
    return Glossary(State({"tags": list(tags)}, {**tables, **packed, "doubt": doubt}))


def _opening(corpus: Corpus, words: int) -> Corpus:
    if corpus.word_count <= words:
        return corpus
    sentences = np.arange(np.searchsorted(corpus.offsets, words))
    used, ids = np.unique(corpus.select(sentences).ids, return_inverse=True)
    vocabulary = [corpus.vocabulary[word] for word in used.tolist()]
    return Corpus(ids.astype(np.int32), corpus.offsets[: len(sentences) + 1], vocabulary)


def _doubt(rows: Ints, counts: Ints, induced: Induced) -> Floats:
    """How far the evidence on each word is from agreeing on one tag."""
    posteriors: Floats = counts.astype(np.float32)
    if induced.projected is not None:
        weights = induced.projected.tag_weights[: len(rows)]
        pieces = weights.size // VALUES_AT_ONCE + 1
        parts = (np.array_split(each, pieces) for each in (rows[: len(weights)], weights))
        posteriors = np.zeros((len(counts), weights.shape[1]), np.float32)
        for words, part in zip(*parts, strict=True):
            posteriors += sum_rows(words, normalized(part), len(counts) + 1)[:-1]
    doubt: Floats = 1 - posteriors.max(axis=1) / (posteriors.sum(axis=1) + 0.1)
    return doubt


def _translations(task: Task, rows: Ints, tags: tuple[str, ...]) -> tuple[Ints, list[str]]:
    tables: list[Ints] = [np.zeros((0, 4), np.int64)]
    spellings: list[str] = []
    for source in task.sources:
        text, target = source.bitext.source.folded, source.bitext.target.folded
        ours, theirs, links = source.links.type_pairs
        row_of = np.zeros(len(target.vocabulary), np.int32)
        row_of[target.ids] = rows[source.target_positions]
        keys = text.ids * len(tags) + source.labels(tags)
        uses = np.bincount(keys, minlength=len(text.vocabulary) * len(tags))
        tag_of = uses.reshape(-1, len(tags)).argmax(axis=1)
        table = [row_of[theirs], len(spellings) + ours, tag_of[ours], links.round()]
        tables.append(np.column_stack(table).astype(np.int64)[links > 0.5])
        spellings += text.vocabulary
    found = np.concatenate(tables)
    found = found[np.lexsort((-found[:, 3], found[:, 0]))]
    found = found[np.arange(len(found)) - np.searchsorted(found[:, 0], found[:, 0]) < TRANSLATIONS]
    found[:, 1], source_words = intern(map(spellings.__getitem__, found[:, 1].tolist()))
    return found.astype(np.int32), source_words


def _examples(
    task: Task, corpus: Corpus, rows: Ints, labels: Ints, counts: Ints, wanted: Ints
) -> tuple[Ints, list[str]]:
    """A short, translated sentence for each of a word's two commonest tags, or two for its one."""
    source = task.best_source if task.sources else None
    pair_of = np.full(len(corpus), -1)
    if source:
        pair_of[corpus.sentence_of[source.target_positions]] = source.bitext.target.sentence_of
    awkwardness = abs(corpus.lengths - EXAMPLE_LENGTH) + 1000 * (pair_of < 0)
    is_wanted = np.bincount(wanted, minlength=len(counts) + 1) > 0
    words = np.flatnonzero(
        is_wanted[rows] & (corpus.lengths <= LONGEST_EXAMPLE)[corpus.sentence_of]
    )
    rows, labels, sentences = rows[words], labels[words], corpus.sentence_of[words]
    none = np.iinfo(np.int64).max
    chosen, first, shown_tag = [], np.full(len(counts), -1), counts.argmax(axis=1)
    for _ in range(2):
        cost = awkwardness[sentences] + 10 * (labels != shown_tag[rows])
        best = np.full(len(counts), none)
        np.minimum.at(best, rows, np.where(sentences == first[rows], none, cost << 32 | sentences))
        first = best & 0xFFFFFFFF
        chosen.append(np.column_stack([np.flatnonzero(best < none), first[best < none]]))
        others = counts * (np.arange(counts.shape[1]) != shown_tag[:, None])
        is_rival = 5 * others.max(axis=1) >= counts.sum(axis=1)
        shown_tag = np.where(is_rival, others.argmax(axis=1), shown_tag)
    table = np.concatenate(chosen)
    table = table[np.argsort(table[:, 0], kind="stable")]
    used, table[:, 1] = np.unique(table[:, 1], return_inverse=True)
    written = zip(_written(corpus, used), _translated(source, pair_of[used]), strict=True)
    return table.astype(np.int32), [text for pair in written for text in pair]


def _written(corpus: Corpus, sentences: Ints) -> list[str]:
    return list(map(" ".join, corpus.select(sentences).sentences()))


def _translated(source: Source | None, pairs: Ints) -> list[str]:
    found = iter(_written(source.bitext.source, pairs[pairs >= 0]) if source else [])
    return [next(found) if pair >= 0 else "" for pair in pairs.tolist()]
