"""The settings for a speaker's answers and tagged sentences."""

from dataclasses import dataclass

from tagbridge.settings.tuning import tuned


@dataclass(frozen=True)
class SupervisionSettings:
    """A variance says how far the person's tags may move the weights of one kind of feature."""

    word: float = tuned(3.0, "Variance for the word itself", most=100)
    spelling: float = tuned(0.45, "Variance for each affix, its shape and its clusters", most=100)
    neighbour: float = tuned(0.08, "Variance for each feature of a neighbour", most=100)
    pair: float = tuned(0.2, "Variance for each feature of two words", most=100)
    convention: float = tuned(1.0, "Variance for the tags that it was given before", most=100)
    neighbour_tags: float = tuned(1.0, "Variance for its neighbours' tags", most=100)
    embedding: float = tuned(3.0, "Variance for its embedding", most=100)
    full_trust: int = tuned(300, "Tagged uses below which all variances shrink", 1)
    floor: float = tuned(0.17, "Probability spread over all tags, so any can win", 1e-3, 10)
    common: float = tuned(
        0.001, "Share of the text above which one use does not settle a word", 1e-6, 1
    )
    answer_uses: int = tuned(4, "Uses of an answered word that are learned from", 1, 100)
    answer_weight: float = tuned(1.4, "Weight of an answer, for a word with one use", most=100)
    lexicon: float = tuned(2.5, "Score taken from the tags that a lexicon does not list", most=20)
    sample_words: int = tuned(40_000, "Words on which the CRF learns the corrections", 1)
    text_share: float = tuned(0.75, "Most of them that come from --text", most=1)
    rate: float = tuned(0.15, "AdaGrad's learning rate on them", 1e-4, 10)
    sharpening: float = tuned(2.0, "Power of the corrected marginals, at full trust", 1, 10)
    dropout: float = tuned(0.125, "Feature dropout, at full trust", most=0.5)
    gold_repeats: int = tuned(5, "Weight of tagged sentences for a kept encoder", 1, 100)
