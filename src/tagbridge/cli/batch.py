from dataclasses import asdict
from typing import Annotated

from cyclopts import Parameter

from tagbridge.cli.cluster import NO_CLUSTER, Cluster
from tagbridge.cli.messages import say
from tagbridge.cli.options import GENERAL, Column, Files, General, Set
from tagbridge.cli.printing import show, show_json, table
from tagbridge.errors import InputError


def batch(
    *,
    treebank: Files,
    source: Files,
    targets: Annotated[str, Parameter(metavar="FOLDER")],
    output: Annotated[str, Parameter(alias="-o", metavar="FOLDER")],
    method: str = "default",
    settings: Set = (),
    unchecked: bool = False,
    column: Column = "upos",
    json: bool = False,
    cluster: Cluster = NO_CLUSTER,
    general: General = GENERAL,
) -> None:
    """Build a tagger for each Bible in a folder.

    One that fails does not stop the others, and a second run skips those that are finished. A model
    that was made or rebuilt in another way is never replaced.

    Example: `tagbridge batch --treebank eng.conllu --source eng.tsv --targets bibles -o taggers`

    Parameters
    ----------
    treebank
        Tagged text in the source language, or a saved tagger for it.
    source
        The Bible in that language. Repeat --treebank and --source in step for more languages.
    targets
        A folder with a file, zip archive or subfolder for each translation.
    output
        The folder in which to write NAME.tagger for each.
    method
        default, or a published method: huck, yarowsky-ngai, das-petrov, agic or mishra.
    settings
        Change a tuned number of the default method.
    unchecked
        Take the pairs as they stand, without checking their language or that they are in step.
    json
        Print the summary as JSON.
    """
    from tagbridge.api.batch import batch as run

    options = asdict(cluster) | asdict(general)
    languages = run(
        treebank,
        source,
        targets,
        output,
        method=method,
        settings=settings,
        unchecked=unchecked,
        column=column,
        **options,
    )
    if json:
        show_json([{k: v and str(v) for k, v in asdict(each).items()} for each in languages])
    else:
        rows = [(each.name, each.status, str(each.error or each.model)) for each in languages]
        show(table(("Language", "Status", "Model or cause"), rows))
    if spared := [each.name for each in languages if each.status == "spared"]:
        names = ", ".join(spared)
        say(f"Spared, since no batch here wrote them: {names}. Move one to rebuild it.")
    if failed := [each.name for each in languages if each.status == "failed"]:
        raise InputError(f"{len(failed):,} of {len(languages):,} failed: {', '.join(failed)}")
