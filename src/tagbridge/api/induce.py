"""Build a tagger from translations."""

from tagbridge.api.arguments import takes
from tagbridge.api.inputs import Inputs
from tagbridge.api.preparation import prepare
from tagbridge.methods.contract import METHODS
from tagbridge.model import Model, Seen
from tagbridge.runtime.threads import use_threads


@takes(Inputs)
def induce(inputs: Inputs) -> Model:
    """Tag the source text, align it with the target text, project the tags and train on them."""
    method = METHODS[inputs.method]
    with use_threads(inputs.threads):
        prepared = prepare(inputs)
        induced = method(prepared.task)
    record = {
        "method": inputs.method,
        "settings": {"seed": inputs.seed, "pretokenized": inputs.pretokenized},
        "files": prepared.files,
    }
    seen = Seen.of(prepared.target)
    return Model(induced.tagger, prepared.tokenizer, prepared.column, seen, record)
