"""The default method on some suites: its accuracy, its self-knowledge, and variations of it.

Each language is scored with the combiner that never met it, so run `python -m training` first.
Every row but `default` is named with --rows, by its start.
"""

import argparse
import warnings
from collections.abc import Callable
from statistics import mean

import numpy as np

import tagbridge
from benchmarks import data
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.pipeline.choosing import with_sources
from tagbridge.pipeline.inputs import Corpora
from tagbridge.pipeline.preparation import prepare
from tagbridge.runtime.threads import use_threads
from training.examples import LANGUAGES, treebank_of
from training.tasks import bible, source_files

BINS = 10


class Run:
    """One task, prepared once."""

    def __init__(self, spec: data.Task, split: str) -> None:
        self.spec, self.gold = spec, getattr(spec, split)
        self.prepared = prepare(Corpora(**spec.inputs()), LANGUAGES)
        self.model = self.prepared.fit(combiner=spec.combiner)

    def induced(self, inputs: Corpora) -> tagbridge.Model:
        return prepare(inputs, LANGUAGES).fit(combiner=self.spec.combiner)

    def figures(self) -> dict[str, float]:
        """Calibration error is the gap between confidence and accuracy, over ten bins."""
        truth, tagger = read_treebank(TextFile(self.gold)), self.model.tagger
        labels, raw = (
            tagger.predict(truth.corpus),
            tagbridge.evaluate(self.model, self.gold, raw=True),
        )
        sure = tagger.probabilities(truth.corpus)[range(len(labels)), labels]
        right = np.array(tagger.tags)[labels] == np.array(truth.tags)[truth.labels]
        bins = np.minimum(sure * BINS, BINS - 1).astype(int)
        self.gaps = 100 * np.bincount(bins, sure - right, BINS) / len(sure)
        quality = self.model.record["quality"]
        miss = abs(quality["accuracy"] - raw.accuracy)
        return {
            "default": raw.accuracy,
            **{f"{unit} F1": raw.raw[unit].f1 for unit in ("tokens", "words", "tags")},
            "estimate": quality["accuracy"],
            "miss": miss,
            "in range": 100.0 * (miss <= quality["margin"]),
            "confidence": 100 * float(sure.mean()),
            "calibration error": float(np.abs(self.gaps).sum()),
        }


Row = Callable[[Run], tagbridge.Model]


def without(**changes: dict[str, float]) -> Row:
    return lambda run: run.prepared.fit(settings=changes, combiner=run.spec.combiner)


def all_bibles_voting(run: Run) -> tagbridge.Model:
    """Every other whole Bible whose language has tagged text is on offer."""
    names = {path.name.split(".")[0] for path in (data.DATA / "bible").glob("*.tsv.gz")}
    treebanks = {name: _treebank(name) for name in sorted(names - {run.spec.target})}
    others = [name for name, treebank in treebanks.items() if treebank]
    sides = [treebanks[name] for name in others], list(map(bible, others)), run.spec.corpora[0][1]
    # Bibles are read once, however many targets they serve.
    return run.induced(with_sources(Corpora(*sides), LANGUAGES.reader))


def _treebank(language: str) -> object:
    african = data.DATA / f"masakhapos/{language}.train.txt.gz"
    return african if african.exists() else source_files(language) and treebank_of(language)


def with_bible(run: Run) -> tagbridge.Model:
    inputs = run.spec.inputs()
    inputs["source"].append(bible(run.spec.source))
    inputs["target"].append(bible(run.spec.target))
    return run.induced(Corpora(**inputs))


ROWS: dict[str, Row] = {
    "without combiner": without(combiner={"trust": 0}),
    "without sure links": without(votes={"certainty": 0.5}),
    "without neighbours": without(neighbours={"lenders": 0}),
    "without consensus": without(consensus={"rounds": 0}),
    "without treebank": without(treebank={"least_kinship": 2}),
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
    rows = {name: row for name, row in ROWS.items() if name.startswith(tuple(arguments.rows))}
    everything = []
    for suite in arguments.suites:
        results, gaps = [], []
        for spec in data.suite(suite):
            if getattr(spec, arguments.split) and spec.target in (arguments.only or [spec.target]):
                with use_threads(arguments.threads):
                    run = Run(spec, arguments.split)
                    results.append(run.figures())
                    gaps.append(run.gaps)
                    for name, row in rows.items():
                        results[-1][name] = tagbridge.evaluate(row(run), run.gold).accuracy
                _show(f"{suite} {spec.target}", results[-1:])
        _show(f"{suite} mean", results)
        print(f"{suite} calibration error, pooled: {np.abs(np.mean(gaps, axis=0)).sum():.2f}")
        everything += results
    _show("all tasks", everything)


def _show(label: str, results: list[dict[str, float]]) -> None:
    means = (f"{name} {mean(each[name] for each in results):.2f}" for name in results[0])
    print(label, *means, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
