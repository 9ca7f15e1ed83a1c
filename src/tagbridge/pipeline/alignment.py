"""The results of `align`: links, and a trained aligner that can be saved."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.contract import ALIGNERS, Aligner
from tagbridge.aligners.links import Links
from tagbridge.evaluation.link_scores import LinkScores, score_links
from tagbridge.formats.checks import require
from tagbridge.formats.documents import Document
from tagbridge.formats.modelfile import State, opened_state, save_state
from tagbridge.formats.parallel import ParallelText
from tagbridge.formats.pharaoh import Link, format_links, read_links
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike, TextFile
from tagbridge.formats.verses import Verse
from tagbridge.pipeline.pairing import Pairing
from tagbridge.runtime.arrays import Flags, Floats, Ints, chunks, joined, offsets_of
from tagbridge.text.tokenize.tokenizer import Tokenizer

_KIND = "aligner"
# Words or links. Numbering takes many times their own memory.
_AT_ONCE = 1 << 17


@dataclass(frozen=True, eq=False)
class AlignerModel:
    """A trained aligner, with the tokenisers of its source and target text."""

    aligner: Aligner
    tokenizers: list[Tokenizer]

    def save(self, path: PathLike) -> None:
        state = State({"tokenizers": [each.to_json() for each in self.tokenizers]}, {})
        save_state(path, _KIND, state.with_part("aligner", self.aligner))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        with opened_state(path, _KIND) as state:
            name, aligner = state.part("aligner")
            tokenizers = [Tokenizer.from_json(each) for each in state.values["tokenizers"]]
            require(len(tokenizers) == 2, "a side lacks its tokeniser")
            return cls(ALIGNERS.stored(name).from_state(aligner), tokenizers)


@dataclass(frozen=True, eq=False)
class Alignment:
    """The links of each sentence pair.

    `source_numbers` and `target_numbers` say by which number a link names each word.
    """

    model: AlignerModel
    chosen: Links
    source_numbers: Ints
    target_numbers: Ints

    def _numbered(self, pairs: tuple[int, int]) -> tuple[Ints, Ints, Ints, Floats]:
        """Of a run of pairs: both ends of each distinct link, where each pair's links start, and
        probabilities."""
        links, edges = self.chosen, self.chosen.offsets[pairs[0] : pairs[1] + 1]
        rows = slice(edges[0], edges[-1])
        sentence = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
        source = self.source_numbers[links.source[rows]]
        target = self.target_numbers[links.target[rows]]
        width = int(max(source.max(initial=0), target.max(initial=0))) + 1
        codes = (sentence * width + source) * width + target
        order = np.argsort(codes, kind="stable")
        starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
        kept = order[starts]
        offsets = np.searchsorted(sentence[kept], np.arange(len(edges)))
        chances = (links.forward[rows] + links.reverse[rows]) / 2
        return source[kept], target[kept], offsets, np.maximum.reduceat(chances[order], starts)

    def _parts(self) -> Iterator[tuple[Ints, Ints, Ints, Floats]]:
        return map(self._numbered, chunks(self.chosen.offsets, _AT_ONCE))

    def links(self) -> list[list[Link]]:
        found: list[list[Link]] = []
        for source, target, offsets, _ in self._parts():
            links = list(zip(source.tolist(), target.tolist(), strict=True))
            found += (links[start:stop] for start, stop in pairwise(offsets.tolist()))
        return found

    def probabilities(self) -> list[list[float]]:
        """The probability of each of `links()`."""
        return [
            strongest[start:stop].tolist()
            for _, _, offsets, strongest in self._parts()
            for start, stop in pairwise(offsets.tolist())
        ]

    def words(self) -> list[tuple[list[str], list[str]]]:
        """Each pair as it was split for aligning."""
        bitext = self.chosen.bitext
        return list(zip(bitext.source.sentences(), bitext.target.sentences(), strict=True))

    def formatted(self, probabilities: bool = False) -> str:
        """Pharaoh lines, such as `0-0 1-2` or `0-0:0.98 1-2:0.71`."""
        return "".join(
            format_links(source, target, offsets, strongest if probabilities else None)
            for source, target, offsets, strongest in self._parts()
        )

    def score(self, gold: PathLike, encoding: str = DEFAULT_ENCODING) -> LinkScores:
        """Compare with gold links for the first pairs, or for all."""
        file, bitext = TextFile(gold, encoding), self.chosen.bitext
        wanted = read_links(file)
        while wanted and not wanted[-1].possible:  # blank lines at the end are no pairs
            wanted.pop()
        if not 0 < len(wanted) <= len(bitext):
            raise file.error(f"has {len(wanted):,} lines, for {len(bitext):,} sentence pairs")
        sides = (self.source_numbers, bitext.source), (self.target_numbers, bitext.target)
        for pair, links in enumerate(wanted):
            rows, columns = (
                numbers[words.offsets[pair] : words.offsets[pair + 1]].max(initial=-1) + 1
                for numbers, words in sides
            )
            for i, j in sorted(links.possible):
                if i >= rows or j >= columns:
                    cause = f"the link {i}-{j} lies outside a pair of {rows} and {columns} words"
                    raise file.error(f"{cause}, counted from 0", pair + 1)
        return score_links(self.links(), wanted)


def without_text(parallel: ParallelText) -> ParallelText:
    """Once the words are numbered, all that aligning needs of a document is its places."""

    def blank(side: Document) -> Document:
        verses = side.verses and [Verse._make((*verse[:-1], "")) for verse in side.verses]
        return replace(side, lines=[""] * len(side.lines), verses=verses)

    return replace(parallel, source=blank(parallel.source), target=blank(parallel.target))


def link_numbers(corpus: Pairing, bitext: Bitext, ends: tuple[Flags, Flags]) -> list[Ints]:
    """The number of each word within its pair, on each side of the `bitext` of all pairs.

    `ends` flags the words of `corpus` after which the number goes up.
    """

    def numbers(pairs: tuple[int, int]) -> Iterator[Ints]:
        positions = corpus.positions(np.arange(*pairs))
        for text, flags, words in zip((bitext.source, bitext.target), ends, positions, strict=True):
            running, lengths = offsets_of(flags[words]), text.lengths[slice(*pairs)]
            yield running[:-1] - np.repeat(running[offsets_of(lengths)[:-1]], lengths)

    room = max(bitext.source.word_count, bitext.target.word_count)
    return joined(map(numbers, chunks(bitext.source.offsets, _AT_ONCE)), room, np.int32, np.int32)
