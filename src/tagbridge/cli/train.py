import tagbridge
from tagbridge.cli.messages import say
from tagbridge.cli.options import GENERAL, Column, General, Output


def train(
    *treebanks: str,
    output: Output,
    tagger: str = "crf",
    column: Column = "upos",
    general: General = GENERAL,
) -> None:
    """Train a tagger on tagged text.

    Example: `tagbridge train gold.conllu -o ukr.tagger`

    Parameters
    ----------
    treebanks
        Files of CoNLL-U, or with a word and its tag on each line.
    output
        The model file to write.
    tagger
        The kind of tagger.
    """
    from tagbridge.formats.output import check_output

    check_output(output, treebanks)
    tagbridge.train(
        treebanks,
        tagger=tagger,
        column=column,
        encoding=general.encoding,
        threads=general.threads,
        seed=general.seed,
    ).save(output)
    say(f"Saved {output}")
