"""What every aligner does, and where to find each by name."""

from typing import ClassVar, Protocol, Self

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.formats.modelfile import State
from tagbridge.runtime.registry import Registry


class Aligner(Protocol):
    """The links of a pair depend on that pair alone, so a saved aligner repeats its results."""

    name: ClassVar[str]
    symmetrization: ClassVar[str]
    """How its two directions are best joined."""

    @classmethod
    def fit(cls, bitext: Bitext) -> Self: ...

    def align(self, bitext: Bitext) -> Links: ...

    def state(self) -> State: ...

    @classmethod
    def from_state(cls, state: State) -> Self: ...


ALIGNERS: Registry[type[Aligner]] = Registry(
    "aligner",
    {
        "hmm": "tagbridge.aligners.hmm:HmmAligner",
        "fast-align": "tagbridge.aligners.fast_align:FastAligner",
        "ibm3": "tagbridge.aligners.ibm3:Ibm3Aligner",
        "encoder": "tagbridge.encoders.aligners:GuidedAligner",
        "encoder-alone": "tagbridge.encoders.aligners:SimilarityAligner",
    },
)
