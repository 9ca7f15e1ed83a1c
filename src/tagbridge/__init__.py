"""Build a part-of-speech tagger for a language with no tagged text, from translations."""

from importlib import import_module
from typing import TYPE_CHECKING

from tagbridge.errors import InputError as InputError
from tagbridge.errors import InputWarning as InputWarning
from tagbridge.errors import UsageError as UsageError
from tagbridge.memory import Lines as Lines
from tagbridge.memory import Tagged as Tagged
from tagbridge.version import __version__ as __version__

if TYPE_CHECKING:
    from tagbridge.api.affixes import affixes as affixes
    from tagbridge.api.align import align as align
    from tagbridge.api.analyze import analyze as analyze
    from tagbridge.api.batch import batch as batch
    from tagbridge.api.compare import compare as compare
    from tagbridge.api.data import data as data
    from tagbridge.api.demo import demo as demo
    from tagbridge.api.evaluate import evaluate as evaluate
    from tagbridge.api.explain import explain as explain
    from tagbridge.api.export import export as export
    from tagbridge.api.induce import induce as induce
    from tagbridge.api.info import info as info
    from tagbridge.api.load import load as load
    from tagbridge.api.prepare import prepare as prepare
    from tagbridge.api.project import project as project
    from tagbridge.api.questions import answer as answer
    from tagbridge.api.questions import review as review
    from tagbridge.api.start import open_workspace as open_workspace
    from tagbridge.api.start import start as start
    from tagbridge.api.tag import tag as tag
    from tagbridge.api.train import train as train
    from tagbridge.model import Model as Model
    from tagbridge.pipeline.prepared import Prepared as Prepared
    from tagbridge.settings import Settings as Settings
    from tagbridge.workspace.workspace import Workspace as Workspace

_VERBS = (
    "affixes",
    "align",
    "analyze",
    "batch",
    "compare",
    "data",
    "demo",
    "evaluate",
    "explain",
    "export",
    "induce",
    "info",
    "load",
    "prepare",
    "project",
    "start",
    "tag",
    "train",
)
_HOMES = {verb: f"api.{verb}" for verb in _VERBS} | {
    "Model": "model",
    "review": "api.questions",
    "answer": "api.questions",
    "open_workspace": "api.start",
    "Workspace": "workspace.workspace",
    "Prepared": "pipeline.prepared",
    "Settings": "settings",
}


def __dir__() -> list[str]:
    return [*_HOMES, "InputError", "InputWarning", "Lines", "Tagged", "UsageError", "__version__"]


if not TYPE_CHECKING:
    # Importing NumPy and numba takes longer than all of `--help` may.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'tagbridge' has no attribute {name!r}")
        return getattr(import_module(f"tagbridge.{_HOMES[name]}"), name)
