"""Which targets a batch has, and which of them an earlier run has finished."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tagbridge.errors import InputError, UsageError
from tagbridge.experiments.jobs import file_key
from tagbridge.formats import private
from tagbridge.formats.modelfile import header_of
from tagbridge.formats.output import write_text
from tagbridge.formats.textfile import PathLike, bare_name
from tagbridge.model import Model
from tagbridge.pipeline.arguments import identity
from tagbridge.runtime.cluster import Outcome

LEDGER = "batch.json"
SUFFIX = ".tagger"


@dataclass(frozen=True)
class Language:
    """What became of one target. `kept` means that an earlier run's model still holds, and `spared`
    that its name is taken by a file that no batch here wrote, such as a model with answers."""

    name: str
    target: Path
    status: Literal["built", "kept", "spared", "failed"]
    model: Path | None = None
    error: str | None = None


def find_targets(folder: Path, inputs: Sequence[PathLike], output: Path) -> dict[str, Path]:
    """By name. Hidden files, the sources and a run's own results are no targets."""
    others = {*map(identity, inputs), identity(output)}
    try:
        paths = [
            path
            for path in sorted(folder.iterdir())
            if not (path.name.startswith(".") or path.name == LEDGER)
            and not path.name.endswith((SUFFIX, SUFFIX + private.SUFFIX))
            and identity(path) not in others
        ]
    except OSError as error:
        raise InputError(f"cannot be read as a folder: {error.strerror}", str(folder)) from None
    if not paths:
        raise InputError("holds no translation besides the sources", str(folder))
    uses = Counter(bare_name(path).casefold() for path in paths)
    named = {p.name if uses[bare_name(p).casefold()] > 1 else bare_name(p): p for p in paths}
    return named if len(named) == len(paths) else {path.name: path for path in paths}


class Ledger:
    """For each finished model, the hashes of what it was made from, and of the model itself."""

    def __init__(self, folder: Path, settings: str) -> None:
        self._folder, self._settings = folder, settings
        self._sources: dict[str, list[object]] = {}
        try:
            self._entries: dict[str, Any] = dict(json.loads((folder / LEDGER).read_bytes()))
        except (
            OSError,
            ValueError,
            TypeError,
        ):  # absent or damaged, so no model is known to be ours
            self._entries = {}

    def kept(self, name: str, target: Path) -> Language | None:
        model = self._folder / f"{name}{SUFFIX}"
        try:
            if self._is_foreign(name, model):
                return Language(name, target, "spared", model)
            self._sources[name] = [self._settings, file_key(target)]
            holds = self._entries.get(name) == [*self._sources[name], file_key(model)]
        except InputError as error:
            return (
                None
                if name in self._sources
                else Language(name, target, "failed", None, str(error))
            )
        return Language(name, target, "kept", model) if holds else None

    def enter(self, name: str, target: Path, outcome: Outcome[Model]) -> Language:
        model = self._folder / f"{name}{SUFFIX}"
        try:
            if self._is_foreign(name, model):  # it came while the batch ran
                return Language(name, target, "spared", model)
            outcome.result().save(model)
        except (InputError, UsageError) as error:
            return Language(name, target, "failed", error=str(error))
        except Exception as error:  # one language must not stop a thousand
            cause = f"{os.fspath(target)}: {type(error).__name__}: {error}"
            return Language(name, target, "failed", error=cause)
        self._entries[name] = [*self._sources[name], file_key(model)]
        write_text(self._folder / LEDGER, [json.dumps(self._entries, sort_keys=True) + "\n"])
        return Language(name, target, "built", model)

    def _is_foreign(self, name: str, model: Path) -> bool:
        """What is left of a damaged model of ours is not."""
        entry = self._entries.get(name)
        if not model.is_file() or not isinstance(entry, list):
            return model.is_file()
        return entry[-1:] != [file_key(model)] and bool(header_of(model))
