"""The default method on some suites: its accuracy, its self-knowledge, and variations of it.

Each task is read and aligned once. Every row but `default` is named with --rows, by its start.
"""

import argparse
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from statistics import correlation, mean

import numpy as np

import tagbridge
from benchmarks import data
from benchmarks.speaker import Speaker
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.methods import default
from tagbridge.methods.contract import Task
from tagbridge.pipeline.glossing import glossary_of
from tagbridge.pipeline.inputs import Inputs
from tagbridge.pipeline.preparation import prepare
from tagbridge.runtime.threads import use_threads
from tagbridge.settings import Settings
from tagbridge.taggers.contract import Tagger
from tagbridge.taggers.crf import CrfTagger, Training
from tagbridge.text.supervision import Supervision

BINS = 10


class Run:
    """One task, prepared."""

    def __init__(self, spec: data.Task, split: str) -> None:
        self.spec = spec
        self.task = prepare(Inputs(**spec.inputs())).task()
        self.truth = read_treebank(TextFile(getattr(spec, split)))
        self.induced = default.induce(self.task)

    @cached_property
    def speaker(self) -> Speaker:
        return Speaker(self.spec.gold)

    def right(self, tagger: Tagger) -> np.ndarray:
        found = np.array(tagger.tags)[tagger.predict(self.truth.corpus)]
        return found == np.array(self.truth.tags)[self.truth.labels]

    def trust(self) -> dict[str, float]:
        """The estimate, and how far confidence is from accuracy over ten bins of confidence."""
        tagger, corpus = self.induced.tagger, self.truth.corpus
        sure = tagger.probabilities(corpus)[range(corpus.word_count), tagger.predict(corpus)]
        right = self.right(tagger)
        gaps = np.bincount(np.minimum(sure * BINS, BINS - 1).astype(int), sure - right)
        return {
            "estimate": self.induced.findings["quality"]["accuracy"],
            "mean confidence": 100 * float(sure.mean()),
            "calibration error": 100 * float(np.abs(gaps).sum()) / len(sure),
            "right among the surer half": 100 * right[sure >= np.median(sure)].mean(),
        }


Row = Callable[[Run], Tagger]


def without(**changes: dict[str, float]) -> Row:
    return lambda run: default.induce(replace(run.task, settings=Settings.of(changes))).tagger


def answered(count: int) -> Row:
    def row(run: Run) -> Tagger:
        asked = glossary_of(run.task, run.induced).to_review(count)
        answers = run.speaker.answers(entry.word for entry in asked)
        return default.induce(replace(run.task, supervision=Supervision(answers))).tagger

    return row


def with_gold(run: Run) -> Tagger:
    return default.induce(
        replace(run.task, supervision=Supervision(sentences=(run.speaker.sentences(50),)))
    ).tagger


def gold_alone(run: Run) -> Tagger:
    return CrfTagger.fit(run.speaker.sentences(50).evidence(), 0, training=Training(epochs=20))


@cache
def _source_tagger(language: str) -> tagbridge.Model | None:
    """From the language's training file, or else from its dev and test files."""
    files = sorted(data.DATA.glob(f"*/{language}.train.*"))
    files = files or sorted((data.DATA / "treebanks").glob(f"{language}.*"))
    return tagbridge.train(files) if files else None


def _bible(language: str) -> Path:
    return data.DATA / f"bible/{language}.tsv.gz"


def all_bibles_voting(run: Run) -> Tagger:
    names = {path.name.split(".")[0] for path in (data.DATA / "bible").glob("*.tsv.gz")}
    others = [name for name in sorted(names - {run.spec.target}) if _source_tagger(name)]
    taggers, bibles = list(map(_source_tagger, others)), list(map(_bible, others))
    return _induced(Inputs(taggers, bibles, _bible(run.spec.target)))


def with_bible(run: Run) -> Tagger:
    inputs = run.spec.inputs()
    inputs["source"].append(_bible(run.spec.source))
    inputs["target"].append(_bible(run.spec.target))
    return _induced(Inputs(**inputs))


def _induced(inputs: Inputs) -> Tagger:
    task: Task = prepare(inputs).task()
    return default.induce(task).tagger


ROWS: dict[str, Row] = {
    "without sure links": without(votes={"certainty": 0.5}),
    "without possessives": without(votes={"possessive_shift": 0}),
    "without plausibility": without(votes={"rare_in_closed_class": 1, "name_in_lower_case": 1}),
    "without neighbours": without(neighbours={"lenders": 0}),
    "without consensus": without(consensus={"rounds": 0}),
    "without clusters": without(embeddings={"coarse_clusters": 1, "fine_clusters": 1}),
    "without treebank": without(treebank={"least_kinship": 2}),
    "without genre": without(treebank={"genre_correction": 0}),
    **{f"answers: {count}": answered(count) for count in (25, 50, 100, 200, 300)},
    "gold: 50 sentences": with_gold,
    "gold: 50 sentences alone": gold_alone,
    "voting": all_bibles_voting,
    "bible added": with_bible,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Rows: {', '.join(ROWS)}")
    parser.add_argument("suites", nargs="+")
    parser.add_argument("--rows", nargs="+", default=[])
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--only", nargs="+", metavar="LANGUAGE", help="just these targets")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", tagbridge.InputWarning)
    rows = {"default": lambda run: run.induced.tagger}
    rows |= {name: row for name, row in ROWS.items() if name.startswith(tuple(arguments.rows))}
    pairs = []
    for suite in arguments.suites:
        columns = defaultdict(list)
        for spec in data.suite(suite):
            if getattr(spec, arguments.split) and spec.target in (arguments.only or [spec.target]):
                with use_threads(arguments.threads):
                    run = Run(spec, arguments.split)
                    found = {name: 100 * run.right(row(run)).mean() for name, row in rows.items()}
                    found |= run.trust()
                _show(f"{suite} {spec.target}", found)
                pairs.append((found["estimate"], found["default"]))
                for name, figure in found.items():
                    columns[name].append(figure)
        _show(f"{suite} mean", {name: mean(figures) for name, figures in columns.items()})
    if len(pairs) > 2:
        misses = np.array([abs(estimate - accuracy) for estimate, accuracy in pairs])
        summary = {"mean miss": misses.mean(), "worst miss": misses.max()}
        summary |= {"within 8": 100 * (misses <= 8).mean()}
        _show("estimate", summary | {"correlation": correlation(*zip(*pairs, strict=True))})


def _show(label: str, figures: dict[str, float]) -> None:
    print(
        label, *(f"{name} {figure:.2f}" for name, figure in figures.items()), sep=" | ", flush=True
    )


if __name__ == "__main__":
    main()
