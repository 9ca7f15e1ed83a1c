"""Split runs of text without spaces by Unicode classes alone."""

from collections.abc import Sequence

import numpy as np
import regex

from tagbridge.runtime.arrays import Ints
from tagbridge.runtime.jit import kernel
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import APOSTROPHES, HYPHENS
from tagbridge.text.runs import Runs

_HIDDEN = r"\p{Default_Ignorable_Code_Point}"
_BODY = rf"[\p{{L}}\p{{N}}][\p{{L}}\p{{M}}\p{{N}}{_HIDDEN}]*+"
# A middle dot, geresh or gershayim joins letters, as an apostrophe or a hyphen does.
_JOINER = rf"[{regex.escape(APOSTROPHES + HYPHENS)}_\u00b7\u05f3\u05f4]\p{{M}}*+"
_TOKEN = regex.compile(
    rf"""
      (?:https?://|www\.) \S* [\w/]
    | \w[\w.+-]{{0,63}} @ \w[\w-]{{0,63}} (?:\.\w[\w-]{{0,63}})+
    | (?:\p{{L}}\p{{M}}*+\.){{2,}}
    | {_BODY} (?: (?: {_JOINER} | (?<=\d)[.,:/\u066b\u066c](?=\d) ) {_BODY} )*+
    | \.+ | -+ | \X
    """,
    regex.VERBOSE,
)
BLANK = regex.compile(rf"[{_HIDDEN}\p{{Cc}}]*+")

_CLASSES = regex.compile(
    rf"(?![{_HIDDEN}\p{{Pc}}/@\u02bc\u02bb])"
    r"(?:(\p{M})|(?![\p{GCB=Extend}\p{GCB=SpacingMark}])([\p{L}\p{N}])|(\p{P}))"
)
_OTHER, _MARK, _LETTER, _SIGN = range(4)


def plain_tokens(chunk: str) -> list[str]:
    if chunk.isalpha():
        return [chunk]
    if chunk[:-1].isalpha() and chunk[-1] in ",.:;!?":
        return [chunk[:-1], chunk[-1]]
    return [token for token in _TOKEN.findall(chunk) if not BLANK.fullmatch(token)]


def simple_tokens(chunks: Sequence[str]) -> Corpus:
    """The `plain_tokens` of each chunk that is one word amid punctuation; none for the others."""
    runs = Runs.of(chunks)
    starts, ends, offsets = _simple(runs.characters, runs.classes(_CLASSES), runs.starts, runs.ends)
    ids, vocabulary = Runs(runs.characters, starts, ends).interned()
    return Corpus(ids, offsets, vocabulary)


def all_plain_tokens(chunks: Sequence[str]) -> Corpus:
    """The `plain_tokens` of each chunk, as a sentence."""
    simple = simple_tokens(chunks)
    others = np.flatnonzero(simple.lengths == 0)
    return simple.replaced(others, [plain_tokens(chunks[other]) for other in others.tolist()])


@kernel
def _simple(characters: Ints, classes: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
    firsts, stops = np.empty(len(classes), np.int64), np.empty(len(classes), np.int64)
    offsets = np.zeros(len(starts) + 1, np.int64)
    for chunk in range(len(starts)):
        found, words, in_word = offsets[chunk], 0, False
        for place in range(starts[chunk], ends[chunk]):
            kind = classes[place]
            if in_word and (kind == _LETTER or kind == _MARK):  # noqa: SIM109
                stops[found - 1] = place + 1
                continue
            in_word = kind == _LETTER
            words += in_word
            repeats = place > starts[chunk] and characters[place] == characters[place - 1]
            if kind < _LETTER or words > 1 or repeats:
                found = offsets[chunk]
                break
            firsts[found], stops[found] = place, place + 1
            found += 1
        offsets[chunk + 1] = found
    return firsts[: offsets[-1]], stops[: offsets[-1]], offsets
