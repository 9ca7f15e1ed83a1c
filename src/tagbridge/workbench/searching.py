"""The concordance screen."""

import secrets
import tempfile
from pathlib import Path

import numpy as np

from tagbridge.errors import UsageError
from tagbridge.runtime.arrays import Ints
from tagbridge.workbench.desk import Desk, Json, Moment, OutdatedError
from tagbridge.workbench.reading import corrections
from tagbridge.workspace.log import Entry
from tagbridge.workspace.search import Concordance, Order, search
from tagbridge.workspace.tagging import DOUBTFUL_BELOW, PERSON

HITS_ON_A_PAGE = 50
SEARCHES_KEPT = 6
MOST_CHANGED_AT_ONCE = 5_000


class Searching:
    """A search is kept, so that a change goes to the hits that were shown, whatever came since."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._kept: dict[str, tuple[str, Concordance]] = {}

    def search(self, query: str, own: bool, accents: bool, order: Order) -> Json:
        now, code = self.desk.now(), secrets.token_hex(8)
        found = search(now.tagging, self.desk.work.key(), query, own, accents, order)
        recent = list(self._kept.items())[1 - SEARCHES_KEPT :]
        self._kept = dict(recent) | {code: (now.fit.base.key, found)}
        return {"code": code, "terms": found.terms, "count": len(found)}

    def hits(self, code: str, first: int) -> Json:
        """With the tags that they have now."""
        now, found = self._found(code)
        tagging, steps = now.tagging, range(len(found.terms))
        current, hits = Concordance(tagging, found.terms, found.positions), []
        for position in found.positions[first : first + HITS_ON_A_PAGE].tolist():
            doubts = tagging.confidences[position : position + len(steps)] < DOUBTFUL_BELOW
            more = {"position": position, "doubtful": doubts.tolist()}
            hits.append(current.hit(position)._asdict() | more)
        counts = [np.bincount(tagging.labels[found.positions + step]).tolist() for step in steps]
        shares = [
            sorted(((tagging.tags[k], n) for k, n in enumerate(row) if n), key=lambda t: -t[1])
            for row in counts
        ]
        return {"hits": hits, "shares": shares, "size": HITS_ON_A_PAGE}

    def retag(
        self, code: str, term: int, tag: str, everything: bool, ticked: list[int], who: str
    ) -> Json:
        """Change one word of each `ticked` hit, or if `everything`, of all the others."""
        now, found = self._found(code)
        tag = self.desk.work.key().tag(tag)
        if term not in range(len(found.terms)):
            raise UsageError(f"the search has no term {term}")
        positions = found.positions[np.isin(found.positions, ticked) != everything] + term
        general = []
        if everything and (word := _sole_word(now, positions)):
            general = [Entry(word, (tag,))]
            is_contrary = now.tagging.labels[positions] != now.tagging.tags.index(tag)
            positions = positions[is_contrary & (now.tagging.givers[positions] == PERSON)]
        if len(positions) > MOST_CHANGED_AT_ONCE:
            raise UsageError(
                f"At most {MOST_CHANGED_AT_ONCE:,} hits change at once. Search for less."
            )
        uses = corrections(now.texts, ((position, tag) for position in positions.tolist()))
        return self.desk.store(general + uses, who)

    def sheet(self, code: str) -> bytes:
        now, found = self._found(code)
        with tempfile.TemporaryDirectory() as folder:
            Concordance(now.tagging, found.terms, found.positions).save(Path(folder, "hits.xlsx"))
            return Path(folder, "hits.xlsx").read_bytes()

    def _found(self, code: str) -> tuple[Moment, Concordance]:
        if (kept := self._kept.get(code)) is None:
            raise OutdatedError("That search is out of date. Search again.")
        return self.desk.now(kept[0]), kept[1]


def _sole_word(now: Moment, positions: Ints) -> str | None:
    """The word of which these are all the uses. One answer then says as much as one for each."""
    folded = now.texts.corpus.folded
    types = np.unique(folded.ids[positions]).tolist()
    is_whole = len(types) == 1 and folded.counts[types[0]] == len(positions) > 1
    return folded.vocabulary[types[0]] if is_whole else None
