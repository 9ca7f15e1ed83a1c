"""Run projection on a task, and keep what the combiner needs of its gold words."""

import warnings
from functools import cache
from pathlib import Path

import numpy as np

from tagbridge import InputWarning, Lines
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.pipeline.inputs import Corpora
from tagbridge.pipeline.preparation import prepare
from tagbridge.pipeline.sources import SourceLanguages
from tagbridge.projection.combiner.features import GROUPINGS, Features
from tagbridge.projection.combiner.tables import as_upos
from tagbridge.projection.projected import Projected
from tagbridge.projection.task import Task
from tagbridge.runtime.threads import use_threads
from tagbridge.taggers.editing import WORD, all_keys
from tagbridge.taggers.feature_index import KeyTable
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.sampling import sample, spread_sample
from tagbridge.text.tagset import UNTAGGED, UPOS
from training.tasks import Lesson, gold_files, source_files

GOLD_WORDS = 20_000

# Each source language is read and trained once.
LANGUAGES = SourceLanguages(Corpora())


@cache
def treebank_of(language: str) -> object:
    files = source_files(language)
    if len(files) == 1:
        return files[0]
    return Lines([line for path in files for line in [*TextFile(path).lines, ""]])


def gold_of(paths: list[Path], words: int | None = None) -> Evidence:
    gold = Evidence.join([read_treebank(TextFile(path)).evidence() for path in paths])
    return gold.select(sample(gold.corpus, words)) if words else gold


def prepared_task(options: Corpora) -> Task:
    return prepare(options, LANGUAGES).task()


def lesson_task(lesson: Lesson) -> tuple[Task, Evidence]:
    gold = gold_of(gold_files(lesson.target), GOLD_WORDS)
    sources, *sides = zip(*lesson.corpora(), strict=True)
    text = Lines(gold.corpus.sentences()) if lesson.text else ()
    options = Corpora(list(map(treebank_of, sources)), *sides, text, unchecked=True)
    return prepared_task(options), gold


def examples(task: Task, golds: dict[str, Evidence]) -> dict[str, np.ndarray]:
    """The arrays of each of `golds` start with its name. Those of `corpus` have no labels."""
    projected = Projected.of(task)
    tagger = projected.tagger
    features, some = Features.of(task, projected, lead=0), spread_sample(task.target)
    texts = {name: gold.corpus for name, gold in golds.items()} | {"corpus": some}
    whole = Corpus.join(list(texts.values()))
    keys, singles = all_keys(tagger, whole.vocabulary), tagger.features.singles
    types = KeyTable(features.keys[:, singles.index(WORD)].copy()).find(
        keys[:, singles.index(WORD)]
    )
    groups = KeyTable(features.group_keys).find(keys[:, list(map(singles.index, GROUPINGS))])
    # Only the rows that these texts use are kept. Row zero stands for none.
    used_types, types = np.unique(np.append(0, types[whole.ids]), return_inverse=True)
    used_groups, groups = np.unique(np.append(0, groups[whole.ids]), return_inverse=True)
    scores = np.concatenate(tagger.decode(whole, lambda scores, *_: scores))[:, : len(tagger.tags)]
    starts = np.zeros(whole.word_count, np.bool_)
    starts[whole.offsets[:-1][whole.lengths > 0]] = True
    moves = as_upos(tagger.transitions[:, : len(tagger.tags)], tagger.tags)
    found = {
        "types": features.types[used_types - 1].astype(np.float16),
        "uses": features.uses[used_types - 1] * (used_types > 0),
        **{name: rows[used_types - 1] for name, rows in features.translations._asdict().items()},
        "groups": features.groups[used_groups - 1].astype(np.float16),
        "language": features.language,
        "transitions": as_upos(moves.T, tagger.tags).T,
        "has_tag": np.isin(UPOS, tagger.tags),
        "type_of": types[1:].astype(np.int32),
        "groups_of": groups[1:].reshape(whole.word_count, -1).astype(np.int32),
        "scores": as_upos(scores - scores.max(axis=1, keepdims=True), tagger.tags),
        "starts": starts,
        "labels": np.concatenate(
            [*map(_labels, golds.values()), np.full(some.word_count, UNTAGGED)]
        ),
    }
    edges = np.cumsum([0, *(text.word_count for text in texts.values())])
    return found | {f"split.{name}": edges[k : k + 2] for k, name in enumerate(texts)}


def _labels(gold: Evidence) -> np.ndarray:
    numbers = np.array([UPOS.index(tag) if tag in UPOS else UNTAGGED for tag in gold.tags])
    return np.where(gold.word_weights > 0, numbers[gold.tag_weights.argmax(axis=1)], UNTAGGED)


def save_examples(job: tuple[Lesson, Path]) -> None:
    lesson, path = job
    with warnings.catch_warnings(action="ignore", category=InputWarning), use_threads(1):
        task, gold = lesson_task(lesson)
        np.savez(path, **examples(task, {"gold": gold}))
