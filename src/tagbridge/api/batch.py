"""Build a tagger for each translation in a folder."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tagbridge.api.induce import induce
from tagbridge.errors import UsageError
from tagbridge.experiments.jobs import absolute, result_key
from tagbridge.experiments.ledger import Language, Ledger, find_targets
from tagbridge.formats.output import make_folder
from tagbridge.formats.textfile import PathLike
from tagbridge.methods.contract import METHODS
from tagbridge.model import Model
from tagbridge.pipeline.arguments import in_step, listed
from tagbridge.pipeline.inputs import Files, Inputs
from tagbridge.pipeline.preparation import prepare
from tagbridge.pipeline.sources import SourceLanguages
from tagbridge.pipeline.supervision import SupervisionFiles
from tagbridge.runtime.cluster import open_workers

_OF_ONE_TARGET = ("target", "parallel", "text", "links", "dictionary", "gold")


def batch(
    treebank: Files,
    source: Files,
    targets: PathLike,
    output: PathLike,
    *,
    scheduler: str | None = None,
    workers: int | None = None,
    **options: Any,
) -> list[Language]:
    """Induce `output/NAME.tagger` for each file, archive or subfolder of `targets`.

    Each source is tagged once. A target that fails does not stop the others, and a model is kept
    while its files and settings stay the same. One that no batch wrote is never replaced. The work
    goes to the Dask `scheduler` at an address, or to as many local processes as `workers`, or else
    is done here. Other `options` are those of `induce`.
    """
    threads = options.pop("threads", None)
    inputs = Inputs(absolute(treebank), absolute(source), **options)
    METHODS[inputs.method]
    if any(getattr(inputs, name) for name in _OF_ONE_TARGET):
        raise UsageError(f"a batch takes none of {', '.join(_OF_ONE_TARGET)}")
    sources = [*listed(inputs.treebank), *listed(inputs.source)]
    found = find_targets(Path(targets), sources, Path(output))
    names = [Path(each).name for each in sources if isinstance(each, str)]
    ledger = Ledger(Path(output), result_key(induce, vars(inputs), names))
    done = {name: ledger.kept(name, target) for name, target in found.items()}
    todo = [(name, target.absolute()) for name, target in found.items() if not done[name]]
    if todo:
        with open_workers(scheduler, workers, threads) as pool:
            shared = pool.share(_with_tagged_sources, inputs)
            make_folder(output)
            for (name, _), outcome in pool.run("Building taggers", _build, todo, shared):
                done[name] = ledger.enter(name, found[name], outcome)
    return [language for language in done.values() if language]


def _with_tagged_sources(inputs: Inputs) -> SourceLanguages:
    treebanks, sources = listed(inputs.treebank), listed(inputs.source)
    in_step({"treebank": treebanks or [None], "source": sources})
    languages = SourceLanguages(inputs)
    languages.tag_whole(treebanks, sources)
    return languages


def _build(target: tuple[str, Path], languages: SourceLanguages) -> Model:
    inputs: Any = replace(languages.options, target=target[1])
    return prepare(inputs, languages).fitted(inputs, SupervisionFiles([], {})).model
