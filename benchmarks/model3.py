"""Model 3 against sil-thot's on XL-WA: error rate, and CPU seconds to train.

Both train in one direction on the same lower-cased words, with the same rounds of Models 1 to 3.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from thot import alignment as thot

from benchmarks.alignment import LANGUAGES, write_task
from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.model3 import SCHEDULE, Model3
from tagbridge.aligners.symmetrize import forward
from tagbridge.evaluation.link_scores import score_links
from tagbridge.formats.pharaoh import GoldLinks, read_links
from tagbridge.formats.textfile import TextFile
from tagbridge.runtime.threads import use_threads
from tagbridge.text.corpus import Corpus

Sentences = list[list[str]]


class Result(NamedTuple):
    error_rate: float
    seconds: float


def read_task(language: str, split: str) -> tuple[Sentences, Sentences, list[GoldLinks]]:
    with tempfile.TemporaryDirectory() as folder:
        *sides, gold = map(TextFile, write_task(language, split, Path(folder)))
        source, target = ([line.lower().split() for line in side.lines] for side in sides)
        return source, target, read_links(gold)


def ours(source: Sentences, target: Sentences, gold: list[GoldLinks]) -> Result:
    start = time.process_time()
    bitext = Bitext(Corpus.from_sentences(source), Corpus.from_sentences(target))
    with use_threads(1):
        model = Model3.fit(bitext)
    seconds = time.process_time() - start
    links = model.align(bitext).links
    links = links.keep(forward(links))
    ends = list(zip(*(end.tolist() for end in links.within_sentences()), strict=True))
    found = [ends[links.offsets[pair] : links.offsets[pair + 1]] for pair in range(len(gold))]
    return Result(score_links(found, gold).error_rate, seconds)


def theirs(source: Sentences, target: Sentences, gold: list[GoldLinks]) -> Result:
    start = time.process_time()
    model = thot.Ibm1AlignmentModel()
    for pair in zip(source, target, strict=True):
        model.add_sentence_pair(*pair)
    for number, kind in enumerate([None, thot.Ibm2AlignmentModel, thot.Ibm3AlignmentModel], 1):
        model = kind(model) if kind else model
        model.start_training()
        for _ in range(SCHEDULE.count(number)):
            model.train()
        model.end_training()
    seconds = time.process_time() - start
    best = model.get_best_alignments(source[: len(gold)], target[: len(gold)])
    found = [zip(*matrix.to_numpy().nonzero(), strict=True) for _, matrix in best]
    return Result(score_links(found, gold).error_rate, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    split = parser.parse_args().split
    ours(*read_task(LANGUAGES[0], split))  # so that no task pays for compiling
    print(f"{'':6}{'error':>9}{'seconds':>9}{'sil-thot':>9}{'seconds':>9}")
    rows = []
    for language in LANGUAGES:
        task = read_task(language, split)
        rows.append((*ours(*task), *theirs(*task)))
        print(f"{language:6}", *(f"{figure:8.2f}" for figure in rows[-1]), flush=True)
    print(f"{'mean':6}", *(f"{mean(column):8.2f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
