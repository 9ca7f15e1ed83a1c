"""Do the slow half of `induce` once."""

from tagbridge.pipeline import preparation
from tagbridge.pipeline.arguments import takes
from tagbridge.pipeline.inputs import Corpora
from tagbridge.pipeline.prepared import Prepared


@takes(Corpora)
def prepare(options: Corpora) -> Prepared:
    """Read the texts, tag the source side and align the words. `fit` then gives a model."""
    return preparation.prepare(options)
