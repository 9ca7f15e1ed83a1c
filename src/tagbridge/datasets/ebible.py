"""The Bibles of the eBible corpus, by their eBible.org ID: `ebible:engwebp`."""

import csv
import io
from pathlib import Path

from tagbridge.datasets.store import Listing, cache_folder, download, keep, parsed, unknown
from tagbridge.errors import InputError
from tagbridge.formats.verses import EBIBLE_LINES

COMMIT = "2bde52b4c2cfd7056cf4ed07c48969647df79744"
REPOSITORY = f"raw.githubusercontent.com/BibleNLP/ebible/{COMMIT}"

_TRANSLATION = ("translationId", "languageCode", "languageNameInEnglish", "title", "Copyright")
_VERSES = ("OTverses", "NTverses")


def _folder() -> Path:
    return cache_folder() / f"ebible-{COMMIT[:7]}"


def _table(name: str, columns: tuple[str, ...], delimiter: str) -> list[list[str]]:
    def parse(content: bytes) -> list[list[str]]:
        lines = io.StringIO(content.decode("utf-8-sig"), newline="")
        reader = csv.DictReader(lines, delimiter=delimiter, restval="")
        if not set(columns) <= set(reader.fieldnames or ()):
            raise KeyError
        return [[row[column] for column in columns] for row in reader]

    return parsed(f"{REPOSITORY}/metadata/{name}", _folder() / name, parse)


def _spelt(identifier: str) -> str:
    """As in the corpus's file names, where eBible.org's hyphens are underscores."""
    return identifier.replace("-", "_")


def listings() -> list[Listing]:
    """The translations that the corpus has a licence for."""
    rows = _table("licences.tsv", ("ID", "Licence Type", "Licence Version"), "\t")
    licences = {
        _spelt(identifier): f"CC {kind.upper()} {version}" if kind.startswith("by") else kind
        for identifier, kind, version in rows
    }
    found = []
    for row in _table("translations.csv", (*_TRANSLATION, *_VERSES), ","):
        identifier, code, language, title, rights, *verses = row
        if _spelt(identifier) in licences:
            licence = licences[_spelt(identifier)] or "not stated"
            about = f"{sum(int(count or 0) for count in verses):,} verses: {title}"
            terms = licence if rights.lower() == licence.lower() else f"{licence}; {rights}"
            found.append(Listing(f"ebible:{identifier}", language, code, about, terms))
    return found


def fetch(identifier: str) -> tuple[Path, str]:
    """The file, and the terms of its use."""
    known = listings()
    listing = next((e for e in known if _spelt(e.name) == f"ebible:{_spelt(identifier)}"), None)
    if listing is None:
        raise unknown(f"ebible:{identifier}", known)
    file = _folder() / f"{listing.code}-{_spelt(identifier)}.txt"
    if not file.exists():
        place = f"{REPOSITORY}/corpus/{file.name}"
        content = download(place)
        if (lines := len(content.splitlines())) != EBIBLE_LINES:
            raise InputError(f"has {lines:,} lines, not eBible's {EBIBLE_LINES:,}", place)
        keep(file, content)
    return file, f"{listing.about}, licence: {listing.licence}"
