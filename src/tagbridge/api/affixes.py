"""The affix tables that the method of Mishra et al. learns, for people to read."""

import csv
import io
from dataclasses import dataclass
from typing import NamedTuple

from tagbridge.errors import UsageError
from tagbridge.formats.endings import check_ending
from tagbridge.formats.output import write_text
from tagbridge.formats.sheets import shielded
from tagbridge.formats.textfile import PathLike, format_suffix
from tagbridge.pipeline.arguments import takes
from tagbridge.pipeline.inputs import Inputs
from tagbridge.pipeline.preparation import prepare
from tagbridge.projection.affix_tables import AffixTables

_UNUSED = ("text", "relay", "dictionary", "gold", "tagger", "vectors", "encoder", "keep_encoder")


class AffixRow(NamedTuple):
    """`language` counts the treebanks from one. `links` sums the source affix's links."""

    language: int
    table: str
    source: str
    target: str
    probability: float
    links: float


@dataclass(frozen=True, eq=False)
class Affixes:
    """The eleven tables of each source language, each with its best-attested rows first."""

    rows: list[AffixRow]

    def formatted(self, delimiter: str = "\t") -> str:
        """An apostrophe stands before an affix that a spreadsheet would not read as text."""
        text = io.StringIO()
        writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
        writer.writerow(AffixRow._fields)
        writer.writerows(
            (
                language,
                table,
                shielded(source),
                shielded(target),
                f"{probability:.2f}",
                f"{links:.2f}",
            )
            for language, table, source, target, probability, links in self.rows
        )
        return text.getvalue()

    def save(self, path: PathLike) -> None:
        """Tab-separated, or comma-separated if the name ends in .csv."""
        write_text(path, [self.formatted(delimiter_for(path))])


def delimiter_for(path: PathLike) -> str:
    check_ending(path, "table")
    return "," if format_suffix(path) == ".csv" else "\t"


@takes(Inputs)
def affixes(inputs: Inputs) -> Affixes:
    """Align the texts, and map each source prefix and suffix to its likeliest target one."""
    if unused := [name for name in _UNUSED if getattr(inputs, name)]:
        raise UsageError(f"--{unused[0]} has no effect on the affix tables")
    if inputs.method not in ("default", "mishra"):
        raise UsageError("only --method mishra has affix tables")
    sources = prepare(inputs).sources
    return Affixes(
        [
            AffixRow(language, name, affix, *mapped)
            for language, source in enumerate(sources, 1)
            for name, table in AffixTables.of(source.links).affixes.items()
            for affix, mapped in sorted(table.items(), key=lambda item: -item[1].links)
        ]
    )
