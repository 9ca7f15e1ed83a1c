import numpy as np
import pytest

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.aligners.symmetrize import SYMMETRIZATIONS
from tagbridge.evaluation.link_scores import score_links
from tagbridge.formats.pharaoh import GoldLinks
from tagbridge.text.corpus import Corpus

CANDIDATES = {
    (0, 0): (0.9, 0.6),
    (0, 1): (0.8, 0.3),  # forward only, beside 0-0
    (1, 2): (0.1, 0.7),  # reverse only, diagonal to 0-1
    (2, 3): (0.2, 0.2),  # no link is likelier
    (4, 0): (0.05, 0.9),  # far away, and its target word is taken
    (5, 5): (0.6, 0.05),  # far away, and both words are free
}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("forward", [(0, 0), (0, 1), (5, 5)]),
        ("reverse", [(0, 0), (1, 2), (4, 0)]),
        ("intersection", [(0, 0)]),
        ("union", [(0, 0), (0, 1), (1, 2), (4, 0), (5, 5)]),
        ("grow-diag-final-and", [(0, 0), (0, 1), (1, 2), (5, 5)]),
    ],
)
def test_symmetrization(name, expected):
    side = Corpus.from_sentences([[], list("abcdef")])
    ends = np.array(list(CANDIDATES), np.int32).T.copy()
    chances = np.array(list(CANDIDATES.values()), np.float32).T.copy()
    chosen = SYMMETRIZATIONS[name](Links(Bitext(side, side), *ends, *chances))
    assert [link for link, kept in zip(CANDIDATES, chosen, strict=True) if kept] == expected


def test_error_rate_counts_possible_links_for_precision_only():
    gold = GoldLinks(sure={(0, 0), (1, 1)}, possible={(0, 0), (1, 1), (2, 1)})
    scores = score_links([[(0, 0), (2, 1), (3, 3)], [(9, 9)]], [gold])
    assert scores == pytest.approx((100 * (1 - 3 / 5), 200 / 3, 50))
