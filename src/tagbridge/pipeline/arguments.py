"""The forms in which the verbs take files and models."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from functools import wraps
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ParamSpec, Protocol, TypeGuard, TypeVar, runtime_checkable

from tagbridge.errors import InputError, UsageError
from tagbridge.memory import PathLike
from tagbridge.model import Model, load
from tagbridge.pipeline.inputs import Inputs, help_of, names_files

Item = TypeVar("Item")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

ModelLike = Model | PathLike
"""A model, its file, a workspace or its folder."""

WORKSPACE_FILE = "workspace.toml"

# Unlike the name of a file, it has a space and no suffix, or ends in punctuation.
_SENTENCE = re.compile(r"\s[^./\\]*$|[^\x00-\x7f\w]$|\w[.!?]$")


def is_named_data(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and value.startswith(("ud:", "ebible:"))


def located(value: Item) -> Item | str:
    """The cached file, if `value` names public data, which is downloaded on its first use."""
    if not is_named_data(value):
        return value
    from tagbridge.datasets.names import fetch

    return str(fetch(value))


def several(value: object) -> list[Any]:
    """None, one value or several, as a list."""
    if value is None:
        return []
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str) else [value]


def listed(value: object) -> list[Any]:
    """Like `several`, and named data stands as its file."""
    values = list(map(located, several(value)))
    if isinstance(value, Sequence) and not isinstance(value, str):
        _refuse_bare_sentences(values)
    return values


def _refuse_bare_sentences(values: list[Any]) -> None:
    remedy = "wrap sentences in memory in tagbridge.Lines([...]), or in Tagged if they have tags"
    if any(isinstance(each, list | tuple) for each in values):
        raise UsageError(f"expected files, found a list of lists; {remedy}")
    names = [each for each in values if isinstance(each, str)]
    if names and not any(map(os.path.exists, names)) and any(map(_SENTENCE.search, names)):
        raise InputError(f"there is no such file; {remedy}", names[0][:60])


def files_of(options: Inputs) -> list[Any]:
    """Every input that the options name."""
    given = (getattr(options, each.name) for each in fields(Inputs) if names_files(each.type))
    return [each for value in given for each in listed(value)]


@runtime_checkable
class HasModel(Protocol):
    """A workspace. It is built on this package, which therefore knows it only by name."""

    def model(self) -> Model: ...

    def __fspath__(self) -> str: ...


def is_workspace(given: object) -> bool:
    return isinstance(given, str | os.PathLike) and Path(given, WORKSPACE_FILE).is_file()


def as_model(model: ModelLike) -> Model:
    if isinstance(model, Model):
        return model
    if is_workspace(model) and not isinstance(model, HasModel):
        model = resolve_name("tagbridge.workspace.workspace:Workspace").open(model)
    return model.model() if isinstance(model, HasModel) else load(model)


def identity(value: object) -> object:
    """Equal for two names of one file. Data in memory equals only itself."""
    if isinstance(value, str | os.PathLike):
        return os.path.realpath(value)
    return id(value) if isinstance(value, Mapping) else value


def in_step(lists: Mapping[str, Sequence[object]]) -> int:
    """How many rows some options make that repeat in step, where one given once serves all."""
    rows = max(map(len, lists.values()))
    if missing := [f"--{name}" for name, values in lists.items() if not values]:
        raise UsageError(f"{' and '.join(missing)} must be given")
    if any(len(values) not in (1, rows) for values in lists.values()):
        found = ", ".join(f"{len(values)} --{name}" for name, values in lists.items())
        raise UsageError(f"give each option once or equally often; found {found}")
    return rows


def check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise UsageError(f"there is no {name} {value!r}; choose from {', '.join(choices)}")


def takes(
    options: Callable[Arguments, Item],
) -> Callable[[Callable[[Item], Result]], Callable[Arguments, Result]]:
    """Give a function of one dataclass the arguments of that dataclass."""

    def decorate(function: Callable[[Item], Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def called(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            return function(options(*args, **kwargs))

        returned = signature(function).return_annotation
        called.__signature__ = signature(options).replace(return_annotation=returned)  # type: ignore[attr-defined]
        called.__doc__ = f"{function.__doc__}\n{help_of(options)}"  # type: ignore[arg-type]
        return called

    return decorate
