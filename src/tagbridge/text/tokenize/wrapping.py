"""Read running text that is wrapped at a fixed width as paragraphs."""

from collections.abc import Sequence

import numpy as np

from tagbridge.text.tokenize.sentences import sentence_end
from tagbridge.text.tokenize.stops import is_lower
from tagbridge.text.tokenize.tokenizer import Tokenizer
from tagbridge.text.tokenize.unspaced import has_unspaced

NARROWEST, WIDEST = 16, 160
# A line is full if the next word would take it past this part of the width. Letters differ in
# width on a page, and so lines from one differ in length.
FULL = 0.85
# Of the lines that stop inside a sentence, the part that must be full.
LEAST_FULL = 0.75
# Where capitals tell nothing, so many such lines are needed.
AMPLE_BREAKS = 4
_TAIL = 12


def unwrapped(lines: Sequence[str], tokenizer: Tokenizer) -> list[str]:
    """Each wrapped paragraph moves onto its first line, and leaves its other lines blank."""
    lines = list(lines)
    if tokenizer.version == 1:
        return lines
    goes_on = _wrapped_lines(lines, tokenizer)
    first = 0
    for last, is_wrapped in enumerate(goes_on):
        if not is_wrapped:
            if last > first:
                paragraph = _joined([line.strip() for line in lines[first : last + 1]])
                lines[first : last + 1] = [paragraph, *[""] * (last - first)]
            first = last + 1
    return lines


def _wrapped_lines(lines: list[str], tokenizer: Tokenizer) -> list[bool]:
    """Which lines go on in the next. None do unless the breaks inside sentences keep to a width."""
    lengths = np.fromiter(map(len, map(str.rstrip, lines)), np.int64, len(lines))
    breaks = np.flatnonzero((lengths[:-1] > 0) & (lengths[1:] > 0))
    if not len(breaks):
        return []
    width = np.quantile(lengths[lengths > 0], 0.95, method="higher")
    if not NARROWEST <= width <= WIDEST:
        return []
    ends = sentence_end(tokenizer)
    is_closed = np.array(
        [
            any(end.end() == length for end in ends.finditer(line, max(length - _TAIL, 0), length))
            for line, length in zip(lines, lengths.tolist(), strict=True)
        ]
    )
    following = [lines[line + 1].split(maxsplit=1)[0] for line in breaks.tolist()]
    next_word = np.array([1 if has_unspaced(word) else len(word) for word in following])
    is_full = lengths[breaks] + 1 + next_word > FULL * width
    is_open, in_lower = ~is_closed[breaks], np.array([is_lower(word[0]) for word in following])
    # Short lines before a capital are headings and items of lists.
    telling = is_open & (is_full | in_lower | ~np.array([w[0].isupper() for w in following]))
    if not telling.any() or is_full[telling].mean() < LEAST_FULL:
        return []
    if not is_closed.any() or 2 * (is_full & is_open).sum() < is_full.sum():
        return []
    is_cased = any(word[0].isupper() for word in following) or in_lower.any()
    if is_cased and tokenizer.stops.capitals:
        if 2 * in_lower[telling].sum() < telling.sum():
            return []
    elif telling.sum() < AMPLE_BREAKS:
        return []
    goes_on = np.zeros(len(lines), np.bool_)
    goes_on[breaks] = is_full | (is_open & in_lower)
    return list(goes_on)


def _joined(lines: list[str]) -> str:
    """No space comes into an unspaced script, or after the hyphen of a word."""
    parts = [lines[0]]
    for line in lines[1:]:
        before = parts[-1]
        is_hyphenated = before[-1] == "-" and before[-2:-1].isalpha() and line[0].isalpha()
        is_glued = is_hyphenated or (has_unspaced(before[-4:]) and has_unspaced(line[0]))
        parts += [line] if is_glued else [" ", line]
    return "".join(parts)
