"""Read the corpora that some options name. A file named twice is read once."""

from collections.abc import Sequence

from tagbridge.api.arguments import Paths, identity, in_step, listed
from tagbridge.errors import UsageError
from tagbridge.formats.documents import Document
from tagbridge.formats.pairfile import PairFile
from tagbridge.formats.parallel import ParallelText, pair_documents
from tagbridge.formats.textfile import TextFile


def read_corpora(
    source: Paths | None,
    target: Paths | None,
    parallel: Paths | None,
    sides: str | Sequence[str] | None,
    encoding: str,
) -> list[ParallelText]:
    """Those in two files, then those in one."""
    sources, targets, joint, choices = map(listed, (source, target, parallel, sides))
    if choices and not joint:
        raise UsageError("--sides goes only with --parallel")
    if not (sources or targets or joint):
        raise UsageError("--source and --target must be given, or else --parallel")
    corpora = []
    if sources or targets:
        rows = in_step({"source": sources, "target": targets})
        paths = {identity(path): path for path in [*sources, *targets]}
        read = {key: Document.read(TextFile(path, encoding)) for key, path in paths.items()}
        for row in range(rows):
            ours, theirs = (read[identity(side[row % len(side)])] for side in (sources, targets))
            corpora.append(pair_documents(ours, theirs))
    if joint:
        choices = choices or [None]
        rows = in_step({"parallel": joint, "sides": choices})
        files = {identity(path): PairFile(TextFile(path, encoding)) for path in joint}
        for row in range(rows):
            file = files[identity(joint[row % len(joint)])]
            corpora.append(file.parallel(choices[row % len(choices)]))
    return corpora
