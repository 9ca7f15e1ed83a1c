"""Long steps report here. The library is silent until the command line listens."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Item = TypeVar("Item")
Listener = Callable[[str, Sequence[Any]], Iterable[Any]]

_LISTENER: ContextVar[Listener | None] = ContextVar("progress", default=None)


def track(label: str, steps: Sequence[Item]) -> Iterable[Item]:
    listener = _LISTENER.get()
    return listener(label, steps) if listener else steps


@contextmanager
def listen(listener: Listener) -> Iterator[None]:
    token = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(token)
