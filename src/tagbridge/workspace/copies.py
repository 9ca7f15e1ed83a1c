"""A workspace's own copies of its inputs, which follow the originals when those change."""

import hashlib
import json
import mimetypes
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any

from tagbridge.errors import InputError, UsageError, warn
from tagbridge.formats.output import make_folder, open_output, write_text
from tagbridge.formats.textfile import STANDARD_STREAM, TextFile
from tagbridge.memory import Lines, Tagged
from tagbridge.model import Model
from tagbridge.pipeline.arguments import as_model, identity, is_named_data, is_workspace, located

INPUTS, EARLIER, ORIGINALS = "inputs", "earlier", "originals.json"

# Data in memory that no ordinary file spells.
_SPLIT_LINES, _WORD_TAGS = ".lines.json", ".words.json"
# Recordings and pictures often lie among stories, and can be huge.
_MEDIA = ("audio/", "video/", "image/", "application/pdf")


class Copies:
    """A copy is named by its path within the workspace, such as `inputs/stories`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._kept: dict[object, str] = {}
        self._in_conflict: set[str] = set()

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
        originals = self._originals()
        for name, known in originals.items():
            if known["path"] == str(whole):
                return name
        name = self._free_name(Path(os.path.abspath(original)).name)  # noqa: PTH100
        if whole.is_dir():
            make_folder(self.folder / name)
        for inner, file in _files(original).items():
            _copy(file, self.folder / name / inner)
        if not is_named_data(given) and (whole.is_dir() or whole.is_file()):
            self._record(name, whole)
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
        originals = (Path(known["path"]) for known in self._originals().values())
        folders = [self.folder / INPUTS, *originals]
        return [*folders, *(file for each in folders for file in _files(each).values())]

    def digest(self, name: str) -> str:
        if is_named_data(name):
            return name
        if not (self.folder / name).exists():
            raise InputError("there is no such file", str(self.folder / name))
        return _digest(self.folder / name)

    def follow_originals(self) -> None:
        """Take in what has changed in an original. What it replaces moves to `earlier`."""
        for name, known in self._originals().items():
            original, copy = Path(known["path"]), self.folder / name
            is_same_kind = original.is_dir() if copy.is_dir() else original.is_file()
            if not is_same_kind or not _files(original) or _digest(original) == known["sha256"]:
                continue
            if _digest(copy) not in (known["sha256"], _digest(original)):
                if name not in self._in_conflict:
                    remedy = "the copy is used, until you make the two equal"
                    warn(f"{original} and its copy {copy} have both changed; {remedy}")
                self._in_conflict.add(name)
                continue
            earlier = self.folder / EARLIER / f"{datetime.now():%Y-%m-%d-%H%M%S}" / copy.name
            old, new = _files(copy), _files(original)
            same = {k for k in old.keys() & new.keys() if _digest(old[k]) == _digest(new[k])}
            for inner in old.keys() - same:
                _copy(old[inner], earlier / inner)
            for inner in new.keys() - same:
                _copy(new[inner], copy / inner)
            for inner in old.keys() - new.keys():
                old[inner].unlink()
            self._record(name, original)
            kept = f", and keeps the old one in {earlier.parent}" if old.keys() - same else ""
            warn(f"{original} has changed; the workspace now uses the new version{kept}")

    @contextmanager
    def on_trial(self) -> Iterator[None]:
        """If the block fails, its copies go, and the error names the user's own file."""
        before, originals = set(self.folder.glob(f"{INPUTS}/**/*")), self._originals()
        self._kept.clear()
        try:
            yield
        except BaseException as error:
            added = {k: v["path"] for k, v in self._originals().items() if k not in originals}
            for path in sorted(set(self.folder.glob(f"{INPUTS}/**/*")) - before, reverse=True):
                path.rmdir() if path.is_dir() else path.unlink()
            if added:
                self._save(originals)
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

    def _originals(self) -> dict[str, dict[str, str]]:
        try:
            saved = json.loads((self.folder / ORIGINALS).read_bytes())
        except FileNotFoundError:
            return {}
        except (OSError, ValueError) as error:
            cause = f"cannot be read ({error}); delete it to go on with the copies alone"
            raise InputError(cause, str(self.folder / ORIGINALS)) from None
        # In someone else's hands, the same paths name other files.
        copies = saved["copies"] if saved["home"] == str(Path.home()) else {}
        inputs = (self.folder / INPUTS).resolve()
        paths = {name: (self.folder / name).resolve() for name in copies}
        return {
            k: copies[k] for k, path in paths.items() if inputs in path.parents and path.exists()
        }

    def _record(self, name: str, original: Path) -> None:
        known = {"path": str(original), "sha256": _digest(self.folder / name)}
        self._save(self._originals() | {name: known})

    def _save(self, originals: dict[str, dict[str, str]]) -> None:
        content = json.dumps({"home": str(Path.home()), "copies": originals}, indent=1)
        write_text(self.folder / ORIGINALS, [content, "\n"])


def _files(path: Path) -> dict[str, Path]:
    """Those that a reader may want, by their paths within `path`. A lone file is under ""."""
    if not path.is_dir():
        return {"": path}
    found = {}
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for file in (Path(folder, name) for name in names if not name.startswith((".", "~$"))):
            if file.is_file() and not (mimetypes.guess_type(file)[0] or "").startswith(_MEDIA):
                found[file.relative_to(path).as_posix()] = file
    return dict(sorted(found.items()))


def _copy(original: Path, copy: Path) -> None:
    make_folder(copy.parent)
    with _reading(original), original.open("rb") as source, open_output(copy) as stream:
        shutil.copyfileobj(source, stream)


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    for inner, file in _files(path).items():
        with _reading(file):
            stat = file.stat()
            content = _file_digest(
                file, stat.st_ino, stat.st_size, stat.st_ctime_ns, stat.st_mtime_ns
            )
        digest.update(os.fsencode(inner) + content)
    return digest.hexdigest()


@lru_cache(maxsize=50_000)
def _file_digest(file: Path, *_unless_changed: int) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(file)) from None
