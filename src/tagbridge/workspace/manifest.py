"""`workspace.toml`: the options of `induce`, in which each file is the workspace's own copy."""

import hashlib
import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Self

from tagbridge.errors import InputError, UsageError
from tagbridge.formats.output import write_text
from tagbridge.formats.textfile import TextFile
from tagbridge.pipeline.arguments import WORKSPACE_FILE, listed, several
from tagbridge.pipeline.inputs import Inputs, names_files
from tagbridge.settings import Settings
from tagbridge.workspace.copies import Copies

FORMAT_VERSION = 1

_OPENING = """\
# A tagbridge workspace. These are the options of `tagbridge induce`, and paths start at this
# folder. You may edit them, or the files that they name: the next command takes up the change.

"""
# How many threads to use is up to the computer that opens the folder.
_OPTIONS = {each.name: each for each in fields(Inputs) if each.name != "threads"}
_FILES = [name for name, each in _OPTIONS.items() if names_files(each.type)]


@dataclass(frozen=True)
class Manifest:
    """`options` has only those that differ from their defaults."""

    copies: Copies
    options: dict[str, Any]

    @classmethod
    def of(cls, copies: Copies, given: Mapping[str, Any]) -> Self:
        """Copy the files that some options name."""
        options = {}
        for name, option in _OPTIONS.items():
            value = given.get(name, option.default)
            if name in _FILES:
                listed(value)  # refuses sentences that are given as if they were file names
                value = [copies.keep(each, name) for each in several(value)]
            elif name == "settings":
                values = Settings.of(value).values()
                value = {setting: values[setting] for setting in Settings.changes(value)}
            elif name == "sides":
                value = several(value)
            if value not in (option.default, None, [], {}):
                options[name] = value
        return cls(copies, options)

    @classmethod
    def read(cls, copies: Copies) -> Self:
        if not (copies.folder / WORKSPACE_FILE).is_file():
            cause = f"is not a workspace: it has no {WORKSPACE_FILE}"
            cause = cause if copies.folder.exists() else "there is no such folder"
            raise InputError(f"{cause}; `tagbridge start` makes one", str(copies.folder))
        file = TextFile(copies.folder / WORKSPACE_FILE)
        try:
            saved = tomllib.loads("\n".join(file.lines))
        except tomllib.TOMLDecodeError as error:
            raise file.error(f"is not valid TOML: {error}") from None
        options = saved.get("inputs")
        if isinstance(saved.get("format"), int) and saved["format"] > FORMAT_VERSION:
            raise file.error(
                f"has format {saved['format']}, from a newer tagbridge; please upgrade"
            )
        if saved.get("format") != FORMAT_VERSION or not isinstance(options, dict):
            raise file.error(f"needs the line `format = {FORMAT_VERSION}` and a table [inputs]")
        for name, value in options.items():
            if name not in _OPTIONS:
                (nearest,) = get_close_matches(name, _OPTIONS, 1, 0)
                raise file.error(f"there is no option {name!r}; the nearest is {nearest}")
            if name in _FILES:
                options[name] = several(value)
            if not _is_of_its_kind(name, options[name]):
                raise file.error(f"{name} cannot be {value!r:.60}")
        return cls(copies, options)

    def save(self) -> None:
        import tomli_w

        content = tomli_w.dumps({"format": FORMAT_VERSION, "inputs": self.options})
        write_text(self.copies.folder / WORKSPACE_FILE, [_OPENING, content])

    def inputs(self, threads: int | None = None) -> Inputs:
        opened = {name: self.copies.opened(name) for name in self.files()}
        files = {k: [opened[name] for name in v] for k, v in self.options.items() if k in _FILES}
        options: dict[str, Any] = self.options | files
        inputs = Inputs(**options, threads=threads)
        check_learnable(inputs)
        return inputs

    def files(self) -> list[str]:
        return [name for option in _FILES for name in self.options.get(option, ())]

    @cached_property
    def digest(self) -> str:
        """Of the options, and of the content of their files when it is first asked for."""
        described = {
            option: [(k, self.copies.digests(k)) for k in value] if option in _FILES else value
            for option, value in self.options.items()
        }
        return digest_of(described)

    def extended(self, more: "Manifest") -> "Manifest":
        """With more files. Those that repeat in step are filled in where one had served all."""
        options = dict(self.options)
        for name in ("text", "relay", "dictionary", "gold", "labels"):
            options[name] = [*dict.fromkeys(options.get(name, []) + more.options.get(name, []))]
        if more.options.keys() & {"treebank", "source", "target"}:
            if not more.options.keys() & {"source", "target"}:
                raise UsageError("--treebank goes with the --source that is in its language")
            if options.keys() & {"parallel", "links"} or "source" not in options:
                raise UsageError(
                    f"this workspace's corpora can be changed only in its {WORKSPACE_FILE}"
                )
            options |= _in_step(self.options, more.options)
        return Manifest(self.copies, {k: v for k, v in options.items() if v != []})


def check_learnable(inputs: Inputs) -> None:
    if inputs.method != "default":
        raise UsageError("a workspace learns from answers, which only --method default does")
    if inputs.keep_encoder:
        raise UsageError("a workspace refits a small tagger, so --keep-encoder goes with induce")


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _in_step(old: dict[str, Any], new: dict[str, Any]) -> dict[str, list[str]]:
    """A new corpus takes from the first the options that it leaves out."""
    names = [name for name in ("treebank", "source", "target") if name in old]
    if "treebank" in new and "treebank" not in old:
        raise UsageError("this workspace's sources came tagged, so a new one takes no --treebank")
    rows: list[tuple[str, ...]] = []
    for given in (old, new):
        columns = [given.get(name, old[name][:1]) for name in names]
        count = max(map(len, columns))
        if any(len(column) not in (1, count) for column in columns):
            raise UsageError("give --treebank, --source and --target once or equally often")
        rows += zip(*(column * (count // len(column)) for column in columns), strict=True)
    joined = zip(names, zip(*dict.fromkeys(rows), strict=True), strict=True)
    return {name: list(column) for name, column in joined}


def _is_of_its_kind(name: str, value: object) -> bool:
    if name in _FILES or name == "sides":
        return all(isinstance(each, str) for each in several(value))
    kinds: dict[str, Any] = {"pretokenized": bool | str, "settings": dict | list}
    option = _OPTIONS[name]
    usual = option.type if option.default is None else type(option.default)
    return isinstance(value, kinds.get(name, usual))
