"""The settings of `--encoder`."""

from dataclasses import dataclass

from tagbridge.settings.tuning import tuned


@dataclass(frozen=True)
class EncoderSettings:
    treebank_words: int = tuned(60_000, "Treebank words that its head learns from", 1)
    source_words: int = tuned(10_000, "Source words that it tags again")
    trial_words: int = tuned(4_000, "Target words by which it is judged", 1)
    parallel_words: int = tuned(30_000, "Words of the translations that it reads", 1)
    text_words: int = tuned(700_000, "Words of other text that it reads", 1)
    no_trust: float = tuned(0.55, "Its vote accuracy, over consistency, for no trust", -1)
    full_trust: float = tuned(0.95, "The same for full trust")
    least_projection: float = tuned(0.35, "Power of projected tags at full trust", most=1)
    unread: float = tuned(0.5, "Weight of a word that it has not read", most=1)
    training_words: int = tuned(1_500_000, "Words that the CRF reads of its tags")
