"""One row of a comparison as plain data, which can be hashed, or sent to another process."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping, Sequence
from inspect import signature
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypedDict, Union, get_args, get_origin

from tagbridge.errors import InputError
from tagbridge.memory import Input, Lines, Tagged
from tagbridge.model import Model
from tagbridge.pipeline.arguments import listed
from tagbridge.pipeline.inputs import names_files
from tagbridge.settings import Settings
from tagbridge.version import __version__

Verb = Callable[..., object]


class Job(TypedDict):
    """Call `verb` with `options`, and score what it gives on `test`."""

    verb: str
    options: dict[str, Any]
    test: str


def result_key(verb: Verb, given: Mapping[str, Any], more: object) -> str:
    """A hash of all that decides a result: the files' bytes, the settings and the version."""
    defaults = {name: each.default for name, each in signature(verb).parameters.items()}
    options = {**defaults, **given, "threads": None}
    options["settings"] = Settings.of(options.get("settings")).values()
    for name, hint in option_types(verb).items():
        if names_files(hint):
            options[name] = [file_key(path) for path in listed(options[name])]
    whole = [__version__, verb.__name__, options, more]
    return hashlib.sha256(json.dumps(whole, sort_keys=True, default=str).encode()).hexdigest()


def file_key(name: Input | Model) -> list[object]:
    """The ending is part of the key, since it can decide how a file is read."""
    if isinstance(name, Lines | Tagged):
        return [hashlib.sha256(ascii(vars(name)).encode()).hexdigest()]
    if isinstance(name, Mapping | Model):
        return [name.record if isinstance(name, Model) else dict(name)]
    path = Path(name)
    try:
        if path.is_dir():
            return [[each.name, file_key(each)] for each in sorted(path.iterdir())]
        with path.open("rb") as stream:
            return [path.suffixes[-2:], hashlib.file_digest(stream, "sha256").hexdigest()]
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(name)) from None


def absolute(files: object) -> list[Any]:
    """Names that hold in another process too, whatever folder it works in."""
    is_path = (str, os.PathLike)
    return [os.path.abspath(each) if isinstance(each, is_path) else each for each in listed(files)]  # noqa: PTH100


def option_types(verb: Verb) -> dict[str, Any]:
    """The verb's own annotations, so that experiments take every option that it does."""
    options = signature(verb).parameters
    return {name: each.annotation for name, each in options.items() if name != "report"}


def fits(value: object, hint: Any) -> bool:
    """Whether a value from a TOML file is of the annotated type."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(fits(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin in (Sequence, list, tuple):
        return isinstance(value, list) and all(fits(each, parts[0]) for each in value)
    if origin is Mapping:
        return isinstance(value, dict)
    return type(value) is hint or (type(value), hint) == (int, float)
