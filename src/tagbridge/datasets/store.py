"""Download files, and keep them in the user's cache."""

import logging
import os
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple, TypeVar

import platformdirs

from tagbridge.errors import InputError
from tagbridge.formats.output import open_output

Parsed = TypeVar("Parsed")

TIMEOUT_SECONDS = 30
MAX_DOWNLOAD_BYTES = 1_000_000_000


class Listing(NamedTuple):
    """Something that can be named. A treebank's `licence` is known only once it is downloaded."""

    name: str
    language: str
    code: str
    about: str
    licence: str


def cache_folder() -> Path:
    return Path(os.environ.get("TAGBRIDGE_CACHE") or platformdirs.user_cache_dir("tagbridge"))


def download(place: str) -> bytes:
    """`place` is an address without its scheme. A mirror holds each under that path."""
    import requests

    mirror = os.environ.get("TAGBRIDGE_MIRROR", "").rstrip("/")
    url = f"{mirror}/{place}" if mirror else f"https://{place}"
    logging.getLogger(__name__).info("Downloading https://%s", place)
    content = bytearray()
    try:
        with requests.get(url, timeout=TIMEOUT_SECONDS, stream=True) as response:
            response.raise_for_status()
            for block in response.iter_content(1 << 20):
                content += block
                if len(content) > MAX_DOWNLOAD_BYTES:
                    raise InputError(f"is over the limit of {MAX_DOWNLOAD_BYTES:,} bytes", url)
    except requests.HTTPError:
        cause = f"the server answered {response.status_code} {response.reason}"
    except requests.exceptions.ChunkedEncodingError:
        cause = "the download was cut short; try again"
    except requests.RequestException:
        cause = "cannot be reached; check the network, or download it elsewhere and name the file"
    else:
        return bytes(content)
    raise InputError(cause, url)


def keep(path: Path, content: bytes) -> None:
    """Only what is whole and has been checked goes into the cache."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"cannot hold downloads: {error.strerror}; set TAGBRIDGE_CACHE to another folder"
        raise InputError(cause, str(path.parent)) from None
    with open_output(path) as stream:
        stream.write(content)


def parsed(place: str, path: Path, parse: Callable[[bytes], Parsed]) -> Parsed:
    """Read a catalogue, which is downloaded on its first use."""
    is_new = not path.exists()
    content = download(place) if is_new else path.read_bytes()
    try:
        result = parse(content)
    except (ValueError, KeyError, TypeError):
        cause = "is not the expected catalogue" + ("" if is_new else "; delete it and try again")
        raise InputError(cause, place if is_new else str(path)) from None
    if is_new:
        keep(path, content)
    return result


def unknown(name: str, listings: list[Listing]) -> InputError:
    near = get_close_matches(name, [listing.name for listing in listings], 3, 0.75)
    hint = f"did you mean {' or '.join(near)}? Search" if near else "search"
    return InputError(f"there is no such data; {hint} with `tagbridge data LANGUAGE`", name)
