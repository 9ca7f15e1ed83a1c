import shlex

import tagbridge
from tagbridge.cli.messages import say
from tagbridge.cli.options import GENERAL, General, Output


def review(
    model: str, /, *, output: Output = "-", words: int = 100, general: General = GENERAL
) -> None:
    """Write a sheet of the questions most worth a speaker's time.

    Example: `tagbridge review hausa -o words.xlsx`

    Parameters
    ----------
    model
        A workspace, or a tagger made by `induce`.
    output
        The sheet to write: .xlsx, .csv, or else TSV. `-` is standard output.
    words
        How many words to ask about.
    """
    from tagbridge.formats.output import check_output
    from tagbridge.pipeline.arguments import is_workspace
    from tagbridge.runtime.threads import use_threads

    check_output(output, [model], kind="sheet")
    with use_threads(general.threads):
        tagbridge.review(model, words=words).save(output)
    if output != "-":
        step = "induce again with --dictionary."
        if is_workspace(model):
            step = shlex.join(["tagbridge", "answer", model, output])
        say(f"Saved {output}. Fill in its tags column, then run {step}")
