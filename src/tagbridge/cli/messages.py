"""Everything that goes to standard error: notes, warnings and progress bars."""

import logging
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


_NOTES = logging.getLogger("tagbridge")
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def printable(text: str) -> str:
    """Control characters from a user's file must not reach the terminal."""
    return text.translate(_CONTROLS)


def say(message: str) -> None:
    """A note, which `--quiet` leaves out, as it does the library's own."""
    _NOTES.info("%s", message)


def complain(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


class _NotePrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


@contextmanager
def reporting(quiet: bool) -> Iterator[None]:
    bars, printer = _Bars(shown=sys.stderr.isatty() and not quiet), _NotePrinter()
    _NOTES.setLevel(logging.WARNING if quiet else logging.INFO)
    _NOTES.addHandler(printer)
    with warnings.catch_warnings(), listen(bars.track):
        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
        try:
            yield
        finally:
            bars.close()
            _NOTES.removeHandler(printer)


class _Bars:
    """A bar for each running step, on a terminal only. Steps may run on several threads."""

    def __init__(self, shown: bool) -> None:
        self._shown = shown
        self._lock = threading.Lock()
        self._progress: Progress | None = None

    def track(self, label: str, steps: Sequence[Any]) -> Iterator[Any]:
        if not self._shown:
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
