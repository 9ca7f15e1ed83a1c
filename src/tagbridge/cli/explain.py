from collections.abc import Iterator
from typing import TYPE_CHECKING

import tagbridge
from tagbridge.cli.messages import printable
from tagbridge.cli.options import GENERAL, General
from tagbridge.cli.printing import show, show_json, table

if TYPE_CHECKING:
    from tagbridge.glossary import Entry

GUESSES_SHOWN = 3


def explain(model: str, word: str, /, *, json: bool = False, general: General = GENERAL) -> None:
    """Show why a word gets its tags.

    Example: `tagbridge explain hau.tagger da`

    Parameters
    ----------
    model
        A saved tagger.
    word
        A word of its language. Put `--` before one that starts with a hyphen.
    json
        Print JSON, for programs.
    """
    found = tagbridge.explain(model, word)
    if json:
        show_json(found.to_json())
        return
    entry, word = found.entry, printable(found.word)
    if entry and entry.count:
        blocks = [f"Uses of {word} in the training text: {entry.count:,}", *_evidence(entry)]
    elif found.is_known:
        blocks = [f"{word} is in the training text, but this model comes with no account of it."]
    else:
        blocks = [f"{word} is not in the training text, so its spelling and context decide."]
    if entry and entry.answer:
        blocks.append(printable(f"Reviewed: the answer was {', '.join(entry.answer)}."))
    elif entry:
        blocks.append("Not reviewed." if entry.answer is None else "Reviewed, and left blank.")
    if not (entry and entry.count):
        guesses = [(tag, 100 * chance) for tag, chance in found.alone.items()][:GUESSES_SHOWN]
        blocks.append(table(("With no context", "%"), guesses))
    show(*blocks)


def _evidence(entry: "Entry") -> Iterator[str]:
    uses = [(tag, count, 100 * count / entry.count) for tag, count in entry.tags.items()]
    yield table(("Tagged as", "Times", "%"), uses)
    if entry.translations:
        yield table(("Source word", "Its tag", "Links"), entry.translations)
    else:
        yield "No source word is surely linked to it, so its spelling and context decide."
    for example in entry.examples:
        yield "\n".join(f"  {printable(line)}" for line in example if line)
