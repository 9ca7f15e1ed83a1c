"""Everything that goes to standard error: notes, warnings and progress bars."""

import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tagbridge.errors import InputWarning
from tagbridge.runtime.progress import listen

if TYPE_CHECKING:
    from rich.progress import Progress


_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def printable(text: str) -> str:
    """Control characters from a user's file must not reach the terminal."""
    return text.translate(_CONTROLS)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def reporting() -> Iterator[None]:
    bars = _Bars()
    with warnings.catch_warnings(), listen(bars.track):
        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        try:
            yield
        finally:
            bars.close()


class _Bars:
    """A bar for each running step, on a terminal only. Steps may run on several threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._progress: Progress | None = None

    def track(self, label: str, steps: Sequence[Any]) -> Iterator[Any]:
        if not sys.stderr.isatty():
            yield from steps
            return
        with self._lock:
            progress = self._progress = self._progress or _started()
            bar = progress.add_task(label, total=len(steps))
        try:
            for step in steps:
                yield step
                progress.advance(bar)
        finally:
            with self._lock:
                progress.remove_task(bar)
                if not progress.tasks:
                    self.close()

    def close(self) -> None:
        if self._progress:
            self._progress.stop()
        self._progress = None


def _started() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    progress = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    progress.start()
    return progress
