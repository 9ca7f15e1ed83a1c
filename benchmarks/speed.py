"""tagbridge beside its peers: whole processes, on the same data and cores.

With no JOB, all run but `many-bibles`. Ours is the median of several runs; a peer runs once.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np

import tagbridge
from benchmarks.alignment import LANGUAGES, write_task
from benchmarks.data import DATA, suite
from benchmarks.processes import TAGBRIDGE, Usage, usage
from benchmarks.workloads import arguments, bible, print_header, print_row, verse_pairs, written
from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.aligners.symmetrize import grow_diag_final_and
from tagbridge.evaluation.link_scores import score_links
from tagbridge.formats.pharaoh import read_links
from tagbridge.formats.textfile import TextFile, bare_name
from tagbridge.formats.treebank import read_treebank
from tagbridge.runtime.threads import use_threads
from tagbridge.text.corpus import Corpus
from tagbridge.text.tokenize.tokenizer import Tokenizer

PEERS = (sys.executable, "-m", "benchmarks.peers")
ALIGNERS = {"eflomal": "eflomal", "fast_align": "fast_align (sil-thot)"}
TAGGERS = {"udpipe": "UDPipe 1", "crfsuite": "python-crfsuite", "spacy": "spaCy"}
# The only German treebank here that is not the test file.
TRAIN, TEST = (DATA / f"treebanks/deu.{split}.conllu.gz" for split in ("dev", "test"))
COSTS = ("Seconds", "CPU seconds", "Peak MB")


@dataclass(frozen=True)
class Bench:
    """`work` lasts for one run, and `cache` for many."""

    work: Path
    cache: Path
    threads: int

    def ours(self, *command: object, runs: int = 3) -> Usage:
        return usage(*TAGBRIDGE, *command, "--threads", self.threads, runs=runs)

    def peer_model(self, peer: str) -> Path:
        model = self.cache / f"deu.{peer}"
        if not model.exists():
            draft = self.cache / f"draft.{peer}"
            usage(*PEERS, f"train_{peer}", TRAIN, draft)
            draft.rename(model)
        return model

    def our_model(self) -> Path:
        tagbridge.train(TRAIN).save(self.work / "deu.tagger")
        return self.work / "deu.tagger"

    def tokenised(self, name: str, lines: list[str]) -> Path:
        words = Tokenizer().tokenize(lines).corpus.sentences()
        return written(self.work / name, map(" ".join, words))


def _costs(used: Usage) -> list[str]:
    return [f"{used.seconds:.2f}", f"{used.cpu_seconds:.2f}", f"{used.megabytes:,.0f}"]


def _ratio(slower: Usage, faster: Usage) -> str:
    return f"{slower.seconds / faster.seconds:.1f}×"


def start_up(bench: Bench) -> None:
    model, sentence = bench.our_model(), written(bench.work / "one.txt", ["Das ist ein Satz."])
    print_header("Start-up", "Command", *COSTS)
    print_row(["`tagbridge --help`", *_costs(usage(*TAGBRIDGE, "--help", runs=7))])
    print_row(
        ["`tagbridge tag`, one sentence", *_costs(bench.ours("tag", model, sentence, runs=7))]
    )


def align(bench: Bench) -> None:
    source, target = map(bench.tokenised, ("eng.tok", "deu.tok"), verse_pairs("deu"))
    forward, reverse = bench.work / "forward", bench.work / "reverse"
    same_files = "--source", source, "--target", target, "--pretokenized"
    raw_files = "--source", bible("eng"), "--target", bible("deu")
    rows = {
        "tagbridge": bench.ours("align", *same_files, "-o", forward),
        "tagbridge, from the raw Bibles": bench.ours("align", *raw_files, "-o", forward),
    }
    for peer, name in ALIGNERS.items():
        rows[name] = usage(*PEERS, peer, source, target, forward, reverse)
    print_header("Aligning the English and German Bibles", "Tool", *COSTS, "Speed against eflomal")
    for name, used in rows.items():
        print_row([name, *_costs(used), _ratio(rows["eflomal"], used)])


def error_rate(bench: Bench) -> None:
    rates: dict[str, list[float]] = {name: [] for name in ("tagbridge", *ALIGNERS.values())}
    ways = bench.work / "forward", bench.work / "reverse"
    for language in LANGUAGES:
        source, target, gold = write_task(language, "test", bench.work)
        ours = tagbridge.align(source, target, pretokenized=True, threads=bench.threads)
        rates["tagbridge"].append(ours.score(gold).error_rate)
        for peer, name in ALIGNERS.items():
            usage(*PEERS, peer, source, target, *ways)
            rates[name].append(_joined_error_rate(ours.chosen.bitext, ways, gold))
    print_header("Alignment error rate on the XL-WA test files", "Tool", *LANGUAGES, "Mean")
    for name, row in rates.items():
        print_row([name, *(f"{rate:.1f}" for rate in [*row, mean(row)])])


def _joined_error_rate(bitext: Bitext, ways: tuple[Path, Path], gold: Path) -> float:
    """A peer's two directions, joined by grow-diag-final-and."""
    wanted = read_links(TextFile(gold))
    forward, reverse = (read_links(TextFile(path))[: len(wanted)] for path in ways)
    rows = [
        (pair, *link, link in one.sure, link in other.sure)
        for pair, (one, other) in enumerate(zip(forward, reverse, strict=True))
        for link in sorted(one.sure | other.sure)
    ]
    pair, i, j, *chances = np.array(rows).T
    ends = (bitext.source.offsets[pair] + i), (bitext.target.offsets[pair] + j)
    links = Links(bitext, *(e.astype(np.int32) for e in ends), *np.array(chances, np.float32))
    found = [[] for _ in wanted]
    for row in np.flatnonzero(grow_diag_final_and(links)).tolist():
        found[rows[row][0]].append(rows[row][1:3])
    return score_links(found, wanted).error_rate


