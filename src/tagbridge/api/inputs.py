"""What `induce` and `project` are given."""

from collections.abc import Sequence
from dataclasses import dataclass

from tagbridge.api.arguments import ModelLike, Paths
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike
from tagbridge.text.tagset import Column


@dataclass(frozen=True)
class Inputs:
    """`treebank`, `source` and `target` run in step, and one given once serves all.

    A treebank may also be a model, or the file of one. `text` is untagged target text, `gold` a
    little tagged target text, and `dictionary` a review sheet or word list. `relay` holds the same
    text in languages with no treebank, which are tagged first and then vote too. `parallel` files
    hold both languages, and `sides` chooses their columns or languages, as in "1,3" or "en,fr".
    `unchecked` learns from the pairs as they stand, without the check of each corpus.
    `encoder` names a pretrained encoder or its folder; with it, `text` can stand in for parallel
    text. `keep_encoder` makes the encoder itself the tagger.
    """

    treebank: ModelLike | Sequence[ModelLike]
    source: Paths = ()
    target: Paths = ()
    text: Paths = ()
    relay: Paths = ()
    dictionary: Paths = ()
    gold: Paths = ()
    parallel: Paths = ()
    sides: str | Sequence[str] = ()
    unchecked: bool = False
    encoder: str | None = None
    keep_encoder: bool = False
    method: str = "default"
    tagger: str | None = None
    vectors: PathLike | None = None
    column: Column = "upos"
    pretokenized: bool = False
    encoding: str = DEFAULT_ENCODING
    threads: int | None = None
    seed: int = 0
