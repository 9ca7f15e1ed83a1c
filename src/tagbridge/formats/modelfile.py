"""The file that holds a tagger or an aligner: safetensors arrays plus JSON. No pickle."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import DTypeLike, NDArray

from tagbridge.errors import InputError, UsageError
from tagbridge.formats.checks import Inconsistent, checked, require, tag_set, typed
from tagbridge.formats.output import open_output
from tagbridge.formats.textfile import PathLike
from tagbridge.text.tagset import TagSet

FORMAT_VERSIONS = {"tagger": 2, "glossary": 1, "aligner": 2, "prepared corpus": 1}

# One metadata key, because safetensors writes several in no fixed order.
_KEY = "tagbridge"
_SIGNATURE = b'{"__metadata__":{"%s"' % _KEY.encode()
_LENGTH_BYTES = 8
# How Python holds the bytes of a file's name that are not UTF-8.
_SURROGATE = re.compile("[\ud800-\udfff]")
# What rebuilding an object raises when a value is missing or of another type.
_MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


@dataclass(frozen=True)
class State:
    """All that an object needs to be rebuilt: values that JSON can hold, and arrays."""

    values: dict[str, Any]
    arrays: dict[str, NDArray[Any]]

    def with_part(self, role: str, part: "Stored") -> "State":
        """The same, with another object's name and state inside."""
        inner = part.state()
        arrays = {f"{role}.{name}": array for name, array in inner.arrays.items()}
        values = {role: {"name": part.name, "values": inner.values}}
        return State(self.values | values, self.arrays | arrays)

    def part(self, role: str) -> tuple[str, "State"]:
        start = f"{role}."
        arrays = {k.removeprefix(start): v for k, v in self.arrays.items() if k.startswith(start)}
        name, values = self.values[role]["name"], self.values[role]["values"]
        return typed(role, name, str), State(typed(role, values, dict), arrays)

    def array(
        self,
        name: str,
        dtype: DTypeLike | type[np.generic],
        shape: Sequence[int | None],
        least: float | None = None,
        most: float | None = None,
    ) -> NDArray[Any]:
        """An array that is `checked`."""
        require(name in self.arrays, f"{name} is missing")
        return checked(name, self.arrays[name], dtype, shape, least, most)

    def strings(self, name: str) -> list[str]:
        return unpack_strings(self.array(name, np.uint8, [None]))

    def vocabulary(self, name: str) -> list[str]:
        words = self.strings(name)
        require(len(set(words)) == len(words), f"{name} repeats a word")
        return words

    @property
    def tags(self) -> TagSet:
        return tag_set(self.values["tags"])


class Stored(Protocol):
    @property
    def name(self) -> str: ...

    def state(self) -> State: ...


def pack_strings(strings: Sequence[str]) -> NDArray[np.uint8]:
    text = "\0".join([*strings, ""])
    if text.count("\0") != len(strings):
        raise InputError("text with a NUL character cannot be saved; remove it")
    return np.frombuffer(text.encode(errors="replace"), np.uint8)


def unpack_strings(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\0")[:-1]


def is_model_file(path: PathLike) -> bool:
    try:
        if not Path(path).is_file():  # reading a pipe would use it up
            return False
        with Path(path).open("rb") as stream:
            return stream.read(_LENGTH_BYTES + len(_SIGNATURE))[_LENGTH_BYTES:] == _SIGNATURE
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(path)) from None


def header_of(path: PathLike) -> dict[str, Any]:
    """Unchecked, and empty if the file has none that can be read."""
    try:
        if is_model_file(path):
            with safetensors.safe_open(path, framework="numpy") as stored:
                return dict(json.loads(stored.metadata()[_KEY]))
    except (safetensors.SafetensorError, InputError, OSError, *_MISSHAPEN):
        pass
    return {}


def serialized(kind: str, state: State) -> bytes:
    arrays = {name: np.ascontiguousarray(array) for name, array in state.arrays.items()}
    header = {"format": FORMAT_VERSIONS[kind], "kind": kind, "values": state.values}
    header["sha256"] = checksum(state)
    return safetensors.numpy.save(arrays, {_KEY: _to_json(header)})


def save_state(path: PathLike, kind: str, state: State) -> None:
    with open_output(path) as stream:
        stream.write(serialized(kind, state))


def load_state(path: PathLike, kind: str) -> State:
    name = str(path)
    if not is_model_file(path):
        cause = f"is not a tagbridge {kind}" if Path(path).exists() else "there is no such file"
        raise InputError(cause, name)
    try:
        with safetensors.safe_open(path, framework="numpy") as stored:
            header = json.loads(stored.metadata()[_KEY])
            if header["format"] > FORMAT_VERSIONS[found := header["kind"]]:
                cause = f"has format {header['format']}, from a newer tagbridge; please upgrade"
                raise InputError(cause, name)
            names = stored.keys()
            state = State(header["values"], {key: stored.get_tensor(key) for key in names})
        intact = header["sha256"] == checksum(state)
    except (safetensors.SafetensorError, *_MISSHAPEN):
        intact = False
    if not intact:
        raise InputError(f"this {kind} file is cut short or altered", name)
    if found != kind:
        raise InputError(f"is a saved {found}, where a saved {kind} is needed", name)
    return state


@contextmanager
def opened_state(path: PathLike, kind: str) -> Iterator[State]:
    """A file's state, for a block that rebuilds an object. What does not fit there is refused."""
    state = load_state(path, kind)
    try:
        yield state
    except InputError as error:
        raise InputError(error.cause, str(path)) from None
    except UsageError:
        raise
    except _MISSHAPEN as error:
        fault = error if isinstance(error, Inconsistent) else "a value is missing or misshapen"
        raise InputError(f"this {kind} is damaged: {fault}", str(path)) from None


def checksum(state: State) -> str:
    digest = hashlib.sha256(_to_json(state.values).encode())
    for name, given in sorted(state.arrays.items()):
        array = np.ascontiguousarray(given)
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.data)
    return digest.hexdigest()


def _to_json(value: object) -> str:
    text = json.dumps(value, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    return _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text)
