from dataclasses import asdict

import tagbridge
from tagbridge.cli.options import GENERAL, INPUTS, Format, General, Inputs, Output


def project(
    *,
    inputs: Inputs = INPUTS,
    output: Output = "-",
    format: Format = "conllu",
    general: General = GENERAL,
) -> None:
    """Write the target side of parallel text with projected tags and confidences.

    Example: `tagbridge project --treebank rus.conllu --source news.rus --target news.ukr
    -o news.conllu`

    Parameters
    ----------
    output
        The file to write; `-` is standard output.
    """
    from tagbridge.formats.output import check_output
    from tagbridge.pipeline.arguments import files_of

    check_output(output, files_of(inputs))
    tagbridge.project(**asdict(inputs), **asdict(general)).save(output, format)
