"""How much a text looks like a known language, by how its words end.

Endings carry over from one subject to another far better than whole words do.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import has_letter

ENDING_LETTERS = 3
ENDINGS_KEPT = 40
FEWEST_USES = 3
# An ending is in use if it has at least this part of its usual rate.
LEAST_RATE = 1 / 8

Uses = Iterable[tuple[str, int]]


def folded_uses(corpus: Corpus) -> Uses:
    return zip(corpus.folded.vocabulary, corpus.folded.counts.tolist(), strict=True)


def _endings(uses: Uses) -> Counter[str]:
    endings: Counter[str] = Counter()
    for word, count in uses:
        endings[word[-ENDING_LETTERS:]] += count
    return Counter({ending: count for ending, count in endings.items() if has_letter(ending)})


def common_endings(uses: Uses) -> dict[str, float]:
    """The commonest endings of some folded words, each with its rate."""
    endings = _endings(uses)
    total, commonest = endings.total(), endings.most_common(ENDINGS_KEPT)
    return {ending: count / total for ending, count in commonest if count >= FEWEST_USES}


def resemblance(common: Mapping[str, float], text: Corpus) -> float:
    """The share of a language's `common_endings` that a text uses."""
    endings = _endings(folded_uses(text))
    least = LEAST_RATE * endings.total()
    return sum(endings[ending] > least * rate for ending, rate in common.items()) / len(common)
