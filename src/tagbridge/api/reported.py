"""`induce`, with a page that shows what was learned."""

from dataclasses import dataclass

from tagbridge.api.arguments import listed, takes
from tagbridge.api.induce import model_of, run_method
from tagbridge.api.inputs import Inputs
from tagbridge.formats.output import check_output
from tagbridge.formats.textfile import PathLike
from tagbridge.model import Model
from tagbridge.report.induction import write_induction
from tagbridge.runtime.threads import use_threads


@dataclass(frozen=True, kw_only=True)
class ReportedInputs(Inputs):
    report: PathLike


@takes(ReportedInputs)
def induce_with_report(inputs: ReportedInputs) -> Model:
    """Like `induce`, and also write the page `report`."""
    given = (value for name, value in vars(inputs).items() if name != "report")
    check_output(inputs.report, [each for value in given for each in listed(value)])
    prepared, induced = run_method(inputs)
    model = model_of(inputs, prepared, induced)
    with use_threads(inputs.threads):
        write_induction(inputs.report, prepared.task, model)
    return model
