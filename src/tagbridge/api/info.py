"""What a tagger was trained on, and how."""

from typing import Any

from tagbridge.pipeline.arguments import ModelLike, as_model
from tagbridge.text.tokenize.describing import spelling_messages


def info(model: ModelLike) -> dict[str, Any]:
    """The model's record, with its kind of tagger, its tags and the size of its vocabulary."""
    loaded = as_model(model)
    answers = loaded.glossary.answers.values() if loaded.glossary else ()
    return {
        "tagger": loaded.tagger.name,
        "column": loaded.column,
        "tags": list(loaded.tags),
        "known_words": len(loaded.seen.words),
        "reviewed_words": None if loaded.absent else sum(map(bool, answers)),
        "letters": loaded.tokenizer.letters.marks,
        "spelling": spelling_messages(loaded.tokenizer),
        **loaded.record,
    }
