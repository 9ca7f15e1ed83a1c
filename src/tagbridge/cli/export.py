from typing import Annotated

from cyclopts import Parameter

import tagbridge
from tagbridge.cli.options import GENERAL, General

File = Annotated[str | None, Parameter(metavar="FILE")]


def export(
    folder: str,
    /,
    *,
    output: Annotated[File, Parameter(alias="-o")] = None,
    dictionary: File = None,
    gold: File = None,
    own: bool = False,
    general: General = GENERAL,
) -> None:
    """Write a workspace's tagged corpus, or its answers.

    Example: `tagbridge export hausa -o corpus.conllu --dictionary words.tsv --gold gold.conllu`

    Parameters
    ----------
    folder
        A workspace.
    output
        The corpus in CoNLL-U, where TagBy says who gave each tag; standard output if no file is
        named.
    dictionary
        The answers about words in general: .xlsx, .csv, or else TSV.
    gold
        The sentences that hold answers, in CoNLL-U. Their other words have no tag.
    own
        Leave the parallel text out of the corpus, and write only --text.
    """
    work = tagbridge.open_workspace(folder, threads=general.threads)
    output = output or (None if dictionary or gold else "-")
    tagbridge.export(work, output, dictionary=dictionary, gold=gold, own=own)
