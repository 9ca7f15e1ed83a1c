"""The results of `align`: links, and a trained aligner that can be saved."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from tagbridge.aligners.contract import ALIGNERS, Aligner
from tagbridge.aligners.links import Links
from tagbridge.evaluation.link_scores import LinkScores, score_links
from tagbridge.formats.checks import require
from tagbridge.formats.modelfile import State, opened_state, save_state
from tagbridge.formats.pharaoh import Link, format_links, read_links
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike, TextFile
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.text.tokenize.tokenizer import Tokenizer

_KIND = "aligner"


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

    @cached_property
    def _numbered(self) -> tuple[Ints, Ints, Ints, Floats]:
        """Both ends of each distinct link, where each pair's links start, and probabilities."""
        links = self.chosen
        sentence = links.bitext.source.sentence_of[links.source].astype(np.int64)
        source, target = self.source_numbers[links.source], self.target_numbers[links.target]
        width = int(max(source.max(initial=0), target.max(initial=0))) + 1
        codes = (sentence * width + source) * width + target
        order = np.argsort(codes, kind="stable")
        starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
        kept = order[starts]
        offsets = np.searchsorted(sentence[kept], np.arange(len(links.bitext) + 1))
        strongest = np.maximum.reduceat(links.probability[order], starts)
        return source[kept], target[kept], offsets, strongest

    def links(self) -> list[list[Link]]:
        source, target, offsets, _ = self._numbered
        links = list(zip(source.tolist(), target.tolist(), strict=True))
        return [links[start:stop] for start, stop in pairwise(offsets.tolist())]

    def probabilities(self) -> list[list[float]]:
        """The probability of each of `links()`."""
        _, _, offsets, probabilities = self._numbered
        return [probabilities[start:stop].tolist() for start, stop in pairwise(offsets.tolist())]

    def words(self) -> list[tuple[list[str], list[str]]]:
        """Each pair as it was split for aligning."""
        bitext = self.chosen.bitext
        return list(zip(bitext.source.sentences(), bitext.target.sentences(), strict=True))

    def formatted(self, probabilities: bool = False) -> str:
        """Pharaoh lines, such as `0-0 1-2` or `0-0:0.98 1-2:0.71`."""
        source, target, offsets, strongest = self._numbered
        return format_links(source, target, offsets, strongest if probabilities else None)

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
