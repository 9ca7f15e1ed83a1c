"""The settings of `--encoder`."""

from dataclasses import dataclass

from tagbridge.settings.tuning import tuned


@dataclass(frozen=True)
class EncoderSettings:
    treebank_words: int = tuned(30_000, "Treebank words that its head learns from", 1)
    trial_words: int = tuned(4_000, "Target words by which it is judged", 1)
    target_words: int = tuned(450_000, "Target words that it reads", 1)
    text_words: int = tuned(700_000, "Words of other text from which they are chosen", 1)
    no_trust: float = tuned(0.55, "Its vote accuracy, over consistency, for no trust", -1)
    full_trust: float = tuned(0.95, "The same for full trust")
    share: float = tuned(0.75, "Its share of the say at full trust, beside projection", most=1)
    unread: float = tuned(0.3, "Weight of a rare word that it has not read", most=1)
    training_words: int = tuned(1_500_000, "Words that the CRF reads of its tags")
    inverse_temperature: float = tuned(0.55, "Factor that calibrates that CRF", 0.01, 2)
