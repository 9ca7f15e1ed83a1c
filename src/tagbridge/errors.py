"""How tagbridge tells its user about bad input."""

import warnings
from collections.abc import Sequence

PLACES_SHOWN = 5


class InputError(Exception):
    """A file cannot be used. The message is one line: file, line, cause and remedy."""

    def __init__(self, cause: str, path: str | None = None, line: int | None = None) -> None:
        place = f"{path}, line {line}" if line else path
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause = cause
        self.path = path
        self.line = line


class UsageError(ValueError):
    """The options do not fit together."""


class InputWarning(UserWarning):
    """Part of the input was left out or looks wrong, and the work went on."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


def warn_at(
    path: str, what: str, places: Sequence[object], unit: str = "line", count: int = 0
) -> None:
    """Report a count, by default of the places, and the first places, if there are any."""
    if not places:
        return
    shown = ", ".join(map(str, places[:PLACES_SHOWN]))
    more = ", ..." if len(places) > PLACES_SHOWN else ""
    count = count or len(places)
    plural = "s" if count > 1 else ""
    warn(f"{path}: {what}: {count:,} ({unit}{plural} {shown}{more})")
