"""Score a tagger against gold tags."""

from tagbridge.api.arguments import ModelLike, as_model
from tagbridge.errors import warn
from tagbridge.evaluation.scores import Scores, score
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike, TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.runtime.threads import use_threads


def evaluate(
    model: ModelLike,
    gold: PathLike,
    *,
    encoding: str = DEFAULT_ENCODING,
    threads: int | None = None,
    seed: int = 0,
) -> Scores:
    """Tag the words of a CoNLL-U or `word TAG` file, and compare with its own tags."""
    loaded, file = as_model(model), TextFile(gold, encoding)
    treebank = read_treebank(file, loaded.column)
    if not set(treebank.tags) & set(loaded.tags):
        theirs, ours = ", ".join(treebank.tags[:3]), ", ".join(loaded.tags[:3])
        raise file.error(f"its tags ({theirs}, ...) are not those of the model ({ours}, ...)")
    with use_threads(threads):
        scores = score(loaded, treebank, seed)
    if scores.overlapping_sentences:
        warn(
            f"{file.name}: {scores.overlapping_sentences:,} of its {len(treebank.corpus):,} "
            "sentences were in the training text, which flatters the accuracy"
        )
    return scores
