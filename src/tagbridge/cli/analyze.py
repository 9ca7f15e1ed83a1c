from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from tagbridge.cli.options import GENERAL, Column, Files, General, Report
from tagbridge.cli.printing import Cell, show, show_json, table

if TYPE_CHECKING:
    from tagbridge.evaluation.analysis import Language, Portion

_PORTION = ("Types", "%", "Words", "%")
_AGREEMENT = {"same": "the same", "partly": "partly the same", "different": "different"}


def analyze(
    first: str,
    second: str | None = None,
    /,
    *,
    add: Files = (),
    stems: Annotated[Sequence[str], Parameter(show_default=False, metavar="LANGUAGE")] = (),
    column: Column = "upos",
    report: Report = None,
    json: bool = False,
    general: General = GENERAL,
) -> None:
    """Show statistics of the tagged text of one or two languages.

    Example: `tagbridge analyze ukr.conllu rus.conllu --stems ukrainian --stems russian`

    Parameters
    ----------
    first
        CoNLL-U, or a word and its tag on each line.
    second
        The same for another language, to count what the two share.
    add
        Another file of the first language.
    stems
        The English name of each language, for its stemmer. By default, stems are learned.
    json
        Print JSON, for programs.
    """
    from tagbridge.api.analyze import analyze as run

    analysis = run(
        [first, *add],
        second or (),
        stems=stems,
        column=column,
        report=report,
        encoding=general.encoding,
    )
    if json:
        show_json(analysis.to_json())
        return
    languages = dict(zip("AB", analysis.languages, strict=False))
    sizes = [
        (letter, each.name, each.sentences, each.words, each.types, each.stems, each.stemmer)
        for letter, each in languages.items()
    ]
    show(
        table(("", "Text", "Sentences", "Words", "Types", "Stems", "Stemmer"), sizes),
        _tags(languages),
        *(block for letter, each in languages.items() for block in _portions(letter, each)),
    )


def _tags(languages: dict[str, "Language"]) -> str:
    tags = sorted({tag for each in languages.values() for tag in each.tags})
    rows: list[list[Cell]] = [[tag] for tag in tags]
    for each in languages.values():
        for tag, row in zip(tags, rows, strict=True):
            row += [each.tags.get(tag, 0), 100 * each.tags.get(tag, 0) / sum(each.tags.values())]
    return table(["Tag", *(c for letter in languages for c in (f"Words of {letter}", "%"))], rows)


def _portions(letter: str, language: "Language") -> Iterator[str]:
    ambiguity = {str(tags): portion for tags, portion in language.ambiguity.items()}
    yield _portion_table(f"{letter}: tags of a type", ambiguity)
    if shared := language.shared:
        yield _portion_table(f"{letter}: shared", {"words": shared.words, "stems": shared.stems})
        agreement = {_AGREEMENT[kind]: portion for kind, portion in shared.agreement.items()}
        yield _portion_table(f"{letter}: tags of shared words", agreement)


def _portion_table(title: str, portions: dict[str, "Portion"]) -> str:
    rows = [(name, p.types, p.type_share, p.words, p.word_share) for name, p in portions.items()]
    return table((title, *_PORTION), rows)
