"""Every command and its API call, on a tiny input, a usual one and ten times that.

A JOB is a command. Inputs are even samples of the English and German Bibles and of the English
treebank; the slowest jobs get a smaller share of each. What needs a pretrained encoder is left out.
"""

import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import tagbridge
from benchmarks.data import DATA
from benchmarks.processes import TAGBRIDGE, usage
from benchmarks.workloads import arguments, print_header, print_row, verse_pairs, written
from tagbridge.aligners.contract import ALIGNERS
from tagbridge.formats.output import write_text
from tagbridge.formats.textfile import TextFile
from tagbridge.methods.contract import METHODS
from tagbridge.taggers.contract import TAGGERS

TINY, USUAL = 20, 3000
# The usual number of pairs for the slower aligners, taggers and methods.
SMALLER = dict.fromkeys(("ibm3", "yarowsky-ngai", "das-petrov", "agic", "mishra"), 1000)
SMALLER |= dict.fromkeys(("blstm", "ensemble", "huck"), 50)
TAGGED = 1000
TREEBANK_SHARE = 0.4


@dataclass(frozen=True)
class Files:
    """The inputs for a number of pairs. Whatever a job needs beyond them is made unmeasured."""

    folder: Path
    treebank: Path
    source: Path
    target: Path

    @classmethod
    def of(cls, folder: Path, pairs: int, texts: list[list[str]]) -> "Files":
        (folder / "targets").mkdir(parents=True)
        paths = folder / "eng.conllu", folder / "eng.txt", folder / "targets" / "deu.txt"
        sizes = round(TREEBANK_SHARE * pairs), pairs, pairs
        for path, lines, size in zip(paths, texts, sizes, strict=True):
            written(path, (lines[k * len(lines) // size] for k in range(size)))
        return cls(folder, *paths)

    @property
    def parallel(self) -> dict[str, object]:
        return {"treebank": self.treebank, "source": self.source, "target": self.target}

    def model(self) -> Path:
        if not (path := self.folder / "induced.tagger").exists():
            tagbridge.induce(**self.parallel).save(path)
        return path

    def supervised(self, tagger: str) -> Path:
        """One small model serves every size of text."""
        if not (path := self.folder.parent / f"{tagger}.tagger").exists():
            tagbridge.train(self.folder.parent / f"{TINY}/eng.conllu", tagger=tagger).save(path)
        return path

    def experiment(self) -> Path:
        system = '[[system]]\nname = "{0}"\ntrain.tagger = "{0}"\ntrain.treebank = "eng.conllu"'
        systems = map(system.format, ("frequency", "crf"))
        return written(self.folder / "both.toml", ['test = "eng.conllu"', *systems])

    def fresh(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))


@dataclass(frozen=True)
class Call:
    """`finish` writes what the verb returns, as the command does with `-o`."""

    positional: tuple[object, ...] = ()
    options: dict[str, object] = field(default_factory=dict)
    finish: Callable[[object, Path], object] | None = None


def _kinds(names: Iterable[str]) -> list[str]:
    return [name for name in names if not name.startswith("encoder")]


def _save(result, path: Path) -> None:
    result.save(path)


def _write_links(alignment, path: Path) -> None:
    write_text(path, [alignment.formatted()])


def _batch(files: Files, _: str) -> Call:
    sources = {"treebank": files.treebank, "source": files.source}
    return Call((), sources | {"targets": files.target.parent, "output": files.fresh()})


def _tag(files: Files, tagger: str) -> Call:
    return Call((files.supervised(tagger), files.source), {"output": files.folder / "tagged"})


# For each command: its variants, and the call for some files and a variant.
JOBS: dict[str, tuple[list[str], Callable[[Files, str], Call]]] = {
    "align": (
        _kinds(ALIGNERS),
        lambda f, kind: Call(
            (), {"source": f.source, "target": f.target, "aligner": kind}, _write_links
        ),
    ),
    "tag": (_kinds(TAGGERS), _tag),
    "train": (_kinds(TAGGERS), lambda f, kind: Call((f.treebank,), {"tagger": kind}, _save)),
    "induce": (_kinds(METHODS), lambda f, kind: Call((), f.parallel | {"method": kind}, _save)),
    "project": ([""], lambda f, _: Call((), f.parallel, _save)),
    "affixes": ([""], lambda f, _: Call((), f.parallel, _save)),
    "batch": ([""], _batch),
    "evaluate": ([""], lambda f, _: Call((f.supervised("crf"), f.treebank))),
    "analyze": ([""], lambda f, _: Call((f.treebank,))),
    "compare": ([""], lambda f, _: Call((f.experiment(),), {"cache": f.fresh()})),
    "review": ([""], lambda f, _: Call((f.model(),), {}, _save)),
    "explain": ([""], lambda f, _: Call((f.model(), "und"))),
    "info": ([""], lambda f, _: Call((f.model(),))),
}
_ONE_THREAD = {"analyze", "review", "explain", "info"}


def _api_seconds(verb: str, call: Call, output: Path) -> float:
    start = time.perf_counter()
    result = getattr(tagbridge, verb)(*call.positional, **call.options)
    if call.finish:
        call.finish(result, output)
    return time.perf_counter() - start


def _command(verb: str, call: Call, output: Path) -> list[object]:
    options = call.options | ({"output": output} if call.finish else {})
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    return [*TAGBRIDGE, verb, *call.positional, *flags]


def _row(verb: str, variant: str, inputs: list[Files], threads: int) -> list[str]:
    def call(files: Files) -> Call:
        made = JOBS[verb][1](files, variant)
        made.options.update({} if verb in _ONE_THREAD else {"threads": threads})
        return made

    def output() -> Path:
        return inputs[0].fresh() / "output.tsv"

    _api_seconds(verb, call(inputs[0]), output())  # compiles, and loads the kernels
    calls = [_api_seconds(verb, call(files), output()) for files in inputs]
    commands = [usage(*_command(verb, call(files), output())) for files in inputs]
    cells = []
    for seconds in ([each.seconds for each in commands], calls):
        cells += [" / ".join(f"{each:.2f}" for each in seconds), f"{seconds[2] / seconds[1]:.1f}×"]
    return [*cells, " / ".join(f"{each.megabytes:,.0f}" for each in commands)]


def main() -> None:
    given = arguments(__doc__, JOBS)
    treebank = "\n".join(TextFile(DATA / "treebanks/eng.train.conllu.gz").lines).strip()
    texts = [[block + "\n" for block in treebank.split("\n\n")], *verse_pairs("deu")]
    with tempfile.TemporaryDirectory() as folder:
        sizes = {TINY, *(times * size for size in (USUAL, *SMALLER.values()) for times in (1, 10))}
        files = {size: Files.of(Path(folder, str(size)), size, texts) for size in sizes}
        columns = ("Command, seconds", "Growth", "API call, seconds", "Growth", "Peak MB")
        print_header("Tiny / usual / ten times the usual input", "Job", "Usual pairs", *columns)
        for verb in given.jobs or JOBS:
            for variant in JOBS[verb][0]:
                usual = SMALLER.get(variant, USUAL)
                usual = max(usual, TAGGED) if verb == "tag" else usual
                inputs = [files[size] for size in (TINY, usual, 10 * usual)]
                cells = _row(verb, variant, inputs, given.threads)
                print_row([f"`{verb}` {variant}".strip(), f"{usual:,}", *cells])


if __name__ == "__main__":
    main()
