"""Open a model, wherever it is kept."""

from tagbridge.memory import PathLike
from tagbridge.model import Model
from tagbridge.pipeline.arguments import as_model


def load(path: PathLike) -> Model:
    """Open a saved tagger, or a workspace's, which has then learned every answer so far."""
    return as_model(path)
