"""What a tagger was trained on, and how."""

from typing import Any

from tagbridge.formats.modelfile import unpack_strings
from tagbridge.pipeline.arguments import ModelLike, as_model


def info(model: ModelLike) -> dict[str, Any]:
    """The model's record, with its kind of tagger, its tags and the size of its vocabulary."""
    loaded = as_model(model)
    return {
        "tagger": loaded.tagger.name,
        "column": loaded.column,
        "tags": list(loaded.tags),
        "known_words": len(unpack_strings(loaded.seen.packed_words)),
        "reviewed_words": sum(map(bool, loaded.glossary.answers.values()))
        if loaded.glossary
        else 0,
        **loaded.record,
    }
