"""This checkout beside a checkout of the release: whole processes, taking turns on the same data.

With no JOB, all run. Each figure is the median of a few runs, except first runs and `many-tags`.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.data import DATA, as_options, suite
from benchmarks.processes import Usage, usage
from benchmarks.workloads import arguments, bible, print_header, print_row, verse_pairs, written
from tagbridge.formats.textfile import TextFile

TREEBANK = DATA / "treebanks/eng.train.conllu.gz"
MANY_TAGS, FEW_PAIRS = 400, 2000
COLUMNS = ("Seconds", "Ratio", "CPU seconds", "Ratio", "Peak MB", "Ratio")


@dataclass(frozen=True)
class Checkout:
    """Its kernels and other files are kept in `work`, so that a new one starts cold."""

    root: Path
    work: Path
    threads: int

    def run(self, *command: object) -> Usage:
        self.work.mkdir(exist_ok=True)
        settings = f"PYTHONPATH={self.root / 'src'}", f"NUMBA_CACHE_DIR={self.work / 'kernels'}"
        program = "env", *settings, sys.executable, "-m", "tagbridge"
        return usage(*program, *command, "--threads", self.threads, "-o", self.work / "output")

    def model(self) -> Path:
        if not (path := self.work / "deu.tagger").exists():
            self.run("train", DATA / "treebanks/deu.dev.conllu.gz")
            (self.work / "output").rename(path)
        return path

    def sentence(self) -> Path:
        self.work.mkdir(exist_ok=True)
        return written(self.work / "sentence.txt", ["Das ist ein Satz."])


def _print(job: str, ours: Usage, theirs: Usage) -> None:
    cells = []
    for one, other, form in zip(ours, theirs, (".2f", ".2f", ",.0f"), strict=True):
        cells += [f"{one:{form}} / {other:{form}}", f"{one / other:.2f}"]
    print_row([job, *cells])


def _medians(both: Sequence[Checkout], run: Callable[[Checkout], Usage], runs: int) -> list[Usage]:
    """A run that compiles is the slowest, so it is never the median."""
    turns = [[run(checkout) for checkout in both] for _ in range(runs)]
    return [sorted(own)[(runs - 1) // 2] for own in zip(*turns, strict=True)]


def _induce(name: str) -> Callable[[Checkout], Usage]:
    return lambda checkout: checkout.run("induce", *as_options(suite(name)[0].inputs()))


def _compiling(colds: Sequence[Usage], warms: Sequence[Usage]) -> list[Usage]:
    return [
        Usage(cold.seconds - warm.seconds, cold.cpu_seconds - warm.cpu_seconds, cold.megabytes)
        for cold, warm in zip(colds, warms, strict=True)
    ]


def induce(both: Sequence[Checkout]) -> None:
    """It comes first, so that its first run finds nothing compiled."""
    testament = _induce("testaments")
    colds, warms = _medians(both, testament, 1), _medians(both, testament, 2)
    _print("Compiling for the first `induce`", *_compiling(colds, warms))
    _print("`induce`, a New Testament", *warms)
    _print("`induce`, `ukrainian`", *_medians(both, _induce("ukrainian"), 2))


def align(both: Sequence[Checkout]) -> None:
    command = "align", "--source", bible("eng"), "--target", bible("deu")
    _print("`align`, two Bibles", *_medians(both, lambda each: each.run(*command), 4))


def tag(both: Sequence[Checkout]) -> None:
    def tagged(checkout: Checkout, text: Path, folder: str = "") -> Usage:
        return replace(checkout, work=checkout.work / folder).run("tag", checkout.model(), text)

    def sentence(checkout: Checkout) -> Usage:
        return tagged(checkout, checkout.sentence(), "only-tag")

    colds, warms = _medians(both, sentence, 1), _medians(both, sentence, 5)
    _print("Compiling for the first `tag`", *_compiling(colds, warms))
    _print("`tag`, one sentence", *warms)
    _print("`tag`, a Bible", *_medians(both, lambda each: tagged(each, bible("deu")), 5))


def many_tags(both: Sequence[Checkout]) -> None:
    """This checkout alone: the release takes minutes and runs out of memory."""
    ours = both[0]
    ours.work.mkdir(exist_ok=True)
    treebank = written(ours.work / "many.conllu", with_many_tags(TextFile(TREEBANK).lines))
    few = [
        written(ours.work / name, lines[:: len(lines) // FEW_PAIRS][:FEW_PAIRS])
        for name, lines in zip(("eng.txt", "deu.txt"), verse_pairs("deu"), strict=True)
    ]
    print_header(f"{MANY_TAGS} tags / 17 tags", "Job", *COLUMNS)
    sizes = (f"{FEW_PAIRS:,} pairs", few, 2), ("a Bible", map(bible, ("eng", "deu")), 1)
    for name, (source, target), runs in sizes:
        command = "induce", "--treebank", treebank, "--source", source, "--target", target
        many, usual = (
            min(ours.run(*command, "--column", column) for _ in range(runs))
            for column in ("xpos", "upos")
        )
        _print(f"`induce`, {name}", many, usual)


def with_many_tags(lines: list[str]) -> list[str]:
    """XPOS becomes UPOS with the features. The commonest are parted by the word's length."""
    rows = [line.split("\t") for line in lines]
    words = [row for row in rows if len(row) == 10 and row[0].isdigit()]
    for row in words:
        row[4] = f"{row[3]}|{row[5]}"
    uses = Counter((row[4], len(row[1]) % 2) for row in words)
    tags = {tag for tag, _ in uses}
    mixed = sorted(tags, key=lambda tag: (-min(uses[tag, 0], uses[tag, 1]), tag))
    parted = set(mixed[: MANY_TAGS - len(tags)])
    for row in words:
        row[4] += "|Odd" * (row[4] in parted and len(row[1]) % 2)
    return list(map("\t".join, rows))


JOBS = {job.__name__.replace("_", "-"): job for job in (induce, align, tag, many_tags)}


def main() -> None:
    given = arguments(__doc__, JOBS, folder="release")
    if not (given.release / "src" / "tagbridge").is_dir():
        raise SystemExit(f"{given.release} is no checkout of tagbridge")
    roots = {"ours": Path(__file__).parents[1], "release": given.release.absolute()}
    with tempfile.TemporaryDirectory() as folder:
        both = [Checkout(root, Path(folder, name), given.threads) for name, root in roots.items()]
        print_header("This checkout / the release", "Job", *COLUMNS)
        for name, job in JOBS.items():
            if name in given.jobs or not given.jobs:
                job(both)


if __name__ == "__main__":
    main()
