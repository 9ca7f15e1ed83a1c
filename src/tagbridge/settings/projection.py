"""The settings of a run without supervision."""

from dataclasses import dataclass

from tagbridge.settings.tuning import tuned


@dataclass(frozen=True)
class VoteSettings:
    certainty: float = tuned(2.5, "A link weighs as its agreement to this power", most=10)
    source_power: float = tuned(4.0, "A source weighs as its linked share to this power")
    on_signs: float = tuned(0.3, "Weight of votes on digits and punctuation")
    on_symbols: float = tuned(3.0, "Weight of votes on symbols, which may stand for words")
    open_novelty: float = tuned(0.8, "Relative rate of new words that makes a class open")
    rare: float = tuned(1e-4, "Frequency below which a word is rare", most=1)
    rare_in_closed_class: float = tuned(0.4, "Factor on a rare word's closed classes", 1e-6, 1)
    name_in_lower_case: float = tuned(0.01, "Factor on PROPN in lower case", 1e-6, 1)


@dataclass(frozen=True)
class ConsensusSettings:
    rounds: int = tuned(2, "Rounds of consensus; 0 keeps the bare votes", most=20)
    noise: float = tuned(0.05, "Chance that a sure link carries a wrong tag", 1e-4, 1)
    affix_prior: float = tuned(3.0, "Types that an affix needs to outweigh a shorter one", 1e-3)


@dataclass(frozen=True)
class NeighbourSettings:
    lenders: int = tuned(1000, "Common words that lend their tags to similar words")
    inverse_temperature: float = tuned(20.0, "How far the most similar lead")
    floor: float = tuned(0.03, "Least probability of a tag among them", 1e-6, 1)
    strength: float = tuned(0.8, "Power of their prior", most=10)


@dataclass(frozen=True)
class EmbeddingSettings:
    fewest_uses: int = tuned(3, "Uses that give a word an embedding", 1)
    most_words: int = tuned(30_000, "Most words with one")
    context_words: int = tuned(150, "Common words told apart as contexts", 1, 2000)
    context_endings: int = tuned(100, "Endings of other words told apart", 1, 2000)
    dimensions: int = tuned(40, "Their length", 1, 500)
    sample: int = tuned(6000, "Common words that settle the axes and clusters", 1)
    clustering_rounds: int = tuned(6, "Rounds of k-means", most=100)
    coarse_clusters: int = tuned(32, "Clusters as a coarse feature", 1, 255)
    fine_clusters: int = tuned(200, "Clusters as a fine feature", 1, 255)


@dataclass(frozen=True)
class TreebankSettings:
    least_kinship: float = tuned(0.3, "Share of look-alike links at which it is translated")
    least_share: float = tuned(0.3, "Share of a word's uses that its translation needs", most=1)


@dataclass(frozen=True)
class TrainingSettings:
    """Projected tags are noisy, so dropout is high, and more epochs gain nothing."""

    words: int = tuned(600_000, "Words that the CRF reads, over all epochs")
    fewest_epochs: int = tuned(2, "Fewest epochs", 1)
    most_epochs: int = tuned(10, "Most epochs", 1)
    rate: float = tuned(0.25, "AdaGrad's learning rate", 1e-4, 10)
    dropout: float = tuned(0.5, "Feature dropout, rounded to a power of a half", most=0.5)
    word_dropout: float = tuned(0.5, "Uses at which a word is hidden half of the time")


@dataclass(frozen=True)
class CombinerSettings:
    trust: float = tuned(0.65, "Scale of its corrections; 0 goes without them", most=2)
    caution: float = tuned(2.0, "Power by which that falls on an unfamiliar task")
    close_relative: float = tuned(0.52, "Linked share times root kinship at which it ends", 0.01)
    without: float = tuned(0.4, "Inverse temperature of a tagger that it cannot correct", 0.01, 2)


@dataclass(frozen=True)
class EstimateSettings:
    caution: float = tuned(2.0, "Points taken off the estimate", most=100)
    margin: int = tuned(6, "Its margin on text like the translations", most=100)
    inverse_temperature: float = tuned(0.93, "Factor on the learned one", 0.01, 10)
