"""The default method: project, let the combiner correct the tagger, then learn from any help."""

from tagbridge.methods.contract import Induced, Task
from tagbridge.methods.supervised import supervised, without_supervision
from tagbridge.projection.combiner.combining import combined, evidence_of
from tagbridge.projection.combiner.network import Network
from tagbridge.projection.estimate import Estimate
from tagbridge.projection.projected import Projected
from tagbridge.taggers.adjusting import tempered


def induce(task: Task) -> Induced:
    return supervised(task, zero_resource(without_supervision(task)))


def zero_resource(task: Task) -> Induced:
    network = Network.load(task.combiner)
    projected = Projected.of(task)
    tagger = combined(task, projected, network)
    estimate = Estimate.of(task, projected.measures, tagger, network)
    tagger = tempered(tagger, estimate.inverse_temperature)
    return Induced(tagger, evidence_of(task, projected, tagger), estimate.findings())
