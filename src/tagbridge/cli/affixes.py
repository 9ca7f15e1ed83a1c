from dataclasses import asdict

from tagbridge.cli.options import GENERAL, INPUTS, General, Inputs, Output


def affixes(*, inputs: Inputs = INPUTS, output: Output = "-", general: General = GENERAL) -> None:
    """Write the eleven tables by which `--method mishra` maps source affixes to target ones.

    Example: `tagbridge affixes --treebank hin.conllu --source news.hin --target news.pan
    -o affixes.tsv`

    Parameters
    ----------
    output
        The table to write, with tabs or, if it ends in .csv, commas; `-` is standard output.
    """
    from tagbridge.api.affixes import affixes as tables
    from tagbridge.formats.output import check_output
    from tagbridge.pipeline.arguments import files_of

    check_output(output, files_of(inputs), kind="table")
    tables(**asdict(inputs), **asdict(general)).save(output)
