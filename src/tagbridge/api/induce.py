"""Build a tagger from translations."""

from dataclasses import replace

from tagbridge.api.arguments import takes
from tagbridge.api.inputs import Inputs
from tagbridge.api.preparation import Prepared, prepare
from tagbridge.api.relay import with_relays
from tagbridge.api.told import Told
from tagbridge.errors import UsageError
from tagbridge.methods.contract import METHODS, Induced
from tagbridge.methods.glossing import glossary_of
from tagbridge.model import Model, Seen
from tagbridge.runtime.threads import both, use_threads
from tagbridge.text.segmented import Segmented

# Options that only one method can use.
_METHOD_OF = {"tagger": "huck", "vectors": "huck"} | dict.fromkeys(
    ("dictionary", "gold", "encoder"), "default"
)


def run_method(inputs: Inputs) -> tuple[Prepared, Induced]:
    method = METHODS[inputs.method]
    for option, owner in _METHOD_OF.items():
        if getattr(inputs, option) and inputs.method != owner:
            raise UsageError(f"--{option} goes only with --method {owner}")
    if inputs.keep_encoder and not inputs.encoder:
        raise UsageError("--keep-encoder goes only with --encoder")
    with use_threads(inputs.threads):
        # Read first, so that a slip in a sheet stops the run at once.
        told = Told.read(inputs)
        prepared = told.added_to(prepare(with_relays(inputs, _model)))
        task = replace(prepared.task, tagger=inputs.tagger, vectors=inputs.vectors)
        if inputs.encoder:
            from tagbridge.formats.pretrained import read_encoder
            from tagbridge.methods import distillation

            encoder = read_encoder(inputs.encoder)
            return prepared, distillation.induce(task, encoder, inputs.keep_encoder)
        return prepared, method(task)


def model_of(inputs: Inputs, prepared: Prepared, induced: Induced) -> Model:
    record = {
        "method": inputs.method,
        "settings": {"seed": inputs.seed, "pretokenized": inputs.pretokenized},
        "files": prepared.files,
        **induced.findings,
    }
    with use_threads(inputs.threads):
        seen, glossary = both(
            lambda: Seen.of(Segmented.join([prepared.target, *prepared.gold])),
            lambda: glossary_of(prepared.task, induced),
        )
    # The glossary is the CRF's in any case: a kept encoder would take minutes over the text.
    tagger = getattr(induced, "kept", None) or induced.tagger
    return Model(tagger, prepared.tokenizer, prepared.column, seen, record, glossary)


def _model(inputs: Inputs) -> Model:
    return model_of(inputs, *run_method(inputs))


@takes(Inputs)
def induce(inputs: Inputs) -> Model:
    """Tag the source text, align it with the target text, project the tags and train on them."""
    return _model(inputs)
