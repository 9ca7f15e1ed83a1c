from typing import Annotated

from cyclopts import Parameter

import tagbridge
from tagbridge.cli.cluster import NO_CLUSTER, Cluster
from tagbridge.cli.options import GENERAL, Format, General, Output


def tag(
    model: str,
    /,
    *files: str,
    output: Output = "-",
    format: Format = "conllu",
    probabilities: bool = False,
    folder: Annotated[str | None, Parameter(metavar="FOLDER")] = None,
    cluster: Cluster = NO_CLUSTER,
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
    folder
        Write a file here for each input, in place of one output. Dask needs this.
    """
    tagbridge.tag(
        model,
        files or "-",
        output,
        format=format,
        probabilities=probabilities,
        folder=folder,
        scheduler=cluster.scheduler,
        workers=cluster.workers,
        pretokenized=bool(general.pretokenized),
        encoding=general.encoding,
        threads=general.threads,
    )
