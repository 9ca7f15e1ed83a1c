from dataclasses import asdict
from typing import TYPE_CHECKING

from tagbridge.cli.cluster import NO_CLUSTER, Cluster
from tagbridge.cli.options import GENERAL, General, Report
from tagbridge.cli.printing import Cell, show, show_json, table

if TYPE_CHECKING:
    from tagbridge.evaluation.comparison import Row


def compare(
    experiment: str,
    /,
    *,
    data: str | None = None,
    cache: str | None = None,
    seeds: int | None = None,
    report: Report = None,
    json: bool = False,
    cluster: Cluster = NO_CLUSTER,
    general: General = GENERAL,
) -> None:
    """Train and score several systems on the same data.

    Example: `tagbridge compare experiment.toml`

    Parameters
    ----------
    experiment
        A TOML file that lists the systems.
    data
        The folder in which its files are found, in place of the one that it names.
    cache
        The folder that keeps finished rows; by default NAME.rows, beside NAME.toml.
    seeds
        Train each system with this many seeds, and give the mean and its spread.
    json
        Print JSON, for programs.
    """
    from tagbridge.api.compare import compare as run

    options = asdict(cluster) | asdict(general)
    comparison = run(experiment, data=data, cache=cache, seeds=seeds, report=report, **options)
    if json:
        show_json(comparison.to_json())
        return
    rows = [_cells(row) for row in comparison.rows]
    header = [name for name in rows[0] if any(row[name] not in (None, "") for row in rows)]
    if len({row["Test"] for row in rows}) == 1:
        header.remove("Test")
    show(table(header, [[row[name] for name in header] for row in rows]))


def _cells(row: "Row") -> dict[str, Cell]:
    scores, p_value = row.scores, row.p_value
    return {
        "System": row.name,
        "Test": row.test,
        "Accuracy": row.accuracy,
        "Spread": row.spread,
        "Published": row.published,
        "Unknown words": scores.unknown_words,
        "On unknown": scores.unknown_accuracy,
        "Seconds": row.measured.seconds,
        "Gain": row.gain,
        "p": None if p_value is None else f"{p_value:.4f}",
        "Against": row.against.name if row.against else "",
    }
