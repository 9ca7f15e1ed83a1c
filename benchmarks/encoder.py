"""The default method, the encoder alone, and the two combined in a CRF and as `--keep-encoder`.

With `--alignment`, the error rates of the HMM and the two encoder aligners on XL-WA instead.
For time and memory, use `benchmarks.suites SUITE --encoder`.
"""

import argparse
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np

import tagbridge
from benchmarks.alignment import LANGUAGES, write_task
from benchmarks.data import Task, suite
from tagbridge.encoders import LABSE
from tagbridge.encoders.aligners import GuidedAligner, SimilarityAligner
from tagbridge.encoders.loading import read_encoder
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.methods import default
from tagbridge.methods import encoder as distillation
from tagbridge.pipeline.inputs import Inputs
from tagbridge.pipeline.preparation import prepare
from tagbridge.runtime.threads import use_threads
from tagbridge.text.evidence import Evidence
from tagbridge.text.sampling import sample

COLUMNS = ("default", "alone", "combined", "kept", "vote_accuracy", "confidence", "trust")


def accuracy(tagger, gold: Evidence) -> float:
    found = np.array(tagger.tags)[tagger.predict(gold.corpus)]
    right = found == np.array(gold.tags)[gold.tag_weights.argmax(axis=1)]
    return 100 * np.average(right, weights=gold.word_weights)


def tagging(task: Task, path: Path, words: int | None, settings: list[str]) -> list[float]:
    gold = read_treebank(TextFile(path), "upos").evidence()
    gold = gold.select(sample(gold.corpus, words)) if words else gold
    prepared = replace(
        prepare(Inputs(**task.inputs())).task(),
        settings=tagbridge.Settings.of(settings),
        combiner=task.combiner,
        keep_encoder=True,
    )
    distilled = distillation.induce(prepared)
    found = distilled.findings["encoder"]
    plain = default.induce(prepared) if found["trust"] else distilled
    taggers = plain.tagger, distilled.teacher, distilled.tagger, distilled.kept
    return [
        *(accuracy(tagger, gold) for tagger in taggers),
        *(100 * found[name] for name in COLUMNS[4:]),
    ]


def alignment(language: str, split: str, encoder) -> list[float]:
    """A pair's links depend on that pair alone, so only those with gold links are encoded."""
    with tempfile.TemporaryDirectory() as folder:
        *texts, gold = write_task(language, split, Path(folder))
        model = tagbridge.align(*texts, pretokenized=True).model
        for path in texts:
            lines = TextFile(path).lines[: len(TextFile(gold).lines)]
            path.write_text("\n".join([*lines, ""]), encoding="utf-8")
        aligners = model.aligner, SimilarityAligner(encoder), GuidedAligner(encoder, model.aligner)
        return [
            tagbridge.align(*texts, model=replace(model, aligner=aligner), pretokenized=True)
            .score(gold)
            .error_rate
            for aligner in aligners
        ]


def print_table(title: str, columns, rows) -> None:
    print(f"{title:10}", *(f"{name:>10}" for name in columns))
    printed = []
    for name, row in rows:
        printed.append(row)
        print(f"{name:10}", *(f"{figure:10.2f}" for figure in row), flush=True)
    print(f"{'mean':10}", *(f"{mean(column):10.2f}" for column in zip(*printed, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*")
    parser.add_argument("--alignment", action="store_true")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--words", type=int, help="score on a sample this large")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", tagbridge.InputWarning)
    split = arguments.split
    with use_threads(arguments.threads):
        if arguments.alignment:
            encoder = read_encoder(LABSE)
            rows = ((language, alignment(language, split, encoder)) for language in LANGUAGES)
            print_table("xl-wa", ("hmm", "alone", "encoder"), rows)
        for name in arguments.suites:
            rows = (
                (task.target, tagging(task, getattr(task, split), arguments.words, arguments.set))
                for task in suite(name)
                if getattr(task, split)
            )
            print_table(name, COLUMNS, rows)


if __name__ == "__main__":
    main()
