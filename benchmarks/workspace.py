"""What a workspace costs, at a New Testament and at ten times that, in CPU seconds.

The larger text is the whole Swahili Bible several times over, with a number before each verse so
that no pair is left out as a repeat. The answers accept the tagger's own proposals.
"""

import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import tagbridge
from benchmarks.data import DATA
from benchmarks.workloads import arguments, print_header, print_row, verse_pairs, written
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.runtime.threads import use_threads
from tagbridge.workbench.asking import Asking
from tagbridge.workbench.desk import Desk
from tagbridge.workbench.reading import Reading
from tagbridge.workbench.searching import Searching

TESTAMENT = 7_957
SIZES = {"testament": 1, "tenfold": 10}
ANSWERS = 500


def inputs_of(folder: Path, times: int) -> list[Path]:
    treebank = DATA / "treebanks/eng.train.conllu.gz"
    if times == 1:
        return [treebank, DATA / "bible/eng.tsv.gz", DATA / "bible/nt/swh.tsv.gz"]
    paths = [treebank]
    for name, lines in zip(("eng.txt", "swh.txt"), verse_pairs("swh"), strict=True):
        chosen = enumerate(islice(cycle(lines), times * TESTAMENT))
        paths.append(written(folder / name, (f"({k // len(lines)}) {v}" for k, v in chosen)))
    return paths


def costs(
    folder: Path, inputs: list[Path], threads: int, answers: int = ANSWERS
) -> dict[str, float]:
    found = {}

    def timed(name: str, job: Callable[[], object]):
        start = time.process_time()
        result = job()
        found[name] = time.process_time() - start
        return result

    timed("induce", lambda: tagbridge.induce(*inputs, threads=threads))
    timed("start", lambda: tagbridge.start(folder, *inputs, threads=threads))
    work = tagbridge.open_workspace(folder, threads=threads)
    desk = timed("open the workbench", lambda: Desk(work))
    *earlier, last = work.questions(answers)
    for question in earlier:
        work.answer(question, question.predicted or question.proposal[:1])
    work.fit()
    work.answer(last, "NOUN")
    timed(f"refit, at {answers} answers", work.fit)
    timed("tag the corpus anew", work.tagging)
    timed("choose 40 questions", lambda: work.questions(40))
    timed("save the model", work.model)
    desk = Desk(work)
    asking, searching = Asking(desk), Searching(desk)
    code = asking.question()["code"]
    timed(
        "answer, and get the next question",
        lambda: (asking.answer(code, ["NOUN"], ""), desk.state(), asking.question()),
    )
    timed("a page of text", lambda: Reading(desk).page(0))
    timed(
        "search for `NOUN -a`",
        lambda: searching.hits(searching.search("NOUN -a", False, True, "after")["code"], 0),
    )
    return found


def main() -> None:
    given = arguments(__doc__, SIZES)
    names = given.jobs or list(SIZES)
    with tempfile.TemporaryDirectory() as scratch, use_threads(given.threads):
        folder = Path(scratch)
        costs(folder / "warm-up", [TREEBANK, SOURCE, TARGET], given.threads, 20)
        columns = [costs(folder / n, inputs_of(folder, SIZES[n]), given.threads) for n in names]
    print_header("CPU seconds", "Job", *names)
    for job in columns[0]:
        print_row([job, *(f"{column[job]:.3f}" for column in columns)])


if __name__ == "__main__":
    main()
