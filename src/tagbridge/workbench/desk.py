"""What all screens share: the latest tags, the key to them, and the way to store an answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import Any

import numpy as np

from tagbridge.errors import UsageError
from tagbridge.text.supervision import Supervision
from tagbridge.text.tagset import TagSet
from tagbridge.workbench.trainer import Trainer
from tagbridge.workspace.fitting import Fit
from tagbridge.workspace.learning import Answer
from tagbridge.workspace.log import Entry
from tagbridge.workspace.progress import measured
from tagbridge.workspace.tagging import Tagging
from tagbridge.workspace.tags import tag_examples
from tagbridge.workspace.texts import Texts
from tagbridge.workspace.workspace import Workspace

Json = dict[str, Any]

EXAMPLES = 4
# Tags in the order in which they are shown, each with a letter of its plain name or its own.
_KEYS = {"NOUN": "n", "PROPN": "m", "PRON": "p", "VERB": "v", "AUX": "x", "ADV": "d", "ADJ": "a"}
_KEYS |= {"DET": "t", "NUM": "u", "ADP": "r", "CCONJ": "j", "SCONJ": "c", "PART": "l", "INTJ": "i"}
_KEYS |= {"PUNCT": ".", "SYM": "s", "X": "o"}
_UNDO_KEY = "z"


class OutdatedError(UsageError):
    """The page names something from before the texts changed."""


@dataclass(frozen=True, eq=False)
class Moment:
    """The latest tagger, with answers that may be later still."""

    fit: Fit
    revision: int
    entries: list[Entry]

    @property
    def texts(self) -> Texts:
        return self.fit.base.texts

    @cached_property
    def answers(self) -> list[Answer]:
        return self.fit.base.answers(self.entries)

    @cached_property
    def supervision(self) -> Supervision:
        return self.fit.base.supervision(self.answers)

    @cached_property
    def tagging(self) -> Tagging:
        return self.fit.predicted.overruled(self.supervision)

    @cached_property
    def examples(self) -> dict[str, list[str]]:
        return tag_examples(self.supervision, self.texts, EXAMPLES)

    @cached_property
    def keys(self) -> dict[str, str]:
        """They go by the sources' commonest tags, and so stay the same as answers come."""
        uses: Counter[str] = Counter()
        for source in self.fit.base.prepared.sources:
            uses.update(
                dict(zip(source.tags, np.bincount(source.best_path).tolist(), strict=False))
            )
        return _keys(tuple(sorted(self.fit.base.tags, key=lambda tag: -uses[tag])))

    @cached_property
    def unapplied_splits(self) -> list[Entry]:
        applied = {each.id for each in self.fit.entries if each.parts}
        return [each for each in self.entries if each.parts and each.id not in applied]


class Desk:
    def __init__(self, work: Workspace) -> None:
        self.work, self.trainer = work, Trainer(work)
        self._moment: Moment | None = None

    def now(self, corpus: str | None = None) -> Moment:
        """A page that sends positions says in which `corpus` it counted them."""
        fit, revision, moment = self.trainer.latest.fit, self.work.log.revision(), self._moment
        if corpus not in (None, fit.base.key):
            raise OutdatedError("The texts have just changed, so this was not saved. Look again.")
        if not (moment and moment.fit is fit and moment.revision == revision):
            moment = self._moment = Moment(fit, revision, self.work.log.standing())
        return moment

    def store(self, entries: Sequence[Entry], who: str) -> Json:
        ids = self.work.log.add(entries, self.signer(who))
        self.trainer.wake()
        return {"ids": ids}

    def signer(self, who: str) -> str:
        return " ".join(who.split())[:100] or self.work.who

    def state(self) -> Json:
        now, key = self.now(), self.work.key()
        is_behind = self.trainer.latest.revision != now.revision
        progress = measured(now.answers)
        tags = [
            {"tag": tag, "name": key.name(tag), "description": key.description(tag)}
            | {"key": letter, "examples": now.examples.get(tag, [])}
            for tag, letter in now.keys.items()
        ]
        return {
            "name": self.work.folder.name,
            "who": now.entries[-1].who if now.entries else self.work.who,
            "direction": "rtl" if now.texts.is_right_to_left else "ltr",
            "tags": tags,
            "sources": now.texts.source_names,
            "source": now.texts.shown_source,
            "answers": len(now.entries),
            "measured": progress and asdict(progress),
            "busy": "splitting" if now.unapplied_splits else "learning" if is_behind else "",
            "problem": self.trainer.problem,
            "corpus": now.fit.base.key,
            "version": f"{now.fit.key} {now.revision}",
        }

    def show_source(self, name: str, who: str) -> Json:
        self.work.show_source(name)
        return {}

    def rename(self, tag: str, name: str, who: str) -> Json:
        self.work.rename(tag, name)
        return {}


def _keys(tags: TagSet) -> dict[str, str]:
    """Other tags get their first free letter. Past the end of the alphabet they get none."""
    keys = {tag: letter for tag, letter in _KEYS.items() if tag in tags}
    for tag in (tag for tag in tags if tag not in _KEYS):
        free = [each for each in ascii_lowercase if each not in (*keys.values(), _UNDO_KEY)]
        keys[tag] = next(iter([letter for letter in tag.lower() if letter in free] + free), "")
    return keys
