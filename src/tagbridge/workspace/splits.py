"""A person's splits and joins, as rules for the tokeniser."""

from collections.abc import Iterable

from tagbridge.text.normalize import fold
from tagbridge.workspace.log import Entry

Words = tuple[str, ...]
Splits = list[tuple[str, Words]]


def splits_of(entries: Iterable[Entry]) -> Splits:
    """Each folded form with its words. A later answer also holds for the pieces of an earlier."""
    rules: dict[str, Words] = {}
    for entry in entries:
        if entry.parts:
            form, words = fold(entry.word), tuple(map(fold, entry.parts))
            rules = {whole: _rewritten(parts, form, words) for whole, parts in rules.items()}
            rules[form] = words
    return sorted(rules.items())


def _rewritten(parts: Words, form: str, words: Words) -> Words:
    for start in range(len(parts)):
        for stop in range(start + 1, len(parts) + 1):
            if "".join(parts[start:stop]) == form:
                return (*parts[:start], *words, *_rewritten(parts[stop:], form, words))
    return parts
