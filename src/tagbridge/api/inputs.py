"""What `induce` and `project` are given."""

from collections.abc import Sequence
from dataclasses import dataclass

from tagbridge.api.arguments import ModelLike, Paths
from tagbridge.formats.textfile import DEFAULT_ENCODING
from tagbridge.text.tagset import Column


@dataclass(frozen=True)
class Inputs:
    """`treebank`, `source` and `target` run in step, and one given once serves all.

    A treebank may also be a model, or the file of one. `text` is untagged target text.
    """

    treebank: ModelLike | Sequence[ModelLike]
    source: Paths = ()
    target: Paths = ()
    text: Paths = ()
    method: str = "default"
    column: Column = "upos"
    pretokenized: bool = False
    encoding: str = DEFAULT_ENCODING
    threads: int | None = None
    seed: int = 0
