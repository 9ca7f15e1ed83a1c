"""What a Paratext project's `Settings.xml` and `custom.vrs` say about its books."""

import codecs
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple, TypedDict

import regex

from tagbridge.formats.textfile import TextFile
from tagbridge.formats.xmlfile import xml_events

_SCHEMES = ("Original", "Septuagint", "Vulgate", "English", "Russian", "Russian Orthodox")
_CODE_PAGES = {"65001": "utf-8", "1200": "utf-16-le", "1201": "utf-16-be", "10000": "mac-roman"}
_RUN = r"([0-9A-Z]{3})\s++(\d{1,3}):(\d{1,3})[a-z]?(?:-(\d{1,3})[a-z]?)?"
_MAPPING = regex.compile(rf"&?\s*+{_RUN}\s*+=\s*+{_RUN}")


class Declared(TypedDict):
    """A project's numbering, as plain data.

    `moved` gives the Original verses that one of its own holds. `books` are those that it
    numbers in its own way.
    """

    scheme: str
    moved: dict[str, list[tuple[str, int, int]]]
    books: list[str]


class Project(NamedTuple):
    """Its books lie in `folder`, and their names have this `prefix` and `ending`."""

    folder: PurePosixPath
    prefix: str
    ending: str
    encoding: str | None
    numbering: Declared | None

    def may_hold(self, name: str) -> bool:
        path = PurePosixPath(name)
        own = path.name.lower()
        return (
            path.parent == self.folder and own.startswith(self.prefix) and own.endswith(self.ending)
        )


def find_project(files: Mapping[str, TextFile]) -> Project | None:
    """`files` are those of a folder, by their paths inside it."""
    lower = {name.lower(): name for name in sorted(files, key=lambda name: name.count("/"))}
    for key, name in lower.items():
        path = PurePosixPath(key)
        is_named_so = path.name == "settings.xml" or path.suffix == ".ssf"
        if is_named_so and b"<ScriptureText" in next(files[name].blocks(), b"").replace(b"\0", b""):
            custom = lower.get(str(path.with_name("custom.vrs")))
            return _project(PurePosixPath(name).parent, files[name], files.get(custom or ""))
    return None


def _project(folder: PurePosixPath, file: TextFile, custom: TextFile | None) -> Project:
    values: dict[str, str] = {}
    lines = {}
    for path, line, attributes, text, _ in xml_events(file):
        if len(path) == 2:
            values[path[1]] = values.get(path[1], "") + text.strip()
            if attributes is not None:
                lines[path[1]] = line
                values |= attributes if path[1] == "Naming" else {}
    prefix, ending = (
        values.get(part, values.get(f"FileName{part}", "")).lower()
        for part in ("PrePart", "PostPart")
    )
    encoding = None
    if page := values.get("Encoding"):
        name = _CODE_PAGES.get(page, f"cp{page}")
        if page.isdecimal() and 28591 <= int(page[:6]) <= 28605:
            name = f"iso8859-{int(page) - 28590}"
        try:
            encoding = codecs.lookup(name).name
        except LookupError:
            raise file.error(
                f"names the unknown code page {page[:20]}", lines["Encoding"]
            ) from None
    schemes = {str(number): name for number, name in enumerate(_SCHEMES, 1)}
    scheme = schemes.get(values.get("Versification", ""), "English" if custom else "")
    return Project(folder, prefix, ending, encoding, _declared(scheme, custom) if scheme else None)


def _declared(scheme: str, custom: TextFile | None) -> Declared:
    declared = Declared(scheme=scheme, moved={}, books=[])
    if custom is None:
        return declared
    custom.encoding = "latin-1"  # only its comments are not ASCII
    for number, line in enumerate(custom.lines, 1):
        rule = line.strip().removeprefix("#!").partition("#")[0].strip()
        if rule[:3].isalnum():
            declared["books"].append(rule[:3])
        if "=" not in rule:
            continue
        match = _MAPPING.fullmatch(rule)
        own, original = (_verses(*match.groups()[k : k + 4]) if match else [] for k in (0, 4))
        if not (own and original):
            cause = f"expected a rule such as MAL 4:1-6 = MAL 3:19-24, found {rule[:40]!r}"
            raise custom.error(cause, number)
        for step in range(max(len(own), len(original))):
            ours, theirs = (run[min(step, len(run) - 1)] for run in (own, original))
            declared["moved"].setdefault("{} {}:{}".format(*ours), []).append(theirs)
    return declared


def _verses(book: str, chapter: str, first: str, last: str | None) -> list[tuple[str, int, int]]:
    return [(book, int(chapter), verse) for verse in range(int(first), int(last or first) + 1)]
