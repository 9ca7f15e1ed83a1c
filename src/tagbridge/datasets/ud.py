"""The treebanks of Universal Dependencies: `ud:en_ewt`, `ud:en_ewt:dev` and `ud:en_ewt:test`."""

import io
import json
import re
import tarfile
import zlib
from pathlib import Path, PurePosixPath

from tagbridge.datasets.store import Listing, cache_folder, download, keep, parsed, unknown
from tagbridge.errors import InputError

RELEASE = "2.17"
CATALOGUES = (
    "raw.githubusercontent.com/UniversalDependencies/docs-automation/"
    "a7fe63baf2e2b9666d66842b5329d69a22a4baf4"
)
ARCHIVE = "github.com/UniversalDependencies/{}/archive/refs/tags/r" + RELEASE + ".tar.gz"
SPLITS = ("train", "dev", "test")

_LICENCE = re.compile(r"^License: *(.+?)\s*$", re.MULTILINE)


def _folder() -> Path:
    return cache_folder() / f"ud-{RELEASE}"


def _licence_file(code: str) -> Path:
    """Written last, so it also marks a treebank as complete."""
    return _folder() / f"{code}.licence"


def listings() -> list[Listing]:
    repositories = parsed(
        f"{CATALOGUES}/valdan/releases.json",
        _folder() / "releases.json",
        lambda content: json.loads(content)["releases"][RELEASE]["treebanks"],
    )
    codes = parsed(f"{CATALOGUES}/codes_and_flags.yaml", _folder() / "languages.yaml", _codes)
    found = []
    for repository in repositories:
        language, _, treebank = repository.removeprefix("UD_").replace("_", " ").partition("-")
        if language in codes:
            short, iso = codes[language]
            code = f"{short}_{treebank.lower()}"
            note = _licence_file(code)
            licence = note.read_text("utf-8") if note.exists() else ""
            found.append(Listing(f"ud:{code}", language, iso, repository, licence))
    return found


def _codes(content: bytes) -> dict[str, tuple[str, str]]:
    import yaml

    try:
        languages = dict(yaml.load(content, yaml.BaseLoader))  # all text: Norwegian's code is `no`
    except yaml.YAMLError as error:
        raise ValueError from error
    return {name: (each["lcode"], each.get("iso3", "")) for name, each in languages.items()}


def is_cached(code: str) -> bool:
    names = "releases.json", "languages.yaml", f"{code}-r{RELEASE}-train.conllu"
    return _licence_file(code).exists() and all((_folder() / name).exists() for name in names)


def fetch(identifier: str) -> tuple[Path, str]:
    """The file, and the terms of its use."""
    code, _, split = identifier.partition(":")
    split = split or "train"
    if split not in SPLITS:
        raise InputError(f"the parts of a treebank are {', '.join(SPLITS)}", f"ud:{identifier}")
    known = listings()
    listing = next((each for each in known if each.name == f"ud:{code}"), None)
    if listing is None:
        raise unknown(f"ud:{code}", known)
    files = {each: _folder() / f"{code}-r{RELEASE}-{each}.conllu" for each in SPLITS}
    licence = listing.licence or _unpack(listing.about, code, files)
    if not files[split].exists():
        others = " or ".join(f"ud:{code}:{each}" for each in SPLITS if files[each].exists())
        raise InputError(f"has no {split} part; use {others}", f"ud:{code}")
    home = f"https://github.com/UniversalDependencies/{listing.about}"
    return files[split], f"{listing.about} {RELEASE}, licence: {licence}; credits: {home}"


def _unpack(repository: str, code: str, files: dict[str, Path]) -> str:
    """Keep each split as one file, though a large one comes in pieces, and give the licence."""
    place = ARCHIVE.format(repository)
    wanted = re.compile(rf"README\.(md|txt)|{re.escape(code)}-ud-.*\.conllu")
    members = {}
    try:
        with tarfile.open(fileobj=io.BytesIO(download(place)), mode="r:gz") as archive:
            for member in archive:
                path = PurePosixPath(member.name)
                if len(path.parts) == 2 and wanted.fullmatch(path.name) and member.isfile():
                    members[path.name] = archive.extractfile(member).read()  # type: ignore[union-attr]
    except (tarfile.TarError, EOFError, OSError, zlib.error):
        raise InputError("the download is cut short or damaged; try again", place) from None
    readme = members.pop("README.md", b"") + members.pop("README.txt", b"")
    if not members:
        raise InputError(f"holds no file named {code}-ud-*.conllu", place)
    for split, file in files.items():
        if pieces := [members[name] for name in sorted(members) if f"-ud-{split}" in name]:
            keep(file, b"".join(pieces))
    stated = _LICENCE.search(readme.decode(errors="replace"))
    licence = stated[1] if stated else "see its LICENSE.txt"
    keep(_licence_file(code), licence.encode())
    return licence
