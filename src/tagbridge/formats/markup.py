"""Join the text that is left when markup is taken out."""

import regex

GAP = "\0"
"""Stands where a note or a code was. No file that is read holds it."""

_BETWEEN_WORDS = regex.compile(
    r"(?V1)(?<=[\w,.;:!?\p{Sentence_Terminal}\p{Pe}»”])\0++"
    r"(?=[[\p{L}\p{N}\p{Ps}«“¿¡]"
    r"--[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}\u3000-\u303f\uff00-\uffef]])"
)


def without_gaps(text: str) -> str:
    """A gap parts two words, but not a word and its punctuation. Spaces become single."""
    if GAP in text:
        text = _BETWEEN_WORDS.sub(" ", text).replace(GAP, "")
    return " ".join(text.split())
