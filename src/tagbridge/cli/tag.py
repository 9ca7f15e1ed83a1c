import tagbridge
from tagbridge.cli.options import GENERAL, Format, General, Output


def tag(
    model: str,
    /,
    *files: str,
    output: Output = "-",
    format: Format = "conllu",
    probabilities: bool = False,
    general: General = GENERAL,
) -> None:
    """Tag running text or CoNLL-U.

    Example: `tagbridge tag ukr.tagger story.txt -o story.conllu`

    Parameters
    ----------
    model
        A saved tagger.
    files
        The text; standard input if there is none. Of CoNLL-U, only the tag column changes.
    output
        The file to write; `-` is standard output.
    probabilities
        Also write the probability of each word's tag.
    """
    tagbridge.tag(
        model,
        files or "-",
        output,
        format=format,
        probabilities=probabilities,
        pretokenized=general.pretokenized,
        encoding=general.encoding,
        threads=general.threads,
    )
