"""Tag the target side of parallel text."""

from tagbridge.api.arguments import takes
from tagbridge.api.induce import run_method
from tagbridge.api.inputs import Inputs
from tagbridge.formats.tagged import TaggedText
from tagbridge.runtime.threads import use_threads


@takes(Inputs)
def project(inputs: Inputs) -> TaggedText:
    """The target text with a tag and a confidence for each word.

    A word's projected votes are weighed with the opinion of the tagger that all the votes train,
    which also fills the gaps where nothing was projected. The confidence is the tagger's.
    """
    prepared, induced = run_method(inputs)
    tags = induced.tagger.tags
    with use_threads(inputs.threads):
        beliefs = opinions = induced.tagger.probabilities(prepared.task.target)
    if induced.projected is not None:
        beliefs = (opinions + 1e-6) * induced.projected.weights_over(tags)
    labels = beliefs.argmax(axis=1)
    confidences = opinions[range(len(labels)), labels]
    return TaggedText(
        prepared.target, prepared.documents, tags, labels, prepared.column, confidences
    )
