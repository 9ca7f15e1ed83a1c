"""Translations in JSON Lines, as Hugging Face writes them: `{"translation": {"en": ...}}`."""

import json
from typing import Any

from tagbridge.formats.textfile import TextFile
from tagbridge.formats.tmx import Memory

_NO_TEXT = ("id", "idx", "url", "source_id", "domain", "topic")


def parse_json_pairs(file: TextFile) -> Memory:
    units, lines = [], []
    for number, line in enumerate(file.lines, 1):
        if not line.strip():
            continue
        try:
            unit = _texts(json.loads(line))
            "".join([*unit, *unit.values()]).encode()
        except RecursionError:
            raise file.error("its JSON nests too deep", number) from None
        except ValueError as error:
            raise file.error(f"broken JSON: {getattr(error, 'msg', error)}", number) from None
        units.append(unit)
        lines.append(number)
    if not any(units):
        raise file.error('has no translations, such as {"translation": {"en": ..., "fr": ...}}')
    fullest = max(units, key=len)
    return Memory(units, lines, next(iter(fullest)))


def _texts(record: Any) -> dict[str, str]:
    """By language, or by the name of a field if the record has no `translation` of languages."""
    if not isinstance(record, dict):
        raise ValueError("expected an object")
    fields = record["translation"] if isinstance(record.get("translation"), dict) else record
    pairs = list(fields.items())
    if all(isinstance(fields.get(name), list) for name in ("language", "translation")):
        pairs = list(zip(fields["language"], fields["translation"], strict=True))
    texts: dict[str, str] = {}
    for name, text in pairs:
        code = str(name).strip().lower().replace("_", "-")
        # Under `translation`, `id` is Indonesian.
        if isinstance(text, str) and (
            fields is not record or code.replace("-", "_") not in _NO_TEXT
        ):
            texts.setdefault(code, " ".join(text.replace("\0", " ").split()))
    return texts
