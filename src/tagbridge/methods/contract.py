"""What every method is given and gives, and where to find each by name."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.formats.textfile import PathLike
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.runtime.registry import Registry
from tagbridge.taggers.contract import Tagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.dictionary import EMPTY_DICTIONARY, Dictionary
from tagbridge.text.evidence import Evidence
from tagbridge.text.segmented import Treebank
from tagbridge.text.tagset import TagSet


@dataclass(frozen=True, eq=False)
class Source:
    """One source language, with all its corpora as one bitext.

    `links` come from the default aligner. Word `w` of the bitext's target side is word
    `target_positions[w]` of the task's target. There is no treebank if a saved tagger was given.
    """

    name: str
    treebank: Treebank | None
    tagger: Tagger
    links: Links
    target_positions: Ints

    @property
    def bitext(self) -> Bitext:
        return self.links.bitext

    def probabilities(self, tags: TagSet) -> Floats:
        """The source tagger's opinion of each source word, with a column for each of `tags`."""
        found = self.tagger.probabilities(self.bitext.source)
        if tags == self.tagger.tags:
            return found
        widened = np.zeros((len(found), len(tags)), np.float32)
        widened[:, [tags.index(tag) for tag in self.tagger.tags]] = found
        return widened

    def labels(self, tags: TagSet) -> Ints:
        """The place in `tags` of each source word's tag."""
        numbers = np.array([tags.index(tag) for tag in self.tagger.tags], np.int32)
        return numbers[self.tagger.predict(self.bitext.source)]


@dataclass(frozen=True, eq=False)
class Task:
    """`target` holds every line of every target document once; `text` is more untagged text.

    `tagger` names a kind of tagger to train in place of the method's own, and `vectors` a file
    of word vectors for it. `dictionary` and `gold` are what a speaker has told.
    """

    target: Corpus
    sources: list[Source]
    text: Corpus | None = None
    seed: int = 0
    tagger: str | None = None
    vectors: PathLike | None = None
    dictionary: Dictionary = EMPTY_DICTIONARY
    gold: Evidence | None = None

    @cached_property
    def tags(self) -> TagSet:
        tags = {tag for source in self.sources for tag in source.tagger.tags}
        return tuple(sorted(tags.union(self.dictionary.tags, self.gold.tags if self.gold else ())))

    @cached_property
    def untagged(self) -> Corpus:
        """All the target-language text, starting with `target`."""
        return self.target if self.text is None else Corpus.join([self.target, self.text])


@dataclass(frozen=True, eq=False)
class Induced:
    """A tagger, and what was projected onto the task's target if the method projects tags.

    `findings` is plain data for the model's record. Its `messages` are for the user to read.
    `kept` is a slower tagger to save in place of `tagger`, which still makes the glossary.
    """

    tagger: Tagger
    projected: Evidence | None = None
    findings: dict[str, Any] = field(default_factory=dict)
    kept: Tagger | None = None


Method = Callable[[Task], Induced]

METHODS: Registry[Method] = Registry(
    "method",
    {
        "default": "tagbridge.methods.default:induce",
        "huck": "tagbridge.methods.huck:induce",
        "yarowsky-ngai": "tagbridge.methods.yarowsky_ngai:induce",
        "das-petrov": "tagbridge.methods.das_petrov:induce",
        "agic": "tagbridge.methods.agic:induce",
        "mishra": "tagbridge.methods.mishra:induce",
    },
)
