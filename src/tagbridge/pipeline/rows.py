"""Match each corpus that the options name with its source language and its links."""

from typing import NamedTuple

from tagbridge.errors import UsageError
from tagbridge.formats.parallel import ParallelText
from tagbridge.formats.textfile import TextFile
from tagbridge.pipeline.arguments import identity, listed
from tagbridge.pipeline.inputs import Corpora, Fitting
from tagbridge.pipeline.reading import Reader, read_corpora
from tagbridge.pipeline.sources import SourceLanguage, SourceLanguages


class Row(NamedTuple):
    """A corpus, its source language, and the user's own links for it."""

    language: SourceLanguage
    parallel: ParallelText
    links: TextFile | None = None


def read_rows(options: Corpora, languages: SourceLanguages, reader: Reader) -> list[Row]:
    treebanks, links = listed(options.treebank), listed(options.links)
    if len(set(map(identity, treebanks))) > 1 and options.parallel and options.source:
        raise UsageError("with several treebanks, give every corpus as --parallel, or none")
    # --sides may be meant for the tiers of --text or --gold alone.
    has_tiers = options.text or (isinstance(options, Fitting) and options.gold)
    sides = options.sides if options.parallel or not has_tiers else ()
    # The user's links go by the user's lines.
    read = read_corpora(options.source, options.target, options.parallel, sides, reader, not links)
    if not treebanks and not any(parallel.source.tagged for parallel in read):
        raise UsageError("--treebank must be given, unless the source text is tagged")
    count = max(len(treebanks), len(read))
    if not {len(treebanks) or 1, len(read)} <= {1, count}:
        found = f"found {len(treebanks)} for {len(read)} corpora"
        raise UsageError(f"give --treebank once, or once for each corpus; {found}")
    if links and (len(links) != count or options.aligner != Corpora.aligner):
        raise UsageError(f"give --links once for each corpus, here {count}, and no --aligner")
    rows = []
    for row in range(count):
        parallel = read[row % len(read)]
        treebank = treebanks[row % len(treebanks)] if treebanks else None
        own = TextFile(links[row], options.encoding) if links else None
        rows.append(Row(languages.of(treebank, parallel.source), parallel, own))
    return rows
