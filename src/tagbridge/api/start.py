"""Make a workspace, or open one."""

from dataclasses import dataclass, fields

from tagbridge.memory import PathLike
from tagbridge.pipeline.arguments import takes
from tagbridge.pipeline.choosing import with_sources
from tagbridge.pipeline.inputs import Inputs
from tagbridge.runtime.threads import use_threads
from tagbridge.workspace.manifest import check_learnable
from tagbridge.workspace.workspace import Workspace


@dataclass(frozen=True)
class _Folder:
    """
    Parameters
    ----------
    folder
        The folder to make.
    """

    folder: PathLike


@dataclass(frozen=True)
class StartInputs(Inputs, _Folder):
    """A dataclass takes the fields of its last base first, so the folder leads."""


@takes(StartInputs)
def start(inputs: StartInputs) -> Workspace:
    """Make a folder that keeps the inputs of `induce`, a speaker's answers and the model."""
    check_learnable(inputs)
    with use_threads(inputs.threads):
        inputs = with_sources(inputs)  # now, so that the folder has its own copies
    options = {each.name: getattr(inputs, each.name) for each in fields(Inputs)}
    return Workspace.start(inputs.folder, options)


def open_workspace(
    folder: PathLike, *, who: str | None = None, threads: int | None = None
) -> Workspace:
    """Answers are stored under the name `who`; by default, that of this computer's user."""
    return Workspace.open(folder, who, threads)
