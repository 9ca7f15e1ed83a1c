from typing import Annotated, Literal

from cyclopts import Parameter

import tagbridge
from tagbridge.cli.cluster import NO_CLUSTER, Cluster
from tagbridge.cli.options import GENERAL, General, Output

TaggedFormat = Annotated[
    Literal["conllu", "columns", "jsonl"] | None,
    Parameter(
        help="CoNLL-U, a word and its tag on each line, or JSON Lines with offsets. By default "
        "the output's ending decides (.tsv, .jsonl), or else it is CoNLL-U."
    ),
]


def tag(
    model: str,
    /,
    *files: str,
    output: Output = "-",
    format: TaggedFormat = None,
    probabilities: bool = False,
    keep_tags: bool = False,
    sides: Annotated[str | None, Parameter(metavar="TIER")] = None,
    folder: Annotated[str | None, Parameter(metavar="FOLDER")] = None,
    cluster: Cluster = NO_CLUSTER,
    general: General = GENERAL,
) -> None:
    """Tag texts, a Bible or CoNLL-U.

    Example: `tagbridge tag ukr.tagger story.txt -o story.conllu`

    Parameters
    ----------
    model
        A saved tagger.
    files
        Files or folders; standard input if there is none. Of CoNLL-U, only the tag column changes.
    output
        The file to write; `-` is standard output. A .eaf or .flextext is a copy of the input.
    probabilities
        Also write the probability of each word's tag.
    keep_tags
        Fill only the words that have no tag, guided by those that have one.
    sides
        The tier, marker or language to tag in an interlinear file.
    folder
        Write a file here for each input, in place of one output. Dask needs this.
    """
    tagbridge.tag(
        model,
        files or "-",
        output,
        format=format,
        probabilities=probabilities,
        keep_tags=keep_tags,
        sides=sides,
        folder=folder,
        scheduler=cluster.scheduler,
        workers=cluster.workers,
        pretokenized=general.is_pretokenized("target"),
        encoding=general.encoding,
        threads=general.threads,
    )
