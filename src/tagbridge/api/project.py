"""Tag the target side of parallel text."""

from tagbridge.formats.tagged import TaggedText
from tagbridge.pipeline.arguments import takes
from tagbridge.pipeline.inputs import Inputs
from tagbridge.pipeline.preparation import prepare
from tagbridge.pipeline.supervision import SupervisionFiles
from tagbridge.pipeline.translations import translated_documents
from tagbridge.runtime.threads import use_threads


@takes(Inputs)
def project(inputs: Inputs) -> TaggedText:
    """The target text with a tag and a confidence for each word.

    A word's projected votes are weighed with the marginals of the tagger that all the votes train,
    which also fills the gaps where nothing was projected. The confidence is the tagger's.
    """
    files = SupervisionFiles.read(inputs, inputs.encoding, inputs.column)
    prepared = prepare(inputs)
    induced = prepared.fitted(inputs, files).induced
    tags = induced.tagger.tags
    with use_threads(inputs.threads):
        posteriors = marginals = induced.tagger.probabilities(prepared.target.corpus)
    if induced.projected is not None:
        posteriors = (marginals + 1e-6) * induced.projected.weights_over(tags)
    labels = posteriors.argmax(axis=1)
    confidences = marginals[range(len(labels)), labels]
    documents = translated_documents(prepared)
    return TaggedText(prepared.target, documents, tags, labels, prepared.column, confidences)
