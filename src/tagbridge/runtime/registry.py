"""Parts that users choose by name. Each is imported only when chosen, to keep start-up short."""

from collections.abc import Iterator, Mapping
from pkgutil import resolve_name
from typing import Generic, TypeVar, cast

from tagbridge.errors import UsageError

Part = TypeVar("Part")


class Registry(Generic[Part]):
    def __init__(self, kind: str, places: Mapping[str, str]) -> None:
        self.kind = kind
        self.places = places

    def __iter__(self) -> Iterator[str]:
        return iter(self.places)

    def __getitem__(self, name: str) -> Part:
        if name not in self.places:
            raise UsageError(f"there is no {self.kind} {name!r}; choose from {', '.join(self)}")
        return cast(Part, resolve_name(self.places[name]))
