"""The screen of progress: the measured accuracy over time, and the history of answers."""

from dataclasses import asdict
from itertools import groupby, islice

from tagbridge.text.normalize import fold
from tagbridge.workbench.desk import Desk, Json
from tagbridge.workspace.log import Entry
from tagbridge.workspace.progress import history

MOST_POINTS = 200
MOST_LISTED = 200


class Reviewing:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk

    def progress(self) -> Json:
        now = self.desk.now()
        points, times = history(now.answers), [e.time for e in now.fit.base.usable(now.entries)]
        thinned = points[:: -(1 + len(points) // MOST_POINTS)][::-1]
        kinds = [each.kind if each.tags or each.parts else "unsure" for each in now.entries]
        return {
            "points": [asdict(each) | {"time": times[each.answers - 1]} for each in thinned],
            "kinds": {kind: kinds.count(kind) for kind in ("word", "context", "unsure", "split")},
        }

    def history(self, word: str, count: int) -> Json:
        """The latest batches, of all answers or of those about one word."""
        entries, wanted = self.desk.work.answers(), fold(word.strip())
        chosen = (each for each in reversed(entries) if not wanted or fold(each.word) == wanted)
        batches = (_batch(list(group)[::-1]) for _, group in groupby(chosen, lambda e: e.batch))
        found = list(islice(batches, count + 1))
        return {"batches": found[:count], "more": len(found) > count}

    def undo(self, ids: list[int], undone: bool, who: str) -> Json:
        self.desk.work.log.mark(ids, self.desk.signer(who), undone)
        self.desk.trainer.wake()
        return {}

    def change(self, id: int, tags: list[str], who: str) -> Json:
        changed = self.desk.work.change(id, tags, self.desk.signer(who))
        self.desk.trainer.wake()
        return {"ids": [changed]}


def _batch(entries: list[Entry]) -> Json:
    return {
        "ids": [each.id for each in entries],
        "undone": all(each.undone for each in entries),
        "entries": [asdict(each) | {"kind": each.kind} for each in entries[:MOST_LISTED]],
    }
