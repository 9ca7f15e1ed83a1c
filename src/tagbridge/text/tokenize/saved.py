"""A tokeniser's fields as JSON, and back with every value checked."""

import math
from collections.abc import Mapping
from typing import Any, TypeVar

from tagbridge.text.tokenize.hashed import LONGEST_PHRASE, Exceptions, Phrases
from tagbridge.text.tokenize.plain import Letters, is_mark
from tagbridge.text.tokenize.stops import Stops

VERSION = 2

T = TypeVar("T")


def to_json(fields: Mapping[str, Any]) -> dict[str, Any]:
    exceptions, phrases, stops = fields["exceptions"], fields["phrases"], fields["stops"]
    return {
        **{name: fields[name] for name in ("version", "split_hyphens", "unspaced", "by_syllable")},
        **{name: sorted(fields[name]) for name in ("prefixes", "suffixes", "fused")},
        "endings": dict(fields["endings"]),
        "letters": list(fields["letters"]),
        "separators": fields["separators"],
        "proclitics": fields["proclitics"],
        "stops": vars(stops) | {"final_words": sorted(stops.final_words)},
        "hashed": {
            "exceptions": dict(sorted(exceptions.entries.items())),
            "cues": _hexadecimal(exceptions.cues),
            "phrases": _hexadecimal(phrases.hashes),
            "longest_phrase": phrases.longest,
        },
    }


def from_json(values: Any) -> dict[str, Any]:
    try:
        return _fields(_checked(values, dict))
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        cause = f"no {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"the tokeniser's rules are not valid: {cause}") from None


def _fields(values: dict[str, Any]) -> dict[str, Any]:
    version, endings = _checked(values.get("version", 1), int), _checked(values["endings"], dict)
    if not 1 <= version <= VERSION:
        raise ValueError(f"version {version} needs a newer tagbridge")
    if not all(map(math.isfinite, endings.values())):
        raise ValueError("a rate is not finite")
    fields: dict[str, Any] = {"version": version, "endings": endings}
    fields |= {name: _checked(values[name], bool) for name in ("split_hyphens", "unspaced")}
    fields |= {name: frozenset(_words(values[name])) for name in ("prefixes", "suffixes")}
    if "version" not in values:
        listed = {
            form: _words(words) for form, words in _checked(values["exceptions"], dict).items()
        }
        if not all(listed.values()):
            raise ValueError("a token has no words")
        return fields | {"exceptions": Exceptions.of(listed)}
    hashed, stops = (_checked(values[name], dict) for name in ("hashed", "stops"))
    entries = {key: _entry(entry) for key, entry in _checked(hashed["exceptions"], dict).items()}
    if not 0 <= _checked(hashed["longest_phrase"], int) <= LONGEST_PHRASE:
        raise ValueError("a phrase is too long")
    return fields | {
        "exceptions": Exceptions(entries, _hashes(hashed["cues"])),
        "phrases": Phrases(_hashes(hashed["phrases"]), hashed["longest_phrase"]),
        "letters": Letters(*map(_marks, _checked(values["letters"], list))),
        "fused": frozenset(_words(values["fused"])),
        "by_syllable": _checked(values["by_syllable"], bool),
        "proclitics": _checked(values["proclitics"], str),
        "separators": _marks(values["separators"]),
        "stops": Stops(
            marks=_marks(stops["marks"]),
            final_words=frozenset(_words(stops["final_words"])),
            **{name: _checked(stops[name], bool) for name in ("capitals", "ordinals", "attached")},
        ),
    }


def _checked(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}, found {type(value).__name__}")
    return value


def _words(value: Any) -> list[str]:
    words = _checked(list(value) if isinstance(value, tuple) else value, list)
    if not all(isinstance(word, str) and word and "\n" not in word for word in words):
        raise ValueError("a word is empty, or no line of text")
    return words


def _marks(value: Any) -> str:
    marks = _checked(value, str)
    if not all(map(is_mark, marks)):
        raise ValueError("a mark is a letter, a digit or a space")
    return marks


def _entry(value: Any) -> list[Any]:
    entry = _checked(value, list)
    if entry and (len(entry) < 3 or not isinstance(entry[0], bool)):
        raise ValueError("a token that is split has too few words")
    for part in entry[1:]:
        if isinstance(part, str):
            _words([part])
            continue
        start, end = (_checked(edge, int) for edge in _checked(part, list))
        if not 0 <= start < end:
            raise ValueError("a word is empty")
    return entry


def _hexadecimal(hashes: frozenset[int]) -> str:
    return b"".join(each.to_bytes(8) for each in sorted(hashes)).hex()


def _hashes(value: Any) -> frozenset[int]:
    raw = bytes.fromhex(value)
    return frozenset(int.from_bytes(raw[start : start + 8]) for start in range(0, len(raw), 8))
