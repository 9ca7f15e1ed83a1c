"""One row of a comparison as plain data, which can be hashed, or sent to another process."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Sequence
from functools import cache
from inspect import signature
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypedDict, Union, get_args, get_origin, get_type_hints

from tagbridge.api.arguments import Paths, listed
from tagbridge.api.evaluate import evaluate
from tagbridge.api.induce import induce
from tagbridge.api.inputs import Inputs
from tagbridge.api.train import train
from tagbridge.errors import InputError
from tagbridge.evaluation.comparison import Measured
from tagbridge.formats.textfile import PathLike
from tagbridge.model import Model
from tagbridge.version import __version__

VERBS: dict[str, Callable[..., Model]] = {"train": train, "induce": induce}


class Job(TypedDict):
    """Call `verb` with `options`, and score the model on `test`."""

    verb: str
    options: dict[str, Any]
    test: str


def run_job(job: Job) -> dict[str, Any]:
    """Train and score one system. `Measured.from_plain` reads the result."""
    options = job["options"]
    start, cpu_start = time.perf_counter(), time.process_time()
    model = VERBS[job["verb"]](**options)
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    general = {name: options[name] for name in ("encoding", "threads", "seed") if name in options}
    return Measured(evaluate(model, job["test"], **general), seconds, cpu_seconds).to_plain()


def job_key(job: Job) -> str:
    """A hash of all that decides the result: the files' bytes, the settings and the version."""
    return _key(job["verb"], job["options"], file_key(job["test"]))


def induction_key(inputs: Inputs) -> str:
    """The same for a model. The names of its files are part of it."""
    names = [Path(path).name for path in [*listed(inputs.treebank), *listed(inputs.source)]]
    return _key("induce", vars(inputs), names)


def _key(verb: str, given: dict[str, Any], more: object) -> str:
    defaults = {name: each.default for name, each in signature(VERBS[verb]).parameters.items()}
    options = defaults | given | {"threads": None}
    for name, hint in option_types(verb).items():
        if names_files(hint):
            options[name] = [file_key(path) for path in listed(options[name])]
    whole = [__version__, verb, options, more]
    return hashlib.sha256(json.dumps(whole, sort_keys=True, default=str).encode()).hexdigest()


def file_key(name: PathLike) -> list[object]:
    """The ending is part of the key, since it can decide how a file is read."""
    path = Path(name)
    try:
        if path.is_dir():
            return [[each.name, file_key(each)] for each in sorted(path.iterdir())]
        with path.open("rb") as stream:
            return [path.suffixes[-2:], hashlib.file_digest(stream, "sha256").hexdigest()]
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(name)) from None


def absolute(paths: Paths) -> list[str]:
    """Names that hold in another process too, whatever folder it works in."""
    return [str(Path(path).absolute()) for path in listed(paths)]


@cache
def option_types(verb: str) -> dict[str, Any]:
    """The verb's own annotations, so that experiments take every option that it does."""
    hints = get_type_hints(Inputs if verb == "induce" else VERBS[verb])
    return {name: hint for name, hint in hints.items() if name != "return"}


def names_files(hint: Any) -> bool:
    return get_origin(hint) is os.PathLike or any(map(names_files, get_args(hint)))


def fits(value: object, hint: Any) -> bool:
    """Whether a value from a TOML file is of the annotated type."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(fits(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin in (Sequence, list, tuple):
        return isinstance(value, list) and all(fits(each, parts[0]) for each in value)
    return type(value) is hint or (type(value), hint) == (int, float)
