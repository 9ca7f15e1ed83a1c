"""What a model's record says of the files it was trained on."""

from collections.abc import Mapping
from typing import Any, NamedTuple

_ROLES = {"treebanks": "treebank", "self_train": "self-train"}


class FileRead(NamedTuple):
    role: str
    name: str
    sha256: str


def files_read(record: Mapping[str, Any]) -> list[FileRead]:
    files = []
    for role, entries in record["files"].items():
        for entry in entries:
            if role == "corpora":
                files += [FileRead(side, **entry[side]) for side in ("source", "target")]
            elif "tagger" in entry:
                names = ", ".join(file.name for file in files_read(entry["tagger"]))
                files.append(FileRead("source tagger", f"trained on {names}", ""))
            else:
                files.append(
                    FileRead(_ROLES.get(role, role), entry["name"], entry.get("sha256", ""))
                )
    return list(dict.fromkeys(files))
