"""What every method is given and gives, and where to find each by name."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tagbridge.projection.task import Task as Task
from tagbridge.runtime.registry import Registry
from tagbridge.taggers.contract import Tagger
from tagbridge.text.evidence import Evidence


@dataclass(frozen=True, eq=False)
class Induced:
    """A tagger, and what was projected onto the task's target if the method projects tags.

    `findings` is plain data for the model's record. Its `messages` are for the user to read.
    `kept` is a slower tagger to save in place of `tagger`, which still makes the glossary.
    """

    tagger: Tagger
    projected: Evidence | None = None
    findings: dict[str, Any] = field(default_factory=dict)
    kept: Tagger | None = None


Method = Callable[[Task], Induced]

METHODS: Registry[Method] = Registry(
    "method",
    {
        "default": "tagbridge.methods.default:induce",
        "huck": "tagbridge.methods.huck:induce",
        "yarowsky-ngai": "tagbridge.methods.yarowsky_ngai:induce",
        "das-petrov": "tagbridge.methods.das_petrov:induce",
        "agic": "tagbridge.methods.agic:induce",
        "mishra": "tagbridge.methods.mishra:induce",
    },
    internal={"encoder": "tagbridge.methods.encoder:induce"},
)
