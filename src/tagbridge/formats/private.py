"""The second file of a model, which holds whatever quotes the training text.

The model names it by its hash, so a stale or foreign one is never used, and it is found under any
name in the model's folder.
"""

import logging
import os
import shutil
from contextlib import suppress
from pathlib import Path

from tagbridge.errors import InputError
from tagbridge.formats.modelfile import State, header_of, is_model_file, serialized
from tagbridge.formats.output import open_output
from tagbridge.formats.textfile import STANDARD_STREAM, PathLike

KIND = "glossary"
SUFFIX = ".private"


def private_path(model: PathLike) -> Path:
    path = Path(model)
    return Path(f"{path.resolve() if path.is_symlink() else path}{SUFFIX}")


def find_private(model: PathLike, sha256: str) -> Path | None:
    usual = private_path(model)
    if _hash_of(usual) == sha256:
        return usual
    folders = dict.fromkeys([usual.parent, Path(model).parent])
    others = (path for folder in folders for path in sorted(folder.glob(f"*{SUFFIX}")))
    return next((path for path in others if _hash_of(path) == sha256), None)


def check_private_output(model: PathLike) -> None:
    """Refuse a name for a model if its second file would replace something else."""
    path = private_path(model)
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    if not is_model_file(path) or header_of(path).get("kind", KIND) != KIND:
        raise InputError(f"is in the way of {model}'s second file; move it", str(path))


def save_pair(path: PathLike, model: bytes, private: State | None) -> None:
    """Neither file is replaced until both are written."""
    if private and (os.fspath(path) == STANDARD_STREAM or _is_device(Path(path))):
        note = "Only the tagger is written. For explain and review, save it to a file."
        logging.getLogger(__name__).info(note)
        private = None
    with open_output(path) as stream:
        stream.write(model)
        stream.flush()
        if private:
            check_private_output(path)
            beside = private_path(path)
            _hand_over(beside, Path(path))
            is_new = not beside.exists()
            with open_output(beside) as second:
                second.write(serialized(KIND, private))
            if is_new:
                with suppress(OSError):  # whoever may not read the model may not read this either
                    shutil.copymode(path, beside)


def _hand_over(private: Path, model: Path) -> None:
    """A model that was copied or renamed in its folder keeps the file that is about to go."""
    if not (sha256 := _hash_of(private)):
        return
    for other in sorted(private.parent.glob(f"*{model.suffix}")):
        own = private_path(other)
        if other.name == model.name or own.exists():
            continue
        values = header_of(other).get("values")
        if isinstance(values, dict) and values.get("private") == sha256:
            with open_output(own) as stream:
                stream.write(private.read_bytes())
            shutil.copymode(private, own)


def _hash_of(path: Path) -> object:
    return header_of(path).get("sha256")


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file()
