"""Cut scripts that are written without spaces: by ICU's dictionaries, or into syllables."""

from collections.abc import Iterable
from importlib.util import find_spec

import regex

from tagbridge.errors import InputError

_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RUN = regex.compile(
    rf"([[{_SCRIPTS}]&&[\p{{L}}\p{{Nl}}]]"
    rf"[[[{_SCRIPTS}]&&[\p{{L}}\p{{Nl}}]]\p{{M}}\u30fc\u200c\u200d\u2060]*+)",
    regex.VERSION1,
)
# The letters that Shan, Mon, Karen and others add to those of Burmese, whose dictionary ICU has.
_NOT_BURMESE = regex.compile(r"[\u1022\u1028\u1033-\u1035\u105a-\u109d\ua9e0-\ua9fe\uaa60-\uaa7f]")
# A letter starts a syllable unless it is stacked, or its vowel is killed. In Yi, each is one.
_SYLLABLE_START = regex.compile(
    r"(?<=\p{L}\p{M}{0,8})(?<!\u1039)(?=[\p{Myanmar}&&\p{L}](?!\u1037?[\u1039\u103a]))"
    r"|(?<=\p{Myanmar})(?=[\p{L}--\p{Myanmar}])|(?<=\p{Yi})|(?=\p{Yi})",
    regex.VERSION1,
)
_SELDOM_ONE_LETTER = regex.compile(r"(?=\p{Lo})(?![ฯຯ])[\p{Thai}\p{Lao}\p{Khmer}]")
_YI = regex.compile(r"\p{Yi}")
# A name or a term may be quoted in any text. Only past this share does a text need the segmenter.
UNSPACED_SHARE = 0.1
NOT_BURMESE_SHARE = 0.02
FEWEST_WORDS = 200


def has_unspaced(chunk: str) -> bool:
    return not chunk.isascii() and _RUN.search(chunk) is not None


def is_unspaced(chunks: Iterable[str]) -> bool:
    """Whether more than the odd word of a text is in such a script."""
    text = "".join(chunks)
    return sum(map(len, _RUN.findall(text))) > UNSPACED_SHARE * len(text)


def lacks_dictionary(chunks: Iterable[str]) -> bool:
    """Whether a text is unspaced, ICU has no words for it, and its script shows its syllables."""
    text = "".join(chunks)
    return not text.isascii() and (
        len(_NOT_BURMESE.findall(text)) > NOT_BURMESE_SHARE * len(text)
        or len(_YI.findall(text)) > UNSPACED_SHARE * len(text)
    )


def cut_syllables(chunk: str) -> list[str]:
    return list(filter(None, _SYLLABLE_START.split(chunk)))


def crumb_share(words: Iterable[str]) -> float:
    """The part of the words that are one letter, in the scripts where that is seldom a word."""
    sizes = [len(word) for word in words if _SELDOM_ONE_LETTER.match(word)]
    return sizes.count(1) / len(sizes) if len(sizes) >= FEWEST_WORDS else 0


def has_segmenter() -> bool:
    return find_spec("icu4py") is not None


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
