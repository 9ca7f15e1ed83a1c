"""The forms in which the verbs take files and models."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar

from tagbridge.errors import UsageError
from tagbridge.formats.textfile import PathLike
from tagbridge.model import Model, load

Item = TypeVar("Item")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

Paths = PathLike | Sequence[PathLike]
ModelLike = Model | PathLike


def located(value: Item) -> Item | str:
    """The cached file, if `value` names public data, which is downloaded on its first use."""
    if not (isinstance(value, str) and value.startswith(("ud:", "ebible:"))):
        return value
    from tagbridge.named.names import fetch

    return str(fetch(value))


def listed(value: object) -> list[Any]:
    """None, one value or several, as a list in which named data stands as its file."""
    if value is None:
        return []
    if isinstance(value, Sequence) and not isinstance(value, str):
        return list(map(located, value))
    return [located(value)]


def as_model(model: ModelLike) -> Model:
    return model if isinstance(model, Model) else load(model)


def identity(value: ModelLike) -> object:
    """Equal for two names of one file."""
    return value if isinstance(value, Model) else os.path.realpath(value)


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
        return called

    return decorate
