"""Build a tagger from translations."""

from dataclasses import dataclass

from tagbridge.formats.output import check_output
from tagbridge.memory import PathLike
from tagbridge.methods.contract import METHODS
from tagbridge.model import Model
from tagbridge.pipeline.arguments import files_of, takes
from tagbridge.pipeline.inputs import Inputs
from tagbridge.pipeline.preparation import prepare
from tagbridge.pipeline.supervision import SupervisionFiles
from tagbridge.runtime.threads import use_threads


@dataclass(frozen=True, kw_only=True)
class ReportedInputs(Inputs):
    """
    Parameters
    ----------
    report
        A page to write, which shows what was learned.
    """

    report: PathLike | None = None


@takes(ReportedInputs)
def induce(inputs: ReportedInputs) -> Model:
    """Tag the source text, align it with the target text, project the tags and train on them."""
    METHODS[inputs.method]
    check_output(inputs.report, files_of(inputs), kind="report")
    files = SupervisionFiles.read(inputs, inputs.encoding, inputs.column)
    fitted = prepare(inputs).fitted(inputs, files)
    if inputs.report:
        from tagbridge.report.induction import write_induction

        with use_threads(inputs.threads):
            write_induction(inputs.report, fitted.task, fitted.model)
    return fitted.model
