"""A second round, in which languages that had no treebank vote too."""

from collections.abc import Callable
from dataclasses import replace

from tagbridge.api.arguments import ModelLike, as_model, identity, in_step, listed
from tagbridge.api.inputs import Inputs
from tagbridge.api.train import train
from tagbridge.errors import UsageError
from tagbridge.formats.documents import Document
from tagbridge.formats.modelfile import is_model_file
from tagbridge.formats.textfile import TextFile
from tagbridge.model import Model


def with_relays(inputs: Inputs, induce: Callable[[Inputs], Model]) -> Inputs:
    """The same inputs, with each relay language tagged and added as a source."""
    relays = list({identity(relay): relay for relay in listed(inputs.relay)}.values())
    if not relays:
        return inputs
    if inputs.parallel:
        raise UsageError("--relay goes with --source and --target, not with --parallel")
    treebanks, sources, targets = map(listed, (inputs.treebank, inputs.source, inputs.target))
    rows = in_step({"treebank": treebanks, "source": sources, "target": targets})
    treebanks, sources = (each * (rows // len(each)) for each in (treebanks, sources))
    if len(set(map(identity, targets))) > 1:
        raise UsageError(
            "--relay goes with one --target text, of which each relay is a translation"
        )
    for relay in relays:
        if identity(relay) in map(identity, [*sources, *targets]):
            raise UsageError(f"{relay} is a --relay and also a --source or --target; choose one")
        Document.read(TextFile(relay, inputs.encoding))  # a bad file stops the run before training
    distinct = {identity(treebank): treebank for treebank in treebanks}
    taggers = {key: _tagger(treebank, inputs) for key, treebank in distinct.items()}
    first_round = Inputs(
        [taggers[identity(treebank)] for treebank in treebanks],
        sources,
        method=inputs.method,
        tagger=inputs.tagger,
        unchecked=inputs.unchecked,
        pretokenized=inputs.pretokenized,
        encoding=inputs.encoding,
        seed=inputs.seed,
    )
    models = [induce(replace(first_round, target=relay)) for relay in relays]
    # The treebanks go on as they were given, since some methods learn from their sentences.
    return replace(
        inputs,
        treebank=[*treebanks, *models],
        source=[*sources, *relays],
        target=targets[0],
        relay=(),
    )


def _tagger(given: ModelLike, inputs: Inputs) -> Model:
    """One source tagger serves every relay."""
    if isinstance(given, Model) or is_model_file(given):
        return as_model(given)
    return train(given, column=inputs.column, encoding=inputs.encoding, seed=inputs.seed)
