"""The Bibles of the eBible corpus, by their eBible.org ID: `ebible:engwebp`."""

import csv
import io
import logging
import re
from pathlib import Path

from tagbridge.datasets.store import (
    Listing,
    NotFound,
    cache_folder,
    download,
    keep,
    parsed,
    unknown,
)
from tagbridge.errors import InputError
from tagbridge.formats.verses import CONTINUED, EBIBLE_LINES

# The corpus's maintainers advise against its main branch, where an update blanked some files and
# stopped converting verse numbers (BibleNLP/ebible#65, #68 and #70). Texts come from before that.
INTACT_COMMIT = "d721565b6bd3003a36d59522eb742eb1ca92198e"
# This later one says what may be shared today, and has the translations that were added since.
COMMIT = "2bde52b4c2cfd7056cf4ed07c48969647df79744"
INTACT, REPOSITORY = (
    f"raw.githubusercontent.com/BibleNLP/ebible/{commit}" for commit in (INTACT_COMMIT, COMMIT)
)

_TRANSLATION = ("translationId", "languageCode", "languageNameInEnglish", "title", "Copyright")
_VERSES = ("OTverses", "NTverses")
_CATALOGUES = ("licences.tsv", "translations.csv")
_LINK = re.compile(r"creativecommons\.org/licenses/(by[a-z-]*)/?(\d\.\d(?:/[a-z]{2}\b)?)")


def _folder() -> Path:
    return cache_folder() / f"ebible-{INTACT_COMMIT[:7]}-{COMMIT[:7]}"


def _table(name: str, columns: tuple[str, ...], delimiter: str) -> list[dict[str, str]]:
    def parse(content: bytes) -> list[dict[str, str]]:
        lines = io.StringIO(content.decode("utf-8-sig"), newline="")
        reader = csv.DictReader(lines, delimiter=delimiter, restval="")
        if not set(columns) <= set(reader.fieldnames or ()):
            raise KeyError
        return list(reader)

    return parsed(f"{REPOSITORY}/metadata/{name}", _folder() / name, parse)


def _spelt(identifier: str) -> str:
    """As in the corpus's later file names, where eBible.org's hyphens are underscores."""
    return identifier.replace("-", "_")


def _file_name(identifier: str) -> str:
    """Its first part is not always the language's code."""
    return f"{identifier[:3]}-{identifier}.txt"


def _licence(row: dict[str, str]) -> str:
    """The type is guessed from a page's words, so the link on that page overrules it."""
    link = _LINK.search(row.get("CC Licence Link", ""))
    kind, version = link.groups() if link else (row["Licence Type"], row["Licence Version"])
    if kind.startswith("by"):
        return f"CC {kind} {version.replace('/', ' ')}".upper().strip()
    return "" if kind == "Unknown" else kind


def listings() -> list[Listing]:
    """The translations that may be redistributed. The catalogues list private ones too."""
    rows = _table(_CATALOGUES[0], ("ID", "Licence Type", "Licence Version"), "\t")
    licences = {_spelt(row["ID"]): _licence(row) for row in rows}
    found = []
    for row in _table(_CATALOGUES[1], (*_TRANSLATION, *_VERSES), ","):
        identifier, code, language, title, rights = (row[column] for column in _TRANSLATION)
        licence = licences.get(_spelt(identifier))
        if licence is None or row.get("Redistributable", str(bool(licence))) != "True":
            continue
        about = f"{sum(int(row[column] or 0) for column in _VERSES):,} verses: {title}"
        terms = licence or "not stated"
        if rights.lower() != "public domain" or not licence:
            terms += f"; {rights}"
        found.append(Listing(f"ebible:{identifier}", language, code, about, terms))
    return found


def is_cached(identifier: str) -> bool:
    names = (*_CATALOGUES, _file_name(_spelt(identifier)))
    return all((_folder() / name).exists() for name in names)


def fetch(identifier: str) -> tuple[Path, str]:
    """The file, and the terms of its use."""
    known = listings()
    listing = next((e for e in known if _spelt(e.name) == f"ebible:{_spelt(identifier)}"), None)
    if listing is None:
        raise unknown(f"ebible:{identifier}", known)
    file = _folder() / _file_name(_spelt(identifier))
    if not file.exists():
        keep(file, _downloaded(listing.name.removeprefix("ebible:")))
    return file, f"{listing.about}, licence: {listing.licence}"


def _downloaded(identifier: str) -> bytes:
    try:
        return _verses(f"{INTACT}/corpus/{_file_name(identifier)}", identifier)
    except NotFound:
        content = _verses(f"{REPOSITORY}/corpus/{_file_name(_spelt(identifier))}", identifier)
    logging.getLogger(__name__).info(
        f"ebible:{identifier} is a late addition to the corpus, whose Old Testament verses may be "
        f"misnumbered or missing. {_remedy(identifier)} for the whole text."
    )
    return content


def _verses(place: str, identifier: str) -> bytes:
    content = download(place)
    lines = content.splitlines()
    if all(line.strip() in (b"", CONTINUED.encode()) for line in lines):
        raise NotFound(f"is blank in the eBible corpus. {_remedy(identifier)} instead", place)
    if len(lines) != EBIBLE_LINES:
        raise InputError(f"has {len(lines):,} lines, not eBible's {EBIBLE_LINES:,}", place)
    return content


def _remedy(identifier: str) -> str:
    return f"Download https://ebible.org/Scriptures/{identifier}_usfm.zip and name that file"
