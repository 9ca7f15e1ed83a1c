"""Train and score several systems on the same data."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from tagbridge.api.arguments import listed
from tagbridge.api.experiment import System, read_experiment
from tagbridge.api.jobs import job_key, run_job
from tagbridge.errors import InputError, UsageError, warn
from tagbridge.evaluation.comparison import Comparison, Measured, Row
from tagbridge.formats.output import check_output, write_text
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike, TextFile
from tagbridge.runtime.cluster import Outcome, open_workers


def compare(
    experiment: PathLike,
    *,
    data: PathLike | None = None,
    cache: PathLike | None = None,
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
    go to the Dask `scheduler` at an address, or to as many local processes as `workers`.
    """
    file = TextFile(experiment)
    general = {"pretokenized": pretokenized, "encoding": encoding, "threads": threads, "seed": seed}
    systems = read_experiment(file, data, general)
    given = [
        value for each in systems for value in (each.job["test"], *each.job["options"].values())
    ]
    check_output(report, [experiment, *(path for value in given for path in listed(value))])
    folder = Path(cache or Path(experiment).with_suffix(".rows"))
    places = {system.name: folder / f"{job_key(system.job)}.json" for system in systems}
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"cannot hold finished rows: {error.strerror}; choose a folder with --cache"
        raise InputError(cause, str(folder)) from None
    measured = {system.name: _kept(system, places[system.name]) for system in systems}
    # Systems that differ only in name are one job.
    todo = {places[system.name]: system for system in systems if not measured[system.name]}
    if todo:
        with open_workers(scheduler, workers, threads) as pool:
            for system, outcome in pool.run("Comparing systems", _run, list(todo.values())):
                _keep(system, outcome, places[system.name], file)
    rows = {
        each.name: Row(
            each.name, each.test, measured[each.name] or _read(places[each.name]), each.published
        )
        for each in systems
    }
    comparison = Comparison([_paired(system, rows, file) for system in systems])
    if report:
        from tagbridge.report.scoring import write_comparison

        write_comparison(report, comparison, Path(file.name).name)
    return comparison


def _kept(system: System, place: Path) -> Measured | None:
    try:
        measured = _read(place)
    except (OSError, ValueError, KeyError, TypeError):  # absent or damaged, so measured again
        return None
    if repeats := measured.scores.overlapping_sentences:
        warn(f"{system.name}: {repeats:,} of its test sentences were in the training text")
    return measured


def _read(place: Path) -> Measured:
    return Measured.from_plain(json.loads(place.read_bytes()))


def _run(system: System) -> dict[str, Any]:
    return run_job(system.job)


def _keep(system: System, outcome: Outcome[dict[str, Any]], place: Path, file: TextFile) -> None:
    try:
        plain = outcome.result()
    except UsageError as error:
        raise file.error(f"system {system.name!r}: {error}") from None
    write_text(place, [json.dumps(plain)])


def _paired(system: System, rows: dict[str, Row], file: TextFile) -> Row:
    row = rows[system.name]
    if system.baseline is None or system.baseline == system.name:
        return row
    baseline = rows[system.baseline]
    if row.scores.by_sentence[:, 1].tolist() != baseline.scores.by_sentence[:, 1].tolist():
        raise file.error(f"{row.name!r} and its baseline {baseline.name!r} score different words")
    return replace(row, against=baseline)
