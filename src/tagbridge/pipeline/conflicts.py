"""Settle what the files of a person's help disagree on, and say so."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from tagbridge.errors import warn
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.segmented import Treebank
from tagbridge.text.tagset import UNTAGGED

CONFLICTS_SHOWN = 20

Entries = dict[str, frozenset[str]]


def latest_answers(sheets: Sequence[tuple[str, Entries]]) -> tuple[Entries, dict[str, str]]:
    """Each word's answer, and the name of its file. A later file wins, unless it left a blank."""
    answers: Entries = {}
    origins: dict[str, str] = {}
    for name, entries in sheets:
        changed = []
        for word, tags in entries.items():
            if tags and answers.get(word, tags) not in (tags, frozenset()):
                changed.append(f"{word} ({_or(answers[word])} in {origins[word]}, now {_or(tags)})")
            if tags or word not in answers:
                answers[word], origins[word] = tags, name
        _name(name, "changes earlier answers", changed)
    return answers, origins


def latest_sentences(golds: Sequence[tuple[str, Treebank]]) -> list[Treebank]:
    """Where a later file tags the same sentence otherwise, the earlier tag is withdrawn."""
    golds = [(name, replace(gold, labels=gold.labels.copy())) for name, gold in golds]
    earlier: dict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)
    for place, (name, gold) in enumerate(golds if len(golds) > 1 else ()):
        sentences = map(tuple, gold.corpus.folded.sentences())
        own = list(zip(sentences, gold.corpus.offsets.tolist(), strict=False))
        changed = []
        for words, start in own:
            for before, old_start in earlier.get(words, ()):
                old_name, old = golds[before]
                for k, word in enumerate(words):
                    was, now = old.labels[old_start + k], gold.labels[start + k]
                    if UNTAGGED not in (was, now) and old.tags[was] != gold.tags[now]:
                        changed.append(
                            f"{word} ({old.tags[was]} in {old_name}, now {gold.tags[now]})"
                        )
                        old.labels[old_start + k] = UNTAGGED
        _name(name, "changes tags in earlier sentences", changed)
        for words, start in own:
            earlier[words].append((place, start))
    return [gold for _, gold in golds]


def with_gold_senses(
    dictionary: Dictionary, origins: dict[str, str], name: str, gold: Treebank
) -> Dictionary:
    """An answer names a word's usual tags, and a sentence may show another. Both are right."""
    entries, text, conflicts = dict(dictionary.entries), gold.corpus.folded, []
    pairs = np.unique(np.column_stack([text.ids, gold.labels])[gold.labels != UNTAGGED], axis=0)
    for type, label in pairs.tolist():
        word, tag = text.vocabulary[type], gold.tags[label]
        word = dictionary.capitals.get(word, word)
        if entries.get(word) and tag not in entries[word]:
            conflicts.append(
                f"{word} ({tag} here, {_or(dictionary.entries[word])} in {origins[word]})"
            )
            entries[word] |= {tag}
    _name(name, "conflicts with answers, so these words may take either tag", conflicts)
    return replace(dictionary, entries=entries)


def _or(tags: Iterable[str]) -> str:
    return "/".join(sorted(tags))


def _name(file: str, what: str, conflicts: list[str]) -> None:
    if conflicts:
        more = ", ..." * (len(conflicts) > CONFLICTS_SHOWN)
        warn(f"{file}: {what}: {len(conflicts):,}: {', '.join(conflicts[:CONFLICTS_SHOWN])}{more}")
