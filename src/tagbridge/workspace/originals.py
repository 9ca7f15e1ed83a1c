"""Where a workspace's copies came from, so that they can follow a change there."""

import json
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tagbridge.errors import InputError, warn
from tagbridge.formats.output import write_text
from tagbridge.workspace.file_trees import copy_file, digests_of

INPUTS, EARLIER, ORIGINALS = "inputs", "earlier", "originals.json"


class Original(NamedTuple):
    """`digests` are those of its files when they were last copied."""

    path: str
    digests: dict[str, str]


class Originals:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._conflicts: set[Path] = set()

    def read(self) -> dict[str, Original]:
        """By the names of their copies."""
        try:
            saved = json.loads((self.folder / ORIGINALS).read_bytes())
            # In someone else's hands, the same paths name other files.
            copies = saved["copies"] if saved["home"] == str(Path.home()) else {}
            known = {name: Original(**each) for name, each in copies.items()}
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, KeyError, TypeError) as error:
            cause = f"cannot be read ({error}); delete it to go on with the copies alone"
            raise InputError(cause, str(self.folder / ORIGINALS)) from None
        inputs = self.folder.resolve() / INPUTS
        paths = {name: (self.folder / name).resolve() for name in known}
        return {
            k: known[k] for k, path in paths.items() if inputs in path.parents and path.exists()
        }

    def save(self, known: dict[str, Original]) -> None:
        copies = {name: each._asdict() for name, each in known.items()}
        content = json.dumps({"home": str(Path.home()), "copies": copies}, indent=1)
        write_text(self.folder / ORIGINALS, [content, "\n"])

    def follow(self, names: list[str]) -> None:
        """Take in the changes to some copies' originals. One that is gone is no change."""
        for name, known in self.read().items():
            original, copy = Path(known.path), self.folder / name
            is_there = original.is_dir() if copy.is_dir() else original.is_file()
            new = digests_of(original) if is_there and name in names else {}
            if new and new != known.digests:
                followed = self._followed(name, known, new)
                if followed != known:
                    self.save(self.read() | {name: followed})

    def _followed(self, name: str, known: Original, new: dict[str, str]) -> Original:
        """File by file, so that it can be interrupted. What is replaced is kept."""
        original, copy, last = Path(known.path), self.folder / name, dict(known.digests)
        earlier = self.folder / EARLIER / f"{datetime.now():%Y-%m-%d-%H%M%S}"
        own, replaced, taken = digests_of(copy), 0, 0
        for inner in sorted(k for k in last.keys() | new.keys() if last.get(k) != new.get(k)):
            if own.get(inner) not in (last.get(inner), new.get(inner)):
                self._report_conflict(original / inner, copy / inner)
                continue
            if own.get(inner) != new.get(inner):
                if inner in own:
                    copy_file(copy / inner, earlier / Path(name).relative_to(INPUTS) / inner)
                if inner in new:
                    copy_file(original / inner, copy / inner)
                else:
                    (copy / inner).unlink(missing_ok=True)
                replaced, taken = replaced + (inner in own), taken + 1
            last[inner] = new.get(inner, "")
        if taken:
            kept = f", and keeps the old one in {earlier}" if replaced else ""
            warn(f"{original} has changed; the workspace now uses the new version{kept}")
        return Original(known.path, {inner: digest for inner, digest in last.items() if digest})

    def _report_conflict(self, original: Path, copy: Path) -> None:
        if copy not in self._conflicts:
            remedy = "the copy is used, until you make the two equal"
            warn(f"{original} and its copy {copy} have both changed; {remedy}")
        self._conflicts.add(copy)
