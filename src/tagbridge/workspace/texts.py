"""All the target-language text of a workspace, as people read it: named, written and translated."""

import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tagbridge.formats.documents import Document
from tagbridge.pipeline.prepared import Prepared
from tagbridge.projection.task import Source
from tagbridge.runtime.arrays import Ints, offsets_of
from tagbridge.text.corpus import commonest_spellings
from tagbridge.text.normalize import fold, has_letter
from tagbridge.text.segmented import Segmented

LIKELY_LINK = 0.4
GLOSSES = 4
# A gloss has at least this share of the links of the word's commonest one.
LEAST_GLOSS_SHARE = 0.15
EXAMPLE_LENGTH = 9


class Part(NamedTuple):
    """A story, a file or a book of the Bible: sentences `first` to `end`. `--text` is `own`."""

    name: str
    first: int
    end: int
    own: bool


class Marked(NamedTuple):
    """A sentence as it was written, in three pieces."""

    before: str
    word: str
    after: str


class Piece(NamedTuple):
    """A stretch of a translation, and the positions of the target words that are linked to it."""

    text: str
    linked: tuple[int, ...] = ()


class Texts:
    """Positions are those of a task's untagged text: the target, then `--text`."""

    def __init__(self, prepared: Prepared) -> None:
        self.prepared = prepared
        self.text = Segmented.join([prepared.target, *([prepared.text] if prepared.text else [])])
        self.corpus = self.text.corpus
        self.documents = [*prepared.documents, *prepared.texts]
        self._firsts = offsets_of([len(each.lines) for each in self.documents]).tolist()
        self._multiwords = {each.start: each for each in self.text.multiwords}
        self._glosses: dict[int, dict[str, list[str]]] = {}
        self.preferred = ""

    @cached_property
    def source_names(self) -> list[str]:
        names = [Path(source.name).name for source in self.prepared.sources]
        return [
            f"{name} ({k})" if names.count(name) > 1 else name for k, name in enumerate(names, 1)
        ]

    @property
    def shown_source(self) -> int:
        """The `preferred` one; else English, in which the page is written; else the first."""
        names = self.source_names
        return names.index(self.preferred) if self.preferred in names else self._usual_source

    @cached_property
    def parts(self) -> list[Part]:
        """In the order of their sentences."""
        return [
            Part(name, first + start, first + stop, number >= len(self.prepared.documents))
            for number, (first, each) in enumerate(zip(self._firsts, self.documents, strict=False))
            for name, start, stop in _parts(each)
            if stop > start
        ]

    def part_of(self, sentence: int) -> Part:
        return self.parts[bisect_right(self.parts, sentence, key=lambda part: part.first) - 1]

    def reference(self, sentence: int) -> str:
        """Where a reader finds it: a verse, or a text and its line."""
        document, line = self._line(sentence)
        if document.verses:
            return document.verses[line].reference
        return f"{self.part_of(sentence).name}:{document.line_numbers[line]}"

    def came_split(self, sentence: int) -> bool:
        """Whether its file has split its own words, which then stand."""
        document, line = self._line(sentence)
        if self.prepared.options["pretokenized"] in (True, "target"):
            return True
        return bool(document.words and document.words.corpus.lengths[line])

    def chapters(self, part: Part) -> list[tuple[int, int]]:
        """Each chapter of a book, with its first sentence."""
        document, line = self._line(part.first)
        verses = (document.verses or [])[line : line + part.end - part.first]
        firsts = {v.chapter: part.first + k for k, v in reversed(list(enumerate(verses)))}
        return sorted(firsts.items())

    @cached_property
    def is_right_to_left(self) -> bool:
        common = np.argsort(-self.corpus.counts, kind="stable")[:200].tolist()
        kinds = [unicodedata.bidirectional(c) for k in common for c in self.corpus.vocabulary[k]]
        return kinds.count("R") + kinds.count("AL") > kinds.count("L")

    def span(self, sentence: int) -> range:
        return range(*self.corpus.offsets[sentence : sentence + 2].tolist())

    def words(self, sentence: int) -> tuple[str, ...]:
        span = self.span(sentence)
        ids = self.corpus.ids[span.start : span.stop].tolist()
        return tuple(map(self.corpus.vocabulary.__getitem__, ids))

    def located(self, position: int) -> tuple[int, int]:
        """A word's sentence, and its place in it."""
        sentence = int(self.corpus.sentence_of[position])
        return sentence, position - self.span(sentence).start

    def sentences_of(self, words: Sequence[str]) -> list[int]:
        """Those that consist of just these words."""
        ids = [self._types.get(word, -1) for word in words]
        return self._sentences.get(np.array(ids, self.corpus.ids.dtype).tobytes(), [])

    def uses(self, word: str) -> Ints:
        """Its positions, in whatever case it is written."""
        return np.flatnonzero(self.corpus.folded.ids == self.folded_types.get(fold(word), -1))

    @cached_property
    def folded_types(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.corpus.folded.vocabulary)}

    def usual_spelling(self, folded: str) -> str:
        """So that a name keeps its capital."""
        known = self.folded_types.get(folded)
        return folded if known is None else self.corpus.vocabulary[self._commonest_types[known]]

    def marked(self, position: int, length: int = 1) -> Marked:
        """Around some words, which are widened to whole written tokens."""
        sentence, _ = self.located(position)
        words, span = self.words(sentence), self.span(sentence)
        pieces, start = ["", "", ""], span.start
        while start < span.stop:
            multiword = self._multiwords.get(start)
            stop = start + (multiword.length if multiword else 1)
            piece = 0 if stop <= position else 1 if start < position + length else 2
            pieces[piece] += multiword.form if multiword else words[start - span.start]
            if self.text.space_after[stop - 1] and stop < span.stop:
                pieces[2 if stop >= position + length else piece] += " "
            start = stop
        return Marked(*pieces)

    def translation(self, sentence: int) -> list[Piece]:
        """From the shown source, from another, or else the text's own. It may be empty."""
        for source in sorted(range(len(self._pairs)), key=self.shown_source.__ne__):
            if (pair := int(self._pairs[source][sentence])) >= 0:
                return _pieces(self.prepared.sources[source], pair)
        document, line = self._line(sentence)
        own = document.translations and document.translations[line]
        return [Piece(own)] if own else []

    def glosses(self, word: str) -> list[str]:
        """The words of the shown source that it is most often linked to."""
        shown, sources = self.shown_source, self.prepared.sources
        if shown not in self._glosses:
            self._glosses[shown] = _glosses(sources[shown]) if sources else {}
        return self._glosses[shown].get(fold(word), [])

    def illustrated(self, word: str, uses: Sequence[int], count: int) -> list[int]:
        """Some of a word's `uses`. If none is translated, the last is one that is."""
        shown = [*uses[:count]]
        if any(self.translation(self.located(use)[0]) for use in shown):
            return shown
        translated = self._translated_use(word)
        return shown if translated is None else [*shown[: count - 1], translated]

    def _translated_use(self, word: str) -> int | None:
        """One in a short sentence, and if possible one that is linked."""
        uses = self.uses(word)
        sentences = self.corpus.sentence_of[uses]
        paired = np.any([np.zeros(len(uses)), *(pairs[sentences] >= 0 for pairs in self._pairs)], 0)
        awkwardness = abs(self.corpus.lengths[sentences[paired]] - EXAMPLE_LENGTH)
        best: list[int] = uses[paired][np.argsort(awkwardness, kind="stable")[:8]].tolist()
        for use in best:
            if any(use in piece.linked for piece in self.translation(self.located(use)[0])):
                return use
        return best[0] if best else None

    def _line(self, sentence: int) -> tuple[Document, int]:
        number = bisect_right(self._firsts, sentence) - 1
        return self.documents[number], sentence - self._firsts[number]

    @cached_property
    def _usual_source(self) -> int:
        return next((k for k, each in enumerate(self.prepared.sources) if _is_english(each)), 0)

    @cached_property
    def _types(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.corpus.vocabulary)}

    @cached_property
    def _commonest_types(self) -> Ints:
        return commonest_spellings(self.corpus, self.corpus.folded)

    @cached_property
    def _sentences(self) -> dict[bytes, list[int]]:
        found = defaultdict(list)
        for sentence, (start, stop) in enumerate(pairwise(self.corpus.offsets.tolist())):
            found[self.corpus.ids[start:stop].tobytes()].append(sentence)
        return dict(found)

    @cached_property
    def _pairs(self) -> list[Ints]:
        """For each source, the pair that holds each sentence, or -1."""
        found = [np.full(len(self.corpus), -1) for _ in self.prepared.sources]
        for source, pairs in zip(self.prepared.sources, found, strict=True):
            ours = self.corpus.sentence_of[source.target_positions]
            pairs[ours[::-1]] = source.bitext.target.sentence_of[::-1]  # the first corpus stays
        return found


