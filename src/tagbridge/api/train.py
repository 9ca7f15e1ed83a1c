"""Train a tagger on tagged text."""

from tagbridge.api.arguments import Paths, listed
from tagbridge.errors import UsageError
from tagbridge.formats.textfile import DEFAULT_ENCODING, TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.model import Model, Seen
from tagbridge.runtime.threads import use_threads
from tagbridge.taggers.contract import TAGGERS
from tagbridge.text.evidence import Evidence
from tagbridge.text.habits import tokenizer_from_treebank
from tagbridge.text.segmented import Segmented
from tagbridge.text.tagset import Column


def train(
    treebank: Paths,
    *,
    tagger: str = "crf",
    column: Column = "upos",
    encoding: str = DEFAULT_ENCODING,
    threads: int | None = None,
    seed: int = 0,
) -> Model:
    """Train on CoNLL-U or `word TAG` files."""
    kind = TAGGERS[tagger]
    files = [TextFile(path, encoding) for path in listed(treebank)]
    if not files:
        raise UsageError("give at least one file of tagged text")
    treebanks = [read_treebank(file, column) for file in files]
    text = Segmented.join([each.text for each in treebanks])
    with use_threads(threads):
        trained = kind.fit(Evidence.join([each.evidence() for each in treebanks]), seed)
    record = {
        "method": "supervised",
        "settings": {"seed": seed},
        "files": {"treebanks": [file.describe() for file in files]},
    }
    return Model(trained, tokenizer_from_treebank(text), column, Seen.of(text), record)