def tag(bench: Bench) -> None:
    text, output = written(bench.work / "deu.txt", verse_pairs("deu")[1]), bench.work / "o.conllu"
    model = bench.our_model()
    ours = bench.ours("tag", model, text, "-o", output, runs=5)
    rows = {"tagbridge": (ours, tagbridge.evaluate(model, TEST).accuracy)}
    for peer, name in TAGGERS.items():
        used = usage(*PEERS, f"tag_{peer}", bench.peer_model(peer), text, output)
        rows[name] = used, _peer_accuracy(bench, peer, bench.peer_model(peer), TEST)
    title = "Tagging the German Bible, from raw text to CoNLL-U"
    print_header(title, "Tool", *COSTS, "Speed against UDPipe", "Accuracy")
    for name, (used, accuracy) in rows.items():
        print_row([name, *_costs(used), _ratio(rows["UDPipe 1"][0], used), f"{accuracy:.1f}"])


def _peer_accuracy(bench: Bench, peer: str, model: Path, test: Path) -> float:
    output = bench.work / "test.conllu"
    usage(*PEERS, f"tag_{peer}", model, test, output)
    found, gold = (read_treebank(TextFile(path)) for path in (output, test))
    return 100 * np.mean(np.array(found.tags)[found.labels] == np.array(gold.tags)[gold.labels])


def in_process(bench: Bench) -> None:
    text, model = (
        bench.tokenised("deu.tok", verse_pairs("deu")[1]),
        tagbridge.load(bench.our_model()),
    )
    lines = TextFile(text).lines
    sentences = [line.split() for line in lines]
    calls: dict[str, Callable[[], object]] = {
        "tagbridge, lines to an array of tags": lambda: model.tagger.predict(
            Corpus.from_lines(lines)
        ),
        "tagbridge, `Model.tag_sents`": lambda: model.tag_sents(sentences),
    }
    print_header("Tagging in process, on one core", "Tool", "Million words a second")
    for name, call in calls.items():
        with use_threads(1):
            seconds = sorted(_cpu_seconds(call) for _ in range(3))[1]
        print_row([name, f"{sum(map(len, sentences)) / seconds / 1e6:.2f}"])
    command = [*PEERS, "crfsuite_rate", bench.peer_model("crfsuite"), text]
    print_row(["python-crfsuite", f"{float(subprocess.check_output(command)) / 1e6:.2f}"])


def _cpu_seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def induce(bench: Bench) -> None:
    (task,) = suite("ukrainian")
    ((source, target),) = task.corpora
    given, theirs, model = (bench.work / name for name in ("rus.tagger", "rus.crf", "ukr.model"))
    tagbridge.train(task.treebank).save(given)
    training = usage(*PEERS, "train_crfsuite", task.treebank, theirs)
    rest = usage(*PEERS, "induce", theirs, source, target, model)
    whole = Usage(training[0] + rest[0], training[1] + rest[1], max(training[2], rest[2]))
    accuracy = _peer_accuracy(bench, "crfsuite", model, task.test)
    title = "The `ukrainian` job, from raw files to a saved model"
    print_header(title, "Tool", *COSTS, "Speed against the peers", "Accuracy")
    for case, treebank, peers, variants in (
        ("", task.treebank, whole, {"": (), " with `--text`": ("--text", task.text)}),
        (", source tagger given", given, rest, {"": ()}),
    ):
        for name, more in variants.items():
            files = "--treebank", treebank, "--source", source, "--target", target, *more
            used = bench.ours("induce", *files, "-o", model)
            ours = tagbridge.evaluate(model, task.test).accuracy
            print_row([f"tagbridge{name}{case}", *_costs(used), _ratio(peers, used), f"{ours:.1f}"])
        print_row([f"eflomal and python-crfsuite{case}", *_costs(peers), "1.0×", f"{accuracy:.1f}"])


def many_bibles(bench: Bench) -> None:
    """Every Bible against the English one, as a single corpus."""
    source, target = bench.cache / "bibles.eng", bench.cache / "bibles.all"
    if not target.exists():
        languages = sorted({*map(bare_name, bible("eng").parent.glob("*.tsv.gz"))} - {"eng"})
        pairs = list(map(verse_pairs, languages))
        for side, path in enumerate((source, target)):
            written(path, (line for pair in pairs for line in pair[side]))
    output = bench.work / "bibles.links"
    used = bench.ours("align", "--source", source, "--target", target, "-o", output, runs=1)
    print_header("Aligning all Bibles against English, as one corpus", "Pairs", *COSTS)
    print_row([f"{output.read_bytes().count(10):,}", *_costs(used)])


JOBS = {
    job.__name__.replace("_", "-"): job
    for job in (start_up, align, error_rate, tag, in_process, induce, many_bibles)
}


def main() -> None:
    given = arguments(__doc__, JOBS)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), given.cache, given.threads)
        for name in given.jobs or list(JOBS)[:-1]:
            JOBS[name](bench)


if __name__ == "__main__":
    main()