def _is_english(source: Source) -> bool:
    text = source.bitext.source.folded
    return "the" in (text.vocabulary[word] for word in np.argsort(-text.counts)[:4].tolist())


def _glosses(source: Source) -> dict[str, list[str]]:
    theirs, ours = source.bitext.source.folded.vocabulary, source.bitext.target.folded.vocabulary
    glosses, words, links = source.links.type_pairs
    most = np.full(len(ours), 0.5 / LEAST_GLOSS_SHARE)
    np.maximum.at(most, words, links)
    kept = np.flatnonzero(links > LEAST_GLOSS_SHARE * most[words])
    kept = kept[np.lexsort((-links[kept], words[kept]))]
    pairs = zip(words[kept].tolist(), glosses[kept].tolist(), strict=True)
    return {
        ours[word]: list(filter(has_letter, (theirs[gloss] for _, gloss in group)))[:GLOSSES]
        for word, group in groupby(pairs, lambda pair: pair[0])
    }


def _parts(document: Document) -> Iterator[tuple[str, int, int]]:
    if not document.verses:
        yield from document.labels()
        return
    start = 0
    for book, verses in groupby(document.verses, lambda verse: verse.book):
        stop = start + len(list(verses))
        yield book, start, stop
        start = stop


def _pieces(source: Source, pair: int) -> list[Piece]:
    links, theirs, written = source.links, source.bitext.source, source.sentences[pair]
    rows = slice(*links.offsets[pair : pair + 2])
    likely = links.forward[rows] + links.reverse[rows] > 2 * LIKELY_LINK
    ends = links.source[rows][likely], source.target_positions[links.target[rows][likely]]
    linked = defaultdict(list)
    for word, position in zip(*(end.tolist() for end in ends), strict=True):
        linked[word].append(position)
    pieces, done, searched = [], 0, 0
    for word in range(*theirs.offsets[pair : pair + 2]):
        form = theirs.vocabulary[theirs.ids[word]]
        start = written.find(form, searched)
        # The words of a contraction need not be spelt in it, but may be further on.
        if start < 0 or len(written[searched:start].split()) > 1:
            continue
        searched = start + len(form)
        if word in linked:
            pieces += [Piece(written[done:start]), Piece(form, tuple(linked[word]))]
            done = searched
    return [piece for piece in [*pieces, Piece(written[done:])] if piece.text]
