"""Build a tagger from translations."""

from dataclasses import replace

from tagbridge.api.arguments import takes
from tagbridge.api.inputs import Inputs
from tagbridge.api.preparation import Prepared, prepare
from tagbridge.api.relay import with_relays
from tagbridge.errors import UsageError
from tagbridge.methods.contract import METHODS, Induced
from tagbridge.model import Model, Seen
from tagbridge.runtime.threads import use_threads

# Options that only one method can use.
_METHOD_OF = {"tagger": "huck", "vectors": "huck", "dictionary": "default", "gold": "default"}


def run_method(inputs: Inputs) -> tuple[Prepared, Induced]:
    method = METHODS[inputs.method]
    for option, owner in _METHOD_OF.items():
        if getattr(inputs, option) and inputs.method != owner:
            raise UsageError(f"--{option} goes only with --method {owner}")
    with use_threads(inputs.threads):
        prepared = prepare(with_relays(inputs, _model))
        task = replace(prepared.task, tagger=inputs.tagger, vectors=inputs.vectors)
        return prepared, method(task)


def _model(inputs: Inputs) -> Model:
    prepared, induced = run_method(inputs)
    record = {
        "method": inputs.method,
        "settings": {"seed": inputs.seed, "pretokenized": inputs.pretokenized},
        "files": prepared.files,
    }
    seen = Seen.of(prepared.target)
    return Model(induced.tagger, prepared.tokenizer, prepared.column, seen, record)


@takes(Inputs)
def induce(inputs: Inputs) -> Model:
    """Tag the source text, align it with the target text, project the tags and train on them."""
    return _model(inputs)
