"""Accuracy, time and peak memory of `tagbridge induce` on each task of some suites.

Options that are not listed here go to `induce`, as in `europe --method mishra`.
"""

import argparse
import tempfile
import warnings
from pathlib import Path
from statistics import mean

import tagbridge
from benchmarks.data import Task, as_options, suite
from benchmarks.processes import TAGBRIDGE, measure


def run(task: Task, gold: Path, options: list[str]) -> tuple[float, float, float]:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.tagger"
        if not any(option.startswith("--method") for option in options):
            options = [*options, "--combiner", task.combiner]
        cost = measure(*TAGBRIDGE, "induce", *as_options(task.inputs()), *options, "-o", model)
        return tagbridge.evaluate(model, gold).accuracy, *cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("suites", nargs="+")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--only", nargs="+", metavar="LANGUAGE", help="just these targets")
    arguments, options = parser.parse_known_args()
    warnings.simplefilter("ignore", tagbridge.InputWarning)
    measure(*TAGBRIDGE, "demo")  # so that no task pays for compiling
    print(f"{'suite':10}{'task':9}{'accuracy':>9}{'seconds':>9}{'peak MB':>9}")
    for name in arguments.suites:
        rows = []
        for task in suite(name):
            gold = getattr(task, arguments.split)
            if gold and task.target in (arguments.only or [task.target]):
                rows.append(run(task, gold, options))
                _print_row(name, f"{task.source}-{task.target}", *rows[-1])
        if len(rows) > 1:
            _print_row(name, "mean", *map(mean, zip(*rows, strict=True)))


def _print_row(name: str, task: str, accuracy: float, seconds: float, megabytes: float) -> None:
    print(f"{name:10}{task:9}{accuracy:9.2f}{seconds:9.1f}{megabytes:9.0f}", flush=True)


if __name__ == "__main__":
    main()
