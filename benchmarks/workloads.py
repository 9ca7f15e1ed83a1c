"""The inputs of the speed benchmarks, and the way that their tables are printed."""

import argparse
import os
import warnings
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from benchmarks.data import DATA
from tagbridge import InputWarning
from tagbridge.formats.output import write_text
from tagbridge.pipeline.reading import Reader, read_corpora
from tagbridge.runtime.threads import thread_count

CACHE = Path.home() / ".cache" / "tagbridge-benchmarks"


def arguments(description: str, jobs: Collection[str], folder: str = "") -> argparse.Namespace:
    """`folder` names an argument that comes before the jobs."""
    parser = argparse.ArgumentParser(description=description)
    if folder:
        parser.add_argument(folder, type=Path)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"from: {', '.join(jobs)}")
    parser.add_argument("--threads", type=int, default=thread_count())
    parser.add_argument("--cache", type=Path, default=CACHE, help="keeps inputs and peers' models")
    given = parser.parse_args()
    if unknown := set(given.jobs) - set(jobs):
        parser.error(f"there is no job {min(unknown)}")
    given.cache.mkdir(parents=True, exist_ok=True)
    # The peers take their number of threads from here.
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = str(given.threads)
    warnings.simplefilter("ignore", InputWarning)
    return given


def bible(language: str) -> Path:
    return DATA / f"bible/{language}.tsv.gz"


def verse_pairs(language: str) -> tuple[list[str], list[str]]:
    """The English Bible and another, line for line."""
    (text,) = read_corpora(bible("eng"), bible(language), None, None, Reader("utf-8"))
    return tuple(
        [" ".join(document.lines[start:end]) for start, end in spans.tolist()]
        for document, spans in ((text.source, text.source_spans), (text.target, text.target_spans))
    )


def written(path: Path, lines: Iterable[str]) -> Path:
    write_text(path, ["\n".join([*lines, ""])])
    return path


def print_header(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(columns)
    print("|---|" + "--:|" * (len(columns) - 1))


def print_row(cells: Sequence[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
