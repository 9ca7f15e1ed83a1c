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
RETRIES = 4
RETRIED_STATUSES = (429, *range(500, 600))
# The waits double, unless the server asks for another with Retry-After.
BACKOFF_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 120


class NotFound(InputError):
    """The server does not have it."""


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
    from requests.adapters import HTTPAdapter
    from urllib3 import Retry

    mirror = os.environ.get("TAGBRIDGE_MIRROR", "").rstrip("/")
    url = f"{mirror}/{place}" if mirror else f"https://{place}"
    logging.getLogger(__name__).info("Downloading https://%s", place)
    content = bytearray()
    retry = Retry(
        RETRIES,
        connect=0,
        read=0,
        other=0,
        status_forcelist=RETRIED_STATUSES,
        backoff_factor=BACKOFF_SECONDS,
        raise_on_status=False,
        retry_after_max=LONGEST_WAIT_SECONDS,
    )
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    try:
        with session, session.get(url, timeout=TIMEOUT_SECONDS, stream=True) as response:
            response.raise_for_status()
            for block in response.iter_content(1 << 20):
                content += block
                if len(content) > MAX_DOWNLOAD_BYTES:
                    raise InputError(f"is over the limit of {MAX_DOWNLOAD_BYTES:,} bytes", url)
    except requests.HTTPError:
        cause = f"the server answered {response.status_code} {response.reason}"
        if response.status_code == requests.codes.not_found:
            raise NotFound(cause, url) from None
        if response.status_code in RETRIED_STATUSES:
            cause += f", {RETRIES + 1} times; try again later"
        elif response.status_code == requests.codes.proxy_authentication_required:
            cause += "; give the proxy's user and password in HTTPS_PROXY"
    except requests.exceptions.ProxyError:
        cause = "the proxy refused or cannot be reached; check HTTPS_PROXY and HTTP_PROXY"
    except requests.exceptions.SSLError:
        cause = (
            "no secure connection, or the server's certificate is not trusted; check the clock, "
            "or set REQUESTS_CA_BUNDLE to your network's certificates"
        )
    except requests.exceptions.ChunkedEncodingError:
        cause = "the download was cut short; try again"
    except requests.RequestException:
        cause = "cannot be reached; check the network, or download it elsewhere and name the file"
    except OSError as error:  # the file that REQUESTS_CA_BUNDLE names is missing
        cause = str(error)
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
