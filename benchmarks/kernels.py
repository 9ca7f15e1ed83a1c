"""How far the main kernels are from what one core can do, on the English and German Bibles.

The core's two limits are measured first: multiply-adds in eight lanes, and reading memory in order.
"""

import argparse
import time
from collections.abc import Callable
from itertools import starmap

import numpy as np

from benchmarks.data import DATA
from benchmarks.workloads import print_header, print_row, verse_pairs
from tagbridge.aligners.bitext import Bitext, Cells
from tagbridge.aligners.cognates import pair_likeness
from tagbridge.aligners.hmm import BACKOFF, LEAST_AGREEMENT, THRESHOLD, HmmAligner
from tagbridge.aligners.hmm_kernels import JUMPS, Round, Side, expect
from tagbridge.aligners.lexicon import LEVELS, PairScorer
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.runtime.jit import kernel
from tagbridge.runtime.simd import WIDTH, splat, total
from tagbridge.runtime.threads import use_threads
from tagbridge.taggers import chain
from tagbridge.taggers.crf import CrfTagger, Training
from tagbridge.text.corpus import Corpus
from tagbridge.text.runs import Runs
from tagbridge.text.tokenize.tokenizer import Tokenizer

ARITHMETIC, MEMORY = "operations", "bytes"


@kernel
def _multiply_add(rounds, x):
    a, b, c, d = splat(x), splat(x + 1), splat(x + 2), splat(x + 3)
    e, f, g, h = splat(x + 4), splat(x + 5), splat(x + 6), splat(x + 7)
    for _ in range(rounds):
        a, b, c, d = a * x + x, b * x + x, c * x + x, d * x + x
        e, f, g, h = e * x + x, f * x + x, g * x + x, h * x + x
    return total(a + b + c + d + e + f + g + h)


def _nanoseconds(call: Callable[[], object], items: float) -> float:
    """The best of three runs."""
    runs = []
    for _ in range(3):
        start = time.process_time()
        call()
        runs.append(time.process_time() - start)
    return 1e9 * min(runs) / items


def limits() -> dict[str, float]:
    rounds, large = 50_000_000, np.ones(1 << 25, np.int64)
    return {
        ARITHMETIC: _nanoseconds(
            lambda: _multiply_add(rounds, np.float32(0.5)), rounds * 8 * WIDTH
        ),
        MEMORY: _nanoseconds(large.max, large.nbytes),
    }


def aligner_rows(bitext: Bitext):
    """Each row: a name, its unit, its nanoseconds, and the least work that a unit takes."""
    aligner, cells = HmmAligner.fit(bitext), bitext.cells
    sides, size = (bitext.source.folded, bitext.target.folded), len(cells.pairs)
    indexing = _nanoseconds(lambda: Cells.of(*sides, bitext.alignable), size)
    yield "Index of word pairs", "cell", indexing, 4 + 2, MEMORY
    scorer = PairScorer(bitext, aligner.source.vocabulary, aligner.target.vocabulary)
    scorer.learn(aligner.counts, BACKOFF)
    likeness = pair_likeness(cells, *scorer.signatures())
    scores = np.empty((len(likeness), 2), np.float32)
    scoring = _nanoseconds(lambda: scorer.score(cells, likeness, scores), len(scores))
    yield "Scores of word pairs", "pair", scoring, (4 + 8 + 8) * len(LEVELS), MEMORY
    languages = (
        aligner.source.by_type(scorer.source_numbers),
        aligner.target.by_type(scorer.target_numbers),
    )
    words = [
        Side(side.offsets, side.ids, *rest) for side, rest in zip(sides, languages, strict=True)
    ]
    given = cells.offsets, cells.pairs, cells.first_pair, scores, *words, aligner.jumps

    def one_round(use_jumps: bool) -> float:
        kind = Round(use_jumps, use_jumps, THRESHOLD, LEAST_AGREEMENT)
        parts = [(*part, *given, kind) for part in cells.chunks()]
        return _nanoseconds(lambda: list(starmap(expect, parts)), size)

    yield "A round of Model 1", "cell", one_round(False), 2 + 8, MEMORY
    yield "A round of the HMM", "cell", one_round(True), 2 * 3 * JUMPS, ARITHMETIC


def tagger_rows(text: Corpus):
    evidence = read_treebank(TextFile(DATA / "treebanks/eng.train.conllu.gz")).evidence()
    tagger, words = CrfTagger.fit(evidence, 0), text.word_count
    tags, width = tagger.transitions.shape
    scores = np.random.default_rng(0).random((words, width), np.float32)
    for name, decode in (
        ("Forward-backward of the CRF", chain.marginals),
        ("Viterbi", chain.viterbi),
    ):
        cost = _nanoseconds(
            lambda call=decode: call(scores, text.offsets, tagger.transitions), words
        )
        yield name, "word", cost, 2 * tags**2, ARITHMETIC
    none, some = (
        _nanoseconds(
            lambda n=n: CrfTagger.fit(evidence, 0, training=Training(n)), len(evidence.corpus.ids)
        )
        for n in (0, 4)
    )
    features = len(tagger.features.singles) + len(tagger.features.pairs)
    yield (
        "An epoch of CRF training",
        "word",
        (some - none) / 4,
        6 * tags**2 + 2 * features * tags,
        ARITHMETIC,
    )


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    lines = verse_pairs("deu")
    with use_threads(1):
        bitext = Bitext(*(Tokenizer().tokenize(side).corpus for side in lines))
        runs = Runs.of(lines[1])
        cutting = _nanoseconds(lambda: runs.between_spaces()[0].numbered(), len(runs.characters))
        rows = [
            ("Cutting and numbering words", "character", cutting, 2 * 4, MEMORY),
            *aligner_rows(bitext),
            *tagger_rows(bitext.source),
        ]
    costs = limits()
    print_header("One core's limits", "Limit", "Thousand million a second")
    for name, cost in costs.items():
        print_row([name.capitalize(), f"{1 / cost:.1f}"])
    print_header("Kernels", "Kernel", "Least work", "Limit, ns", "Measured, ns", "Times the limit")
    for name, unit, measured, amount, limit in rows:
        least = amount * costs[limit]
        work = f"{limit} per {unit}: {amount:,}"
        print_row([name, work, f"{least:.2f}", f"{measured:.2f}", f"{measured / least:.1f}"])


if __name__ == "__main__":
    main()
