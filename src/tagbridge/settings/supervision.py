"""The settings for a speaker's answers and tagged sentences."""

from dataclasses import dataclass

from tagbridge.settings.tuning import tuned


@dataclass(frozen=True)
class SupervisionSettings:
    trust_in_projection: float = tuned(10.0, "Known types that overrule a projected tag", 1e-3)
    projected_uses: float = tuned(0.5, "Tagged uses that projection counts for", 1e-3)
    least_say: float = tuned(0.75, "Strength of the vote of a known word with no link", most=1)
    spread: float = tuned(0.5, "Share of each tag of an answer, whatever the votes")
    common_uses: int = tuned(30, "Uses that make a word common")
    beside_gold: float = tuned(0.3, "Weight of all else beside tagged sentences", most=1)
    gold_repeats: int = tuned(5, "Times that they are read in an epoch", 1, 100)
