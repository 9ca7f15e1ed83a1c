"""The file that holds a tagger or an aligner: safetensors arrays plus JSON. No pickle."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from tagbridge.errors import InputError
from tagbridge.formats.output import open_output
from tagbridge.formats.textfile import PathLike

FORMAT_VERSION = 1

# One metadata key, because safetensors writes several in no fixed order.
_KEY = "tagbridge"
_SIGNATURE = b'{"__metadata__":{"%s"' % _KEY.encode()
_LENGTH_BYTES = 8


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
        return self.values[role]["name"], State(self.values[role]["values"], arrays)


class Stored(Protocol):
    @property
    def name(self) -> str: ...

    def state(self) -> State: ...


def pack_strings(strings: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\0".join([*strings, ""]).encode(), np.uint8)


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


def save_state(path: PathLike, kind: str, state: State) -> None:
    arrays = {name: np.ascontiguousarray(array) for name, array in state.arrays.items()}
    header = {"format": FORMAT_VERSION, "kind": kind, "values": state.values}
    header["sha256"] = _checksum(State(state.values, arrays))
    with open_output(path) as stream:
        stream.write(safetensors.numpy.save(arrays, {_KEY: _to_json(header)}))


def load_state(path: PathLike, kind: str) -> State:
    name = str(path)
    if not is_model_file(path):
        cause = f"is not a tagbridge {kind}" if Path(path).exists() else "there is no such file"
        raise InputError(cause, name)
    try:
        with safetensors.safe_open(path, framework="numpy") as stored:
            header = json.loads(stored.metadata()[_KEY])
            if header["format"] > FORMAT_VERSION:
                cause = f"has format {header['format']}, from a newer tagbridge; please upgrade"
                raise InputError(cause, name)
            names = stored.keys()
            state = State(header["values"], {key: stored.get_tensor(key) for key in names})
        intact, found = header["sha256"] == _checksum(state), header["kind"]
    except (safetensors.SafetensorError, ValueError, KeyError, TypeError):
        intact = False
    if not intact:
        raise InputError(f"this {kind} file is cut short or altered", name)
    if found != kind:
        raise InputError(f"is a saved {found}, where a saved {kind} is needed", name)
    return state


def _to_json(value: object) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False, separators=(",", ":"))


def _checksum(state: State) -> str:
    digest = hashlib.sha256(_to_json(state.values).encode())
    for name, array in sorted(state.arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.data)
    return digest.hexdigest()
