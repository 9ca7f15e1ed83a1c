"""List the public data that can be named in place of a file."""

from tagbridge.datasets.names import listings
from tagbridge.datasets.store import Listing
from tagbridge.text.normalize import romanize


def data(search: str = "") -> list[Listing]:
    """The treebanks and Bibles whose name, language or title has every word of `search`."""
    words = romanize(search).split()
    return [
        listing
        for listing in listings()
        for text in [romanize(f"{listing.name} {listing.language} {listing.code} {listing.about}")]
        if all(word in text for word in words)
    ]
