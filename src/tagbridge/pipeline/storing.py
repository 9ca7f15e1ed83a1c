"""A prepared corpus in a file: JSON that names its arrays, and only the types listed here."""

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.formats.documents import Document
from tagbridge.formats.modelfile import State, opened_state, pack_strings, save_state
from tagbridge.formats.verses import Verse
from tagbridge.memory import PathLike
from tagbridge.pipeline.stored_checks import check_part, check_whole
from tagbridge.projection.task import Source
from tagbridge.taggers.contract import TAGGERS
from tagbridge.text.corpus import Corpus
from tagbridge.text.segmented import Multiword, Segmented, Treebank
from tagbridge.text.tokenize.tokenizer import Tokenizer

_TYPES = {
    kind.__name__: kind
    for kind in (Bitext, Corpus, Document, Links, Multiword, Segmented, Source, Treebank, Verse)
}


def save_fields(path: PathLike, kind: str, value: Any) -> None:
    state = State({}, {})
    state.values["fields"] = _fields(value, state)
    save_state(path, kind, state)


def load_fields(path: PathLike, kind: str) -> dict[str, Any]:
    from tagbridge.pipeline.prepared import Prepared

    with opened_state(path, kind) as state:
        given = {name: _decoded(each, state) for name, each in state.values["fields"].items()}
        check_whole(Prepared(**given))
        return given


def _fields(value: Any, state: State) -> dict[str, Any]:
    return {each.name: _encoded(getattr(value, each.name), state) for each in fields(value)}


def _encoded(value: Any, state: State) -> Any:
    """JSON's own scalars stand for themselves. All else is a list that starts with its type."""
    key = str(len(state.arrays))
    if isinstance(value, np.ndarray):
        state.arrays[key] = value
        return ["array", key]
    if isinstance(value, list) and value and all(type(each) is str for each in value):
        state.arrays[key] = pack_strings(value)
        return ["strings", key]
    if isinstance(value, dict):
        return ["dict", value]
    if isinstance(value, Tokenizer):
        return ["tokenizer", value.to_json()]
    if type(value) in _TYPES.values():
        return [
            type(value).__name__,
            _fields(value, state) if is_dataclass(value) else value._asdict(),
        ]
    if isinstance(value, list | tuple | range):
        return [
            "tuple" if isinstance(value, tuple) else "list",
            [_encoded(v, state) for v in value],
        ]
    if hasattr(value, "state"):
        inner = State({}, {}).with_part(f"tagger{key}", value)
        state.values.update(inner.values)
        state.arrays.update(inner.arrays)
        return ["tagger", f"tagger{key}"]
    return None if callable(value) else value


def _decoded(value: Any, state: State) -> Any:
    match value:
        case ["array", key]:
            return state.arrays[key]
        case ["strings", key]:
            return state.strings(key)
        case ["dict", plain]:
            return plain
        case ["tokenizer", saved]:
            return Tokenizer.from_json(saved)
        case ["list" | "tuple" as kind, items]:
            return (list if kind == "list" else tuple)(_decoded(item, state) for item in items)
        case ["tagger", role]:
            name, inner = state.part(role)
            return TAGGERS.stored(name).from_state(inner)
        case [kind, given]:
            part = _TYPES[kind](**{name: _decoded(each, state) for name, each in given.items()})
            check_part(part)
            return part
    return value
