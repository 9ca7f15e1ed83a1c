"""What every method is given: the target text, and the tagged sources that are linked to it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.memory import PathLike
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.settings import Settings
from tagbridge.taggers.contract import Tagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import widened
from tagbridge.text.segmented import Treebank
from tagbridge.text.supervision import NO_SUPERVISION, Supervision
from tagbridge.text.tagset import TagSet


@dataclass(frozen=True, eq=False)
class Source:
    """One source language, with all its corpora as one bitext.

    Word `w` of the bitext's target side is word `target_positions[w]` of the task's target. Each
    source word has its `marginals` over `tags`, and its tag on the `best_path`. `sentences` has the
    source of each pair as it was written. A saved tagger brings no `treebank`, and a source that
    came tagged has no `tagger`.
    """

    name: str
    links: Links
    target_positions: Ints
    tags: TagSet
    marginals: Floats
    best_path: Ints
    sentences: list[str]
    treebank: Treebank | None = None
    tagger: Tagger | None = None

    @property
    def bitext(self) -> Bitext:
        return self.links.bitext

    def probabilities(self, tags: TagSet) -> Floats:
        """The `marginals`, with a column for each of `tags`."""
        return widened(self.marginals, self.tags, tags)

    def labels(self, tags: TagSet) -> Ints:
        """The place in `tags` of each source word's tag."""
        return np.array(list(map(tags.index, self.tags)), np.int32)[self.best_path]


@dataclass(frozen=True, eq=False)
class Task:
    """`target` holds every line of every target document once; `text` is more untagged text.

    `treebanks` are those of all source languages, even if there is no parallel text. `tagger`,
    `vectors`, `encoder`, `keep_encoder` and `combiner` are the options of `induce`.
    """

    target: Corpus
    sources: list[Source]
    text: Corpus | None = None
    treebanks: tuple[Treebank, ...] = ()
    supervision: Supervision = NO_SUPERVISION
    settings: Settings = field(default_factory=Settings)
    seed: int = 0
    tagger: str | None = None
    vectors: PathLike | None = None
    encoder: str | None = None
    keep_encoder: bool = False
    combiner: PathLike | None = None

    @cached_property
    def tags(self) -> TagSet:
        owners = [*self.sources, *self.treebanks, self.supervision]
        return tuple(sorted({tag for owner in owners for tag in owner.tags}))  # type: ignore[attr-defined]

    @cached_property
    def untagged(self) -> Corpus:
        """All the target-language text, starting with `target`."""
        return self.target if self.text is None else Corpus.join([self.target, self.text])

    @cached_property
    def linked_shares(self) -> Floats:
        """For each source, the share of its target words that have a sure counterpart."""
        sure = (each.links.agreement**self.settings.votes.certainty for each in self.sources)
        words = [each.bitext.target.word_count for each in self.sources]
        shares: Floats = np.array([float(each.sum()) for each in sure]) / words
        return shares

    @property
    def best_source(self) -> Source:
        return self.sources[int(self.linked_shares.argmax())]
