"""How far to trust an encoder, judged by its agreement with the projected votes.

The two err for different reasons, so they agree mostly where both are right.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tagbridge.methods.ballot import Ballot
from tagbridge.runtime.arrays import Floats, Ints, sum_rows

# Trust grows between these ratios of the encoder's agreement to the votes' own consistency.
NO_TRUST, FULL_TRUST = 0.55, 0.95
# Less is not worth the time that encoding takes.
LEAST_TRUST = 0.1
# A word used this often is half as well known to projection as a very common one.
FEW_USES = 10
# With no votes to go by, less confidence than this is taken as a sign of an unknown language.
LOW_CONFIDENCE = 0.6


@dataclass(frozen=True)
class Trust:
    """Shares from 0 to 1, of which only the first can be measured without parallel text.

    `confidence`: the encoder's mean probability for its own best tags.
    `agreement`: the votes that the encoder foretells.
    `consistency`: the same votes, as the other uses of each word foretell them.
    """

    confidence: float
    agreement: float | None = None
    consistency: float | None = None

    @classmethod
    def of(cls, words: Ints, opinions: Floats, ballot: Ballot | None) -> Self:
        """`opinions` has a row for each of some target `words`."""
        confidence = float(opinions.max(axis=1).sum()) / max(len(words), 1)
        if ballot is None:
            return cls(confidence)
        votes, types = ballot.votes[words], ballot.types
        others = sum_rows(types.ids, ballot.votes, len(types))[types.ids[words]] - votes
        rows = np.flatnonzero(others.sum(axis=1) > 0.5)
        agreement, consistency = (
            float(votes[rows, each[rows].argmax(axis=1)].sum() / max(votes[rows].sum(), 1))
            for each in (opinions, others)
        )
        return cls(confidence, agreement, consistency)

    @property
    def overall(self) -> float:
        if self.agreement is None or not self.consistency:
            return 1.0
        ratio = self.agreement / self.consistency
        trust = float(np.interp(ratio, (NO_TRUST, FULL_TRUST), (0, 1)))
        return trust if trust >= LEAST_TRUST else 0.0

    @property
    def is_doubtful(self) -> bool:
        return not self.consistency and self.confidence < LOW_CONFIDENCE

    def in_types(self, opinions: Floats, votes: Floats, uses: Ints) -> Floats:
        """Less for a type whose many sure votes go against the encoder's opinion.

        Such is a word that looks like another in a language that the encoder knows.
        """
        margin = votes.max(axis=1) - votes[np.arange(len(votes)), opinions.argmax(axis=1)]
        trust: Floats = self.overall * (1 - margin / (uses + FEW_USES)) ** 2 * opinions.any(axis=1)
        return trust.astype(np.float32)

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
            f"{name} agrees with {self.agreement:.0%} of the projected votes, which agree "
            f"with each other {self.consistency:.0%} of the time. {verdict}"
        )

    def findings(self) -> dict[str, Any]:
        shares = vars(self) | {"trust": self.overall}
        return {name: round(share, 3) for name, share in shares.items() if share is not None}
