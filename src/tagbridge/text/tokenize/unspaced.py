"""Find the words of scripts that are written without spaces, with ICU's dictionaries."""

from collections.abc import Iterable

import regex

from tagbridge.errors import InputError

_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RUN = regex.compile(
    rf"([[{_SCRIPTS}]&&[\p{{L}}\p{{Nl}}]]"
    rf"[[[{_SCRIPTS}]&&[\p{{L}}\p{{Nl}}]]\p{{M}}\u30fc\u200c\u200d\u2060]*+)",
    regex.VERSION1,
)
# A name or a term may be quoted in any text. Only past this share does a text need the segmenter.
UNSPACED_SHARE = 0.1


def has_unspaced(chunk: str) -> bool:
    return not chunk.isascii() and _RUN.search(chunk) is not None


def is_unspaced(chunks: Iterable[str]) -> bool:
    """Whether more than the odd word of a text is in such a script."""
    text = "".join(chunks)
    return sum(map(len, _RUN.findall(text))) > UNSPACED_SHARE * len(text)


def cut_unspaced(chunk: str) -> list[str]:
    """The words of the unspaced runs, and whatever lies between the runs."""
    try:
        from icu4py.breakers import WordBreaker
    except ImportError:
        raise InputError(
            f"text such as {chunk[:10]!r} has no spaces between its words; run "
            "`pip install 'tagbridge[segment]'`, or put the spaces in and use --pretokenized"
        ) from None
    pieces: list[str] = []
    for number, piece in enumerate(_RUN.split(chunk)):
        pieces += WordBreaker(piece, "und") if number % 2 else [piece]
    return list(filter(None, pieces))
