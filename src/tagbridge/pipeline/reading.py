"""Read the corpora that some options name. A file named twice is read once."""

from collections.abc import Sequence

from tagbridge.errors import UsageError
from tagbridge.formats.documents import Document
from tagbridge.formats.pairfile import PairFile
from tagbridge.formats.parallel import ParallelText, pair_documents
from tagbridge.formats.textfile import TextFile
from tagbridge.memory import Input
from tagbridge.pipeline.arguments import identity, in_step, listed
from tagbridge.pipeline.inputs import Files


class Reader:
    def __init__(self, encoding: str) -> None:
        self.encoding = encoding
        self._documents: dict[object, Document] = {}

    def document(self, given: Input, sides: Sequence[str] = ()) -> Document:
        """`sides` chooses the tiers of an interlinear file."""
        if (key := (identity(given), *sides)) not in self._documents:
            self._documents[key] = Document.read(TextFile(given, self.encoding), sides=sides)
        return self._documents[key]

    def copy(self) -> "Reader":
        """One that knows the same documents, and keeps those that it reads to itself."""
        reader = Reader(self.encoding)
        reader._documents |= self._documents
        return reader


def read_corpora(
    source: Files | None,
    target: Files | None,
    parallel: Files | None,
    sides: str | Sequence[str] | None,
    reader: Reader,
    loosely: bool = False,
) -> list[ParallelText]:
    """Those in two files, paired as `pair_documents` does, then those in one."""
    sources, targets, joint, choices = map(listed, (source, target, parallel, sides))
    if choices and not joint:
        raise UsageError("--sides goes only with --parallel, or with interlinear --text or --gold")
    if not (sources or targets or joint):
        raise UsageError("--source and --target must be given, or else --parallel")
    corpora = []
    if sources or targets:
        rows = in_step({"source": sources, "target": targets})
        for row in range(rows):
            ours, theirs = (reader.document(side[row % len(side)]) for side in (sources, targets))
            corpora.append(pair_documents(ours, theirs, loosely))
    if joint:
        # One name beside a pair of them is for --text or --gold.
        choices = [each for each in choices if "," in each] or choices or [None]
        rows = in_step({"parallel": joint, "sides": choices})
        files = {identity(path): PairFile(TextFile(path, reader.encoding)) for path in joint}
        for row in range(rows):
            file = files[identity(joint[row % len(joint)])]
            corpora.append(file.parallel(choices[row % len(choices)]))
    return corpora
