"""IBM Model 3 as an aligner: one model for each direction, trained apart."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.aligners.model3 import Model3
from tagbridge.formats.modelfile import State


@dataclass(frozen=True, eq=False)
class Ibm3Aligner:
    name: ClassVar[str] = "ibm3"
    symmetrization: ClassVar[str] = "grow-diag-final-and"

    forward: Model3
    reverse: Model3

    @classmethod
    def fit(cls, bitext: Bitext) -> Self:
        return cls(Model3.fit(bitext), Model3.fit(Bitext(bitext.target, bitext.source)))

    def align(self, bitext: Bitext) -> Links:
        there = self.forward.align(bitext).links
        back = self.reverse.align(Bitext(bitext.target, bitext.source)).links
        width = np.int64(bitext.target.word_count)
        ends = np.concatenate(
            [there.source * width + there.target, back.target * width + back.source]
        )
        codes, places = np.unique(ends, return_inverse=True)
        forward, reverse = np.zeros((2, len(codes)), np.float32)
        forward[places[: len(there.forward)]] = there.forward
        reverse[places[len(there.forward) :]] = back.forward
        source, target = (end.astype(np.int32) for end in np.divmod(codes, width))
        return Links(bitext, source, target, forward, reverse)

    def state(self) -> State:
        return State({}, {}).with_part("forward", self.forward).with_part("reverse", self.reverse)

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(*(Model3.from_state(state.part(role)[1]) for role in ("forward", "reverse")))
