import tagbridge
from tagbridge.cli.messages import say
from tagbridge.cli.options import GENERAL, General, Output


def review(
    model: str, /, *, output: Output = "-", words: int = 100, general: General = GENERAL
) -> None:
    """Write a sheet of the words most worth a speaker's time.

    Example: `tagbridge review ukr.tagger -o words.xlsx`

    Parameters
    ----------
    model
        A tagger made by `induce`.
    output
        The sheet to write: .xlsx, .csv, or else TSV. `-` is standard output.
    words
        How many words to ask about.
    """
    from tagbridge.formats.output import check_output

    check_output(output, [model])
    tagbridge.review(model, words=words).save(output)
    if output != "-":
        say(f"Saved {output}. Fill in its tags column, then run induce again with --dictionary.")
