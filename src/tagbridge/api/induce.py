"""Build a tagger from translations."""

from dataclasses import dataclass, replace

from tagbridge.api.arguments import listed, takes
from tagbridge.api.inputs import Inputs
from tagbridge.api.preparation import Prepared, prepare
from tagbridge.api.relay import with_relays
from tagbridge.api.told import Told
from tagbridge.api.train import describe_vectors
from tagbridge.errors import UsageError
from tagbridge.formats.output import check_output
from tagbridge.formats.textfile import PathLike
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


def _model_of(inputs: Inputs, prepared: Prepared, induced: Induced) -> Model:
    settings: dict[str, object] = {"seed": inputs.seed, "pretokenized": inputs.pretokenized}
    settings |= {name: value for name in ("tagger", "unchecked") if (value := vars(inputs)[name])}
    vectors = {"vectors": [describe_vectors(inputs.vectors)]} if inputs.vectors else {}
    record = {
        "method": inputs.method,
        "settings": settings,
        "files": prepared.files | vectors,
        **induced.findings,
    }
    with use_threads(inputs.threads):
        seen, glossary = both(
            lambda: Seen.of(Segmented.join([prepared.target, *prepared.gold])),
            lambda: glossary_of(prepared.task, induced),
        )
    tagger = induced.kept or induced.tagger
    return Model(tagger, prepared.tokenizer, prepared.column, seen, record, glossary)


def _model(inputs: Inputs) -> Model:
    return _model_of(inputs, *run_method(inputs))


@dataclass(frozen=True, kw_only=True)
class ReportedInputs(Inputs):
    report: PathLike | None = None


@takes(ReportedInputs)
def induce(inputs: ReportedInputs) -> Model:
    """Tag the source text, align it with the target text, project the tags and train on them.

    `report` is a page to write, which shows what was learned.
    """
    if not inputs.report:
        return _model(inputs)
    from tagbridge.report.induction import write_induction

    given = (value for name, value in vars(inputs).items() if name != "report")
    check_output(inputs.report, [each for value in given for each in listed(value)])
    prepared, induced = run_method(inputs)
    model = _model_of(inputs, prepared, induced)
    with use_threads(inputs.threads):
        write_induction(inputs.report, prepared.task, model)
    return model
