"""Statistics of the tagged text of one or two languages."""

from collections.abc import Sequence
from pathlib import Path

from tagbridge.errors import UsageError
from tagbridge.evaluation.analysis import Analysis, Text, analyze_texts
from tagbridge.formats.output import check_output
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike, TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.pipeline.arguments import listed
from tagbridge.pipeline.inputs import Files
from tagbridge.text.evidence import Evidence
from tagbridge.text.stems import LEARNED, Stemmer
from tagbridge.text.tagset import Column


def analyze(
    first: Files,
    second: Files = (),
    *,
    stems: str | Sequence[str] = (),
    column: Column = "upos",
    report: PathLike | None = None,
    encoding: str = DEFAULT_ENCODING,
) -> Analysis:
    """Count tags and ambiguity and, for two languages, the words and stems that they share.

    A language may have several files. `stems` names each language; by default stems are learned.
    `report` is a page to write.
    """
    if not first:
        raise UsageError("give at least one file of tagged text")
    groups = [listed(paths) for paths in (first, second) if paths]
    check_output(report, [path for paths in groups for path in paths], kind="report")
    languages = listed(stems) or [LEARNED] * len(groups)
    if len(languages) != len(groups):
        raise UsageError(f"give --stems once for each language, here {len(groups)}, or not at all")
    texts = []
    for paths, language in zip(groups, languages, strict=True):
        files = [TextFile(path, encoding) for path in paths]
        evidence = Evidence.join([read_treebank(file, column).evidence() for file in files])
        name = " + ".join(Path(file.name).name for file in files)
        texts.append(Text(name, evidence, Stemmer.of(language, evidence.corpus)))
    analysis = analyze_texts(texts)
    if report:
        from tagbridge.report.page import write_page

        write_page(report, "analyze", languages=analysis.languages)
    return analysis
