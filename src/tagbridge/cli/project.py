from dataclasses import asdict

import tagbridge
from tagbridge.cli.options import GENERAL, INPUTS, General, Inputs, Output
from tagbridge.cli.tag import TaggedFormat


def project(
    *,
    inputs: Inputs = INPUTS,
    output: Output = "-",
    format: TaggedFormat = None,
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
    from tagbridge.formats.endings import tagged_format
    from tagbridge.formats.output import check_output
    from tagbridge.pipeline.arguments import files_of

    check_output(output, files_of(inputs))
    format = tagged_format(output, format)
    tagbridge.project(**asdict(inputs), **asdict(general)).save(output, format)
