"""A workspace's own copies of its inputs."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from tagbridge.errors import InputError, UsageError
from tagbridge.formats.output import make_folder, write_text
from tagbridge.formats.textfile import STANDARD_STREAM, TextFile
from tagbridge.memory import Lines, Tagged
from tagbridge.model import Model
from tagbridge.pipeline.arguments import as_model, identity, is_named_data, is_workspace, located
from tagbridge.workspace.file_trees import copy_file, digests_of, files_in
from tagbridge.workspace.originals import INPUTS, Original, Originals

# Data in memory that no ordinary file spells.
_SPLIT_LINES, _WORD_TAGS = ".lines.json", ".words.json"


class Copies:
    """A copy is named by its path within the workspace, such as `inputs/stories`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._kept: dict[object, str] = {}
        self.originals = Originals(folder)

    def keep(self, given: Any, role: str) -> str:
        """Copy a file, a folder, named data or data in memory. The same is copied once."""
        if is_workspace(given):
            given = as_model(given)
        if not isinstance(given, str | os.PathLike):
            if identity(given) not in self._kept:
                self._kept[identity(given)] = self._written(given, role)
            return self._kept[identity(given)]
        original = Path(located(given))
        if str(original) == STANDARD_STREAM:
            raise UsageError("a workspace takes named files, and not standard input")
        if not original.exists():
            raise InputError("there is no such file", str(original))
        whole, own = original.resolve(), self.folder.resolve()
        if own.is_relative_to(whole):
            raise InputError("holds the workspace; put that somewhere else", str(original))
        if whole.is_relative_to(own / INPUTS):
            return whole.relative_to(own).as_posix()
        originals = self.originals.read()
        for name, known in originals.items():
            if known.path == str(whole):
                return name
        name = self._free_name(Path(os.path.abspath(original)).name)  # noqa: PTH100
        if whole.is_dir():
            make_folder(self.folder / name)
        for inner in files_in(original):
            copy_file(original / inner, self.folder / name / inner)
        if not is_named_data(given) and (whole.is_dir() or whole.is_file()):
            self.originals.save(
                originals | {name: Original(str(whole), digests_of(self.folder / name))}
            )
        return name

    def opened(self, name: str) -> Any:
        """What `induce` takes for a copy."""
        if not name.endswith((_SPLIT_LINES, _WORD_TAGS)):
            return name if is_named_data(name) else self._shown(name)
        file = TextFile(self._shown(name))
        try:
            data = json.loads("\n".join(file.lines))
        except json.JSONDecodeError as error:
            raise file.error(f"is not JSON: {error.msg}", error.lineno) from None
        return Lines(data) if name.endswith(_SPLIT_LINES) else data

    def paths(self) -> list[Path]:
        """Every file of the copies, and every original."""
        originals = (Path(known.path) for known in self.originals.read().values())
        folders = [self.folder / INPUTS, *originals]
        return [*folders, *(Path(file) for each in folders for file in files_in(each).values())]

    def digests(self, name: str) -> dict[str, str]:
        if is_named_data(name):
            return {}
        if not (self.folder / name).exists():
            raise InputError("there is no such file", str(self.folder / name))
        return digests_of(self.folder / name)

    @contextmanager
    def on_trial(self) -> Iterator[None]:
        """If the block fails, its copies go, and the error names the user's own file."""
        before, originals = set(self.folder.glob(f"{INPUTS}/**/*")), self.originals.read()
        self._kept.clear()
        try:
            yield
        except BaseException as error:
            added = {k: v.path for k, v in self.originals.read().items() if k not in originals}
            for path in sorted(set(self.folder.glob(f"{INPUTS}/**/*")) - before, reverse=True):
                path.rmdir() if path.is_dir() else path.unlink()
            if added:
                self.originals.save(originals)
            if not isinstance(error, InputError):
                raise
            cause, place = error.cause, error.path
            for name in sorted(added, key=len, reverse=True):
                cause = cause.replace(self._shown(name), added[name])
                place = place and place.replace(self._shown(name), added[name])
            raise InputError(cause, place, error.line) from None

    def _shown(self, name: str) -> str:
        """A copy's path, as short as it can be in a message."""
        path = self.folder / name
        return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)

    def _written(self, data: object, role: str) -> str:
        if isinstance(data, Model):
            name = self._free_name(f"{role}.tagger")
            data.save(self.folder / name)
            return name
        if isinstance(data, Tagged):
            suffix, content = ".conllu", data.content()
        elif isinstance(data, Lines) and list not in map(type, data.lines):
            suffix, content = ".txt", data.content()
        elif isinstance(data, Lines):
            lines = (json.dumps(line, ensure_ascii=False) for line in data.lines)
            suffix, content = _SPLIT_LINES, "[\n" + ",\n".join(lines) + "\n]\n"
        elif isinstance(data, Mapping):
            plain = json.dumps(dict(data), ensure_ascii=False, indent=1, default=sorted)
            suffix, content = _WORD_TAGS, plain
        else:
            raise UsageError(f"{role} takes files or data in memory, found {data!r:.40}")
        name = self._free_name(role + suffix)
        write_text(self.folder / name, [content])
        return name

    def _free_name(self, name: str) -> str:
        """The name itself stays, since it tells the format and goes into ids."""
        places = (f"{INPUTS}/{f'{n}/' if n > 1 else ''}{name}" for n in count(1))
        free = next(place for place in places if not (self.folder / place).exists())
        make_folder((self.folder / free).parent)
        return free
