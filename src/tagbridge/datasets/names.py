"""Find named data in the collection that its name starts with."""

import logging
from functools import cache
from pathlib import Path

from tagbridge.datasets import ebible, ud
from tagbridge.datasets.store import Listing, cache_folder

_COLLECTIONS = {"ud": ud, "ebible": ebible}


def listings() -> list[Listing]:
    return [listing for collection in _COLLECTIONS.values() for listing in collection.listings()]


def fetch(name: str) -> Path:
    return _fetched(name, cache_folder())


@cache
def _fetched(name: str, folder: Path) -> Path:
    """Cached, for each cache `folder`, so that a run shows each licence once."""
    collection, _, identifier = name.partition(":")
    file, terms = _COLLECTIONS[collection].fetch(identifier)
    logging.getLogger(__name__).info("Using %s (%s)", name, terms)
    return Path(file)
