"""How far to trust an encoder, judged by how well it predicts the projected votes.

The two err for different reasons, so they agree mostly where both are right.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tagbridge.projection.votes import Votes
from tagbridge.runtime.arrays import Floats, Ints, sum_rows
from tagbridge.settings.encoder import EncoderSettings

# Less is not worth the time that encoding takes.
LEAST_TRUST = 0.1
# With no votes to go by, less confidence than this is taken as a sign of an unknown language.
LOW_CONFIDENCE = 0.6


@dataclass(frozen=True)
class Trust:
    """Shares from 0 to 1, of which only the first can be measured without parallel text.

    `confidence`: the encoder's mean probability for its own best tags.
    `vote_accuracy`: the votes that the encoder predicts.
    `consistency`: the same votes, as the other uses of each word predict them.
    """

    settings: EncoderSettings
    confidence: float
    vote_accuracy: float | None = None
    consistency: float | None = None

    @classmethod
    def of(
        cls, words: Ints, marginals: Floats, votes: Votes | None, settings: EncoderSettings
    ) -> Self:
        """`marginals` has a row for each of some target `words`."""
        confidence = float(marginals.max(axis=1).sum()) / max(len(words), 1)
        if votes is None:
            return cls(settings, confidence)
        own, types = votes.weights[words], votes.types
        others = sum_rows(types.ids, votes.weights, len(types))[types.ids[words]] - own
        rows = np.flatnonzero(others.sum(axis=1) > 0.5)
        vote_accuracy, consistency = (
            float(own[rows, each[rows].argmax(axis=1)].sum() / max(own[rows].sum(), 1))
            for each in (marginals, others)
        )
        return cls(settings, confidence, vote_accuracy, consistency)

    @property
    def overall(self) -> float:
        if self.vote_accuracy is None or not self.consistency:
            return 1.0
        ratio = self.vote_accuracy / self.consistency
        trust = float(np.interp(ratio, (self.settings.no_trust, self.settings.full_trust), (0, 1)))
        return trust if trust >= LEAST_TRUST else 0.0

    @property
    def is_doubtful(self) -> bool:
        return not self.consistency and self.confidence < LOW_CONFIDENCE

    @property
    def share(self) -> float:
        """Its part in the outcome, where projection has the rest."""
        return self.overall * self.settings.share

    def message(self, name: str) -> str:
        if not self.consistency:
            doubt = "which is low: it may not know the language, and most tags may be wrong"
            verdict = doubt if self.is_doubtful else "as in languages that it knows"
            return (
                f"There are no projected tags to check {name} against. "
                f"It is {self.confidence:.0%} sure of its own, {verdict}."
            )
        if self.overall > 0.9:
            verdict = "It knows this language, and its tags lead."
        elif self.overall > 0:
            verdict = f"It knows this language in part, and is trusted {self.overall:.0%}."
        else:
            verdict = "It does not know this language, and its tags are set aside."
        return (
            f"{name} agrees with {self.vote_accuracy:.0%} of the projected votes, which agree "
            f"with each other {self.consistency:.0%} of the time. {verdict}"
        )

    def findings(self) -> dict[str, Any]:
        shares = vars(self) | {"trust": self.overall, "settings": None}
        return {name: round(share, 3) for name, share in shares.items() if share is not None}
