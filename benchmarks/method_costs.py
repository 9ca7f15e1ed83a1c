"""CPU seconds and peak memory of a whole `tagbridge induce` on one thread, for each method."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.data import as_options, suite
from benchmarks.processes import TAGBRIDGE, measure
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK

CLASSIC = ("yarowsky-ngai", "das-petrov", "agic", "mishra")


def cost(inputs: dict[str, list[Path]], method: str) -> tuple[float, float]:
    start = _child_seconds()
    with tempfile.TemporaryDirectory() as folder:
        options = ("--method", method, "--threads", 1, "-o", Path(folder) / "model.tagger")
        megabytes = measure(*TAGBRIDGE, "induce", *as_options(inputs), *options).megabytes
    return _child_seconds() - start, megabytes


def _child_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", help="its first task is run")
    parser.add_argument("--methods", nargs="+", default=CLASSIC)
    arguments = parser.parse_args()
    task = suite(arguments.suite)[0]
    print(f"{task.source}-{task.target:11}{'CPU seconds':>12}{'peak MB':>9}")
    for method in arguments.methods:
        # The toy sample comes first, so that the task does not pay for compiling.
        cost({"treebank": [TREEBANK], "source": [SOURCE], "target": [TARGET]}, method)
        seconds, megabytes = cost(task.inputs(), method)
        print(f"{method:15}{seconds:12.1f}{megabytes:9.0f}", flush=True)


if __name__ == "__main__":
    main()
