"""The whole job on the built-in toy sample."""

from pathlib import Path
from typing import NamedTuple

from tagbridge.api.evaluate import evaluate
from tagbridge.api.induce import induce
from tagbridge.evaluation.scores import Scores
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.model import Model, TaggedSentence

SAMPLE = Path(__file__).parent.parent / "sample"
TREEBANK, SOURCE, TARGET, GOLD = (
    SAMPLE / name for name in ("english.tagged", "english.txt", "spanish.txt", "spanish.tagged")
)


class Demo(NamedTuple):
    model: Model
    sentence: TaggedSentence
    scores: Scores


def demo(*, threads: int | None = None, seed: int = 0) -> Demo:
    """Induce a toy Spanish tagger from English, and try it on sentences that it has not seen."""
    model = induce(TREEBANK, SOURCE, TARGET, threads=threads, seed=seed)
    words = read_treebank(TextFile(GOLD)).corpus.sentences()[0]
    return Demo(model, model.tag(words), evaluate(model, GOLD, threads=threads, seed=seed))
