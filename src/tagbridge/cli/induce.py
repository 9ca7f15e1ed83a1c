from dataclasses import asdict

import tagbridge
from tagbridge.cli.messages import say
from tagbridge.cli.options import GENERAL, INPUTS, General, Inputs, Output, Report


def induce(
    *, inputs: Inputs = INPUTS, output: Output, report: Report = None, general: General = GENERAL
) -> None:
    """Build a tagger from a source treebank and parallel text.

    Example: `tagbridge induce --treebank rus.conllu --source news.rus --target news.ukr
    -o ukr.tagger`

    Parameters
    ----------
    output
        The model file to write.
    """
    from tagbridge.formats.output import check_output
    from tagbridge.formats.private import check_private_output
    from tagbridge.pipeline.arguments import files_of

    check_output(output, files_of(inputs), kind="model")
    check_private_output(output)
    check_output(report, [], [output], kind="report")
    model = tagbridge.induce(report=report, **asdict(inputs), **asdict(general))
    model.save(output)
    say(f"Saved {output} and {report}" if report else f"Saved {output}")
    if output != "-":
        say(f"{output}.private quotes your text, for explain and review. Keep it to yourself.")
    for message in model.record.get("messages", ()):
        say(message)
