"""Split running text into sentences. A line break always ends one."""

from collections.abc import Iterable

import regex
import sentencex

from tagbridge.text.normalize import fold
from tagbridge.text.tokenize.tokenizer import Tokenizer

_INNER_STOP = regex.compile(r"\p{Sentence_Terminal}.")
_UNDETERMINED_LANGUAGE = "und"


def split_sentences(lines: Iterable[str], tokenizer: Tokenizer) -> list[str]:
    """The sentences of all lines, with single spaces between words."""
    sentences: list[str] = []
    for line in lines:
        # No white space is printable but the space itself.
        is_tidy = line.isprintable() and "  " not in line
        text = line.strip() if is_tidy else " ".join(line.split())
        if not _INNER_STOP.search(text):
            sentences.append(text)
            continue
        pieces = sentencex.segment(_UNDETERMINED_LANGUAGE, text)
        start = 0
        for index in range(1, len(pieces)):
            if _ends_sentence(pieces[index - 1], pieces[index], tokenizer):
                sentences.append("".join(pieces[start:index]).rstrip())
                start = index
        sentences.append("".join(pieces[start:]))
    return sentences


def _ends_sentence(before: str, after: str, tokenizer: Tokenizer) -> bool:
    """Overrule the splitter where it cuts a word or does not know this language's abbreviations."""
    if after[:1].islower() or (before[-1:].isascii() and not before.endswith(" ")):
        return False
    last = before.rstrip().rpartition(" ")[2].lstrip("(")
    return not (last.endswith(".") and fold(last) in tokenizer.exceptions)
