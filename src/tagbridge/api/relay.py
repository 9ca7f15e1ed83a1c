"""A second round, in which languages that had no treebank vote too."""

from collections.abc import Callable
from dataclasses import replace

from tagbridge.api.arguments import in_step, listed
from tagbridge.api.inputs import Inputs
from tagbridge.model import Model


def with_relays(inputs: Inputs, induce: Callable[[Inputs], Model]) -> Inputs:
    """The same inputs, with each relay language tagged and added as a source."""
    relays = listed(inputs.relay)
    if not relays:
        return inputs
    treebanks, sources = listed(inputs.treebank), listed(inputs.source)
    rows = in_step({"treebank": treebanks, "source": sources})
    first_round = replace(inputs, relay=(), text=(), dictionary=(), gold=(), vectors=None)
    models = [induce(replace(first_round, target=relay)) for relay in relays]
    return replace(
        inputs,
        treebank=[*treebanks * (rows // len(treebanks)), *models],
        source=[*sources * (rows // len(sources)), *relays],
        relay=(),
    )
