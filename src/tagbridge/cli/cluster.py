"""The options of the commands that can use more than one process."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Group, Parameter, validators


@Parameter(name="*", group=Group("Cluster options", sort_key=8))
@dataclass(frozen=True, kw_only=True)
class Cluster:
    """
    Parameters
    ----------
    scheduler
        Send the work to this Dask scheduler, whose workers see the same files.
    workers
        Start a Dask cluster of this many processes on this machine.
    """

    scheduler: Annotated[str | None, Parameter(metavar="ADDRESS")] = None
    workers: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None


NO_CLUSTER = Cluster()
