"""Digits, symbols, marks and addresses that the parallel text lacks take the source's tags."""

import numpy as np
import regex

from tagbridge.projection.task import Source, Task
from tagbridge.runtime.arrays import Floats, sum_rows
from tagbridge.taggers.crf import CrfTagger
from tagbridge.taggers.editing import KIND, SHAPE, WORD, feature_keys, shifted
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.word_types import LETTERS, PUNCTUATION, kinds

# The log probabilities count this many times, to outweigh what a short, odd word suggests.
EMPHASIS = 3
FEWEST_USES = 2

_ADDRESS = regex.compile(r"^(?:https?://|www\.)|\w@\w")
# For a source tagger that came without its treebank. Each kind is there twice.
_PROBES = (
    "7 25 400 1998 3.5 10,000 % % $ $ + + = = € € & & / / . . , , ? ? - - "
    "a@b.org ana@example.com http://example.org https://example.com/a www.example.org www.a.com"
)


def with_signs(tagger: CrfTagger, task: Task, learned: Corpus) -> CrfTagger:
    """`learned` is the text that the tagger was trained on."""
    words, counts = _source_signs(task, tagger)
    text = learned.folded
    seen = [text.vocabulary[word] for word in np.flatnonzero(text.counts).tolist()]
    kind, seen_kind = kinds(words), kinds(seen)
    by_kind = _scores(sum_rows(kind, counts, PUNCTUATION + 1))
    by_kind[LETTERS] = 0
    # A kind's scores reach only the words that training never met.
    edits = [(feature_keys(tagger, ["a", "1", "$", "."], KIND), by_kind)]
    signs = np.flatnonzero(seen_kind != LETTERS)
    edits.append((feature_keys(tagger, [seen[k] for k in signs], WORD), -by_kind[seen_kind[signs]]))
    is_new = ~np.isin(feature_keys(tagger, words, WORD), feature_keys(tagger, seen, WORD))
    own = np.flatnonzero(is_new & (kind > LETTERS + 1) & (counts.sum(axis=1) >= FEWEST_USES))
    scores: Floats = _scores(counts[own]) - by_kind[kind[own]]
    edits.append((feature_keys(tagger, [words[k] for k in own], WORD), scores))
    if (kind == LETTERS).any() and not any(map(_ADDRESS.search, seen)):
        shapes = np.unique(feature_keys(tagger, list(filter(_ADDRESS.search, _forms())), SHAPE))
        shapes = shapes[~np.isin(shapes, feature_keys(tagger, learned.canonical.vocabulary, SHAPE))]
        scores = _scores(counts[kind == LETTERS].sum(axis=0, keepdims=True))
        edits.append((shapes, scores.repeat(len(shapes), axis=0)))
    return shifted(tagger, edits)


def _source_signs(task: Task, tagger: CrfTagger) -> tuple[list[str], Floats]:
    """The source's words that are not plain letters, and how often each has each tag."""
    known = task.treebanks[0].evidence() if task.treebanks else _tagged_text(task.best_source)
    text = known.corpus.folded
    is_sign = kinds(text.vocabulary) != LETTERS
    is_sign |= np.array([_ADDRESS.search(word) is not None for word in text.vocabulary])
    weights = known.weights_over(tagger.tags) * known.word_weights[:, None]
    signs = np.flatnonzero(is_sign & (text.counts > 0))
    counts = sum_rows(text.ids, weights, len(text.vocabulary))[signs]
    return [text.vocabulary[sign] for sign in signs.tolist()], counts


def _tagged_text(source: Source) -> Evidence:
    """The source's own text, or some probes that its tagger tags amid a sentence of it."""
    text = source.bitext.source
    if source.tagger is None:
        return Evidence.from_labels(text, source.tags, source.best_path)
    (frame,) = text.select(np.argsort(text.lengths, kind="stable")[[len(text) // 2]]).sentences()
    middle, probes = len(frame) // 2, _PROBES.split()
    probed = Corpus.from_sentences([*frame[:middle], probe, *frame[middle:]] for probe in probes)
    labels = source.tagger.predict(probed)[probed.offsets[:-1] + middle]
    return Evidence.from_labels(Corpus.from_sentences([probes]), source.tags, labels)


def _forms() -> list[str]:
    """Addresses of the usual shapes."""
    names = ["a", "A", "Ab", "a1", "a.b", "Ab.Cd", "a_b", "a-b"]
    hosts = ["b.org", "B.ORG", "Bc.org", "b1.org", "b-c.org", "b.c.org"]
    web = [f"{start}{host}" for start in ("http://", "www.") for host in hosts]
    return web + [f"{name}@{host}" for name in names for host in hosts]


def _scores(counts: Floats) -> Floats:
    """Zero for the commonest tag, and for every tag of a row with no counts."""
    shares = counts / np.maximum(counts.max(axis=1, keepdims=True), 1e-9)
    scores: Floats = EMPHASIS * np.log(np.maximum(shares, 0.01)) * counts.any(axis=1, keepdims=True)
    return scores
