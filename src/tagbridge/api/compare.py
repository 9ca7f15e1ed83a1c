"""Train and score several systems on the same data."""

import json
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from tagbridge.api.evaluate import evaluate
from tagbridge.api.induce import induce
from tagbridge.api.train import train
from tagbridge.errors import InputError, UsageError, warn
from tagbridge.evaluation.comparison import Comparison, Measured, Row
from tagbridge.experiments.experiment import System, read_experiment
from tagbridge.experiments.jobs import Job, Verb, file_key, result_key
from tagbridge.formats.output import check_output, write_text
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike, TextFile
from tagbridge.pipeline.arguments import listed
from tagbridge.runtime.cluster import Outcome, open_workers


def saved(model: PathLike, **_: object) -> PathLike:
    """A saved tagger, or another tool's predictions, needs no training."""
    return model


VERBS: dict[str, Verb] = {"train": train, "induce": induce, "model": saved}


def compare(
    experiment: PathLike,
    *,
    data: PathLike | None = None,
    cache: PathLike | None = None,
    seeds: int | None = None,
    report: PathLike | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    pretokenized: bool = False,
    encoding: str = DEFAULT_ENCODING,
    threads: int | None = None,
    seed: int = 0,
) -> Comparison:
    """Run the systems that a TOML file lists, with its files found from the folder `data`.

    Each finished row is kept in the folder `cache`, by default `NAME.rows` beside `NAME.toml`, and
    is used again while its files and settings stay the same. `report` is a page to write. The rows
    go to the Dask `scheduler` at an address, or to as many local processes as `workers`. With
    `seeds`, each system is trained that many times, on the seeds from `seed` up.
    """
    file = TextFile(experiment)
    general = {"pretokenized": pretokenized, "encoding": encoding, "threads": threads, "seed": seed}
    if seeds is not None and seeds < 1:
        raise UsageError(f"--seeds must be at least 1, not {seeds}")
    systems = read_experiment(file, data, general, VERBS, seeds)
    jobs = [job for system in systems for job in system.jobs]
    given = [value for job in jobs for value in (job["test"], *job["options"].values())]
    check_output(
        report, [experiment, *(path for value in given for path in listed(value))], kind="report"
    )
    folder = Path(cache or Path(experiment).with_suffix(".rows"))
    places = {each.name: [folder / f"{job_key(job)}.json" for job in each.jobs] for each in systems}
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"cannot hold finished rows: {error.strerror}; choose a folder with --cache"
        raise InputError(cause, str(folder)) from None
    # Systems that differ only in name are one job.
    todo = {
        place: (system.name, job, place)
        for system in systems
        for job, place in zip(system.jobs, places[system.name], strict=True)
        if not _is_kept(system.name, place)
    }
    if todo:
        with open_workers(scheduler, workers, threads) as pool:
            for (name, _, place), outcome in pool.run("Comparing systems", _run, [*todo.values()]):
                _keep(name, outcome, place, file)
    rows = {
        each.name: Row(each.name, each.test, list(map(_read, places[each.name])), each.published)
        for each in systems
    }
    comparison = Comparison([_paired(system, rows, file) for system in systems])
    if report:
        from tagbridge.report.scoring import write_comparison

        write_comparison(report, comparison, Path(file.name).name)
    return comparison


def job_key(job: Job) -> str:
    return result_key(VERBS[job["verb"]], job["options"], file_key(job["test"]))


def run_job(job: Job) -> dict[str, Any]:
    """Train and score one system. `Measured.from_plain` reads the result."""
    options = job["options"]
    start, cpu_start = time.perf_counter(), time.process_time()
    model: Any = VERBS[job["verb"]](**options)
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    general = {name: options[name] for name in ("encoding", "threads", "seed") if name in options}
    return Measured(evaluate(model, job["test"], **general), seconds, cpu_seconds).to_plain()


def _is_kept(name: str, place: Path) -> bool:
    try:
        measured = _read(place)
    except (OSError, ValueError, KeyError, TypeError):  # absent or damaged, so measured again
        return False
    if repeats := measured.scores.overlapping_sentences:
        warn(f"{name}: {repeats:,} of its test sentences were in the training text")
    return True


def _read(place: Path) -> Measured:
    return Measured.from_plain(json.loads(place.read_bytes()))


def _run(item: tuple[str, Job, Path]) -> dict[str, Any]:
    return run_job(item[1])


def _keep(name: str, outcome: Outcome[dict[str, Any]], place: Path, file: TextFile) -> None:
    try:
        plain = outcome.result()
    except UsageError as error:
        raise file.error(f"system {name!r}: {error}") from None
    write_text(place, [json.dumps(plain)])


def _paired(system: System, rows: dict[str, Row], file: TextFile) -> Row:
    row = rows[system.name]
    if system.baseline is None or system.baseline == system.name:
        return row
    baseline = rows[system.baseline]
    if row.scores.by_sentence[:, 1].tolist() != baseline.scores.by_sentence[:, 1].tolist():
        raise file.error(f"{row.name!r} and its baseline {baseline.name!r} score different words")
    return replace(row, against=baseline)
