"""Parts that users choose by name. Each is imported only when chosen, to keep start-up short."""

from collections.abc import Iterator, Mapping
from pkgutil import resolve_name
from typing import Generic, TypeVar, cast

from tagbridge.errors import InputError, UsageError

Part = TypeVar("Part")


class Registry(Generic[Part]):
    """`internal` parts are found by name in model files, but are not offered to users."""

    def __init__(
        self, kind: str, places: Mapping[str, str], internal: Mapping[str, str] | None = None
    ) -> None:
        self.kind = kind
        self.places = places
        self.internal = internal or {}

    def __iter__(self) -> Iterator[str]:
        return iter(self.places)

    def __getitem__(self, name: str) -> Part:
        if name not in self.places:
            raise UsageError(f"there is no {self.kind} {name!r}; choose from {', '.join(self)}")
        return self.stored(name)

    def stored(self, name: str) -> Part:
        place = self.places.get(name) or self.internal.get(name)
        if place is None:
            raise InputError(f"the model's {self.kind} {name!r} needs a newer tagbridge")
        return cast(Part, resolve_name(place))
