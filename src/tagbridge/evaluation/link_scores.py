"""Alignment error rate (Och and Ney 2003)."""

from collections.abc import Iterable
from typing import NamedTuple

from tagbridge.evaluation.scores import percent
from tagbridge.formats.pharaoh import GoldLinks, Link


class LinkScores(NamedTuple):
    """Percentages."""

    error_rate: float | None
    precision: float | None
    recall: float | None


def score_links(found: Iterable[Iterable[Link]], gold: Iterable[GoldLinks]) -> LinkScores:
    """Score as many sentence pairs as have gold links."""
    given = sure = sure_given = possible_given = 0
    for wanted, links in zip(gold, map(set, found), strict=False):
        given += len(links)
        sure += len(wanted.sure)
        sure_given += len(links & wanted.sure)
        possible_given += len(links.intersection(wanted.possible))
    return LinkScores(
        percent(given + sure - sure_given - possible_given, given + sure),
        percent(possible_given, given),
        percent(sure_given, sure),
    )
