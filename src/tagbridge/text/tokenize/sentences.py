"""Split running text into sentences. A line break always ends one."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cache
from itertools import chain

import numpy as np
import regex

from tagbridge.errors import UsageError
from tagbridge.text.normalize import fold, has_letter
from tagbridge.text.runs import Runs
from tagbridge.text.tokenize.plain import Letters, written
from tagbridge.text.tokenize.stops import LONGEST_ABBREVIATION, UNICODE_STOPS, is_lower
from tagbridge.text.tokenize.tokenizer import LONGEST_WORD, Tokenizer

# A longer quotation is a speech, with sentences of its own.
LONGEST_QUOTATION = 200
# In a script without capitals, so few words after a quotation say who spoke.
LONGEST_ATTRIBUTION = 4

_SPACE, _ODD_SPACE, _STOP, _STAND_IN, _SCRIPT_WITH_STAND_INS = range(1, 6)
_DANDA_SCRIPTS = r"\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Oriya}"
# What keyboards have in place of a script's own marks.
_STAND_INS = rf"""
      \u1361\x20?\u1361 | :: (?<=\p{{Ethiopic}}\x20?::) | : (?<=\p{{Armenian}}[»"”)]?:)
    | ; (?<=\p{{Greek}}\p{{M}}?[»"”)]?;) | \| (?<=[{_DANDA_SCRIPTS}]\x20?\|)
"""
_CLOSERS = r"\p{Pe}\p{Pf}\p{Pi}\"'"
_FOOTNOTE = r"(?<=[^\d\s].[\"”’»]?) (?: \d{1,3} | \[\d{1,3}\] | [⁰¹²³⁴-⁹]{1,3} ){1,4}"
_QUOTED = regex.compile(
    rf"""
      \( [^()]{{1,{LONGEST_QUOTATION}}}+ \)
    | ["“„«「] (?<![\p{{L}}\p{{M}}\p{{N}}.,!?]") (?<!\p{{Hebrew}}.) (?!(?<=")\s)
      [^"“”„«»「」]{{1,{LONGEST_QUOTATION}}}+ ["”“»」] (?!(?<=["“])[\p{{Lu}}\p{{Ll}}\p{{Hebrew}}])
    | ['‘] (?<!\S.) (?: [^'‘’] | ['’](?<=\p{{L}}.) ){{1,{LONGEST_QUOTATION}}}+ ['’] (?<=[.,!?].)
    """,
    regex.VERBOSE,
)
_NEXT_START = regex.compile(r"[\p{Ps}\p{Pi}\p{Pf}\p{Pd}\"'¿¡\x20]{0,8}+(.?)")
_LAST_WORD = regex.compile(r"[\p{L}\p{M}\p{N}.'’\"“”]*+", regex.REVERSE)
_DOTTED = regex.compile(r"(?:\p{L}\p{M}*+\.)+\p{L}\p{M}*+")
_OTHER_SCRIPT_STOP = regex.compile(r"[。！？｡။។៕\u0f0d-\u0f11።፧।॥]|\u1361\u1361")
_UNDETERMINED_LANGUAGE = "und"
_INNER_STOP = regex.compile(r"\p{Sentence_Terminal}.")


def split_sentences(lines: Iterable[str], tokenizer: Tokenizer) -> list[str]:
    """The sentences of all lines, with single spaces between words."""
    return list(chain.from_iterable(sentences_by_line(lines, tokenizer)))


def sentences_by_line(lines: Iterable[str], tokenizer: Tokenizer) -> list[list[str]]:
    """A blank line has one empty sentence."""
    lines = list(lines)
    found = [[line] for line in lines]
    for number in _unsure_lines(lines, tokenizer.stops.marks):
        line = lines[number]
        # No white space is printable but the space itself.
        text = line.strip() if line.isprintable() and "  " not in line else " ".join(line.split())
        if tokenizer.version == 1:
            found[number] = _first_rules(text, tokenizer)
        else:
            found[number] = _sentences(text, sentence_end(tokenizer), tokenizer)
    return found


def _unsure_lines(lines: list[str], marks: str) -> list[int]:
    """Those with a possible stop before their end, or with white space to tidy."""
    runs = Runs.of(lines)
    classes = runs.classes(_class_pattern(marks))
    stops = _STAND_IN if classes.max(initial=0) == _SCRIPT_WITH_STAND_INS else _STOP
    is_space, is_filled = classes == _SPACE, runs.ends > runs.starts
    is_unsure = (classes > _SPACE) & (classes <= stops)
    is_unsure[1:] |= is_space[1:] & is_space[:-1]
    firsts, lasts = runs.starts[is_filled], runs.ends[is_filled] - 1
    is_unsure[lasts] = is_space[lasts] | (classes[lasts] == _ODD_SPACE)
    is_unsure[firsts] |= is_space[firsts]
    return sorted(set(runs.ends.searchsorted(np.flatnonzero(is_unsure), "right").tolist()))


@cache
def _class_pattern(marks: str) -> regex.Pattern[str]:
    scripts = rf"\p{{Ethiopic}}\p{{Armenian}}\p{{Greek}}{_DANDA_SCRIPTS}"
    stops = UNICODE_STOPS + written(marks)
    return regex.compile(rf"( )|([\s\x1c-\x1f])|([{stops}])|([\u1361:;|])|([{scripts}])")


def sentence_end(tokenizer: Tokenizer) -> regex.Pattern[str]:
    """Stops, with the brackets, quotation marks and footnote numbers that follow them."""
    return _end_pattern(tokenizer.stops.marks, tokenizer.letters)


@cache
def _end_pattern(marks: str, letters: Letters) -> regex.Pattern[str]:
    stops = UNICODE_STOPS + written(marks)
    letter = rf"(?<!\p{{L}}\p{{M}}*[{written(letters.end)}])" if letters.end else ""
    return regex.compile(
        rf"""
        (?=[{stops}\u1361:;|])
        (?P<stop> (?: [{stops}]{letter} | {_STAND_INS} ) (?: [{stops}|] | \x20[{stops}](?!\w) )*+ )
        (?P<closers> (?: [{_CLOSERS}](?!(?<=[“«‘])\w) | \x20(?:[»”)\]"]|'')(?!\S) )*+ )
        (?: {_FOOTNOTE} (?=\x20|$) )?
        """,
        regex.VERBOSE,
    )


def _sentences(text: str, ends: regex.Pattern[str], tokenizer: Tokenizer) -> list[str]:
    sentences, start, quoted = [], 0, None
    for end in ends.finditer(text):
        if end.end() == len(text) or not _ends_sentence(text, start, end, ends, tokenizer):
            continue
        if quoted is None:
            quoted = [edge for each in _QUOTED.finditer(text) for edge in each.span()]
        if bisect_left(quoted, end.end()) % 2 == 0 or bisect_right(quoted, end.end()) % 2 == 0:
            sentences.append(text[start : end.end()].strip())
            start = end.end()
    return [*sentences, text[start:].strip()]


def _ends_sentence(
    text: str, start: int, end: regex.Match[str], ends: regex.Pattern[str], tokenizer: Tokenizer
) -> bool:
    stop, after, stops = end["stop"], end.end(), tokenizer.stops
    if text[after] != " " and not _OTHER_SCRIPT_STOP.match(stop):
        return False
    if end[0] in ".?!" and text[after + 1].isupper() and _ends_long_word(text, end.start()):
        return True
    following = _NEXT_START.match(text, after)[1]  # type: ignore[index]
    if not following or following in ",;:" or (stops.capitals and is_lower(following)):
        return False
    if end.start() - start < LONGEST_WORD and not has_letter(text[start : end.start()]):
        return False
    if not following.isupper():
        if stop[-1] == "…" or stop.endswith(".."):
            return False
        if end["closers"] and not stop.startswith("。") and _is_attribution(text, end, ends):
            return False
    if stop != "." or after > end.end("stop"):
        return True
    before = text[max(end.start() - LONGEST_WORD, 0) : end.start()].removesuffix(" ")
    word = _LAST_WORD.match(before)[0].lstrip("'’\"“”")  # type: ignore[index]
    if word.isdecimal():
        return not (stops.ordinals and len(word) <= 2)
    return not (
        stops.is_initial_or_title(word)
        or _DOTTED.fullmatch(word)
        or tokenizer.is_word(fold(f"{word}."))
    )


def _ends_long_word(text: str, end: int) -> bool:
    return end > LONGEST_ABBREVIATION and text[end - LONGEST_ABBREVIATION - 1 : end].isalpha()


def _is_attribution(text: str, end: regex.Match[str], ends: regex.Pattern[str]) -> bool:
    """Whether what follows a quotation belongs to the same sentence."""
    if end["stop"][-1] in "?!؟፧？！":
        return True
    limit = end.end() + LONGEST_ATTRIBUTION * LONGEST_WORD
    later = ends.search(text, end.end(), limit)
    return text.count(" ", end.end(), later.start() if later else limit) <= LONGEST_ATTRIBUTION


def _first_rules(text: str, tokenizer: Tokenizer) -> list[str]:
    """Version 1 asks sentencex, and overrules it where it cuts a word or an abbreviation."""
    if not _INNER_STOP.search(text):
        return [text]
    try:
        import sentencex
    except ImportError:
        raise UsageError(
            "a tagger of format 1 needs sentencex to split running text; "
            "run `pip install sentencex`, or build the tagger again"
        ) from None
    pieces = sentencex.segment(_UNDETERMINED_LANGUAGE, text)
    sentences, start = [], 0
    for index in range(1, len(pieces)):
        before, after = pieces[index - 1], pieces[index]
        if after[:1].islower() or (before[-1:].isascii() and not before.endswith(" ")):
            continue
        last = before.rstrip().rpartition(" ")[2].lstrip("(")
        if not (last.endswith(".") and fold(last) in tokenizer.exceptions):
            sentences.append("".join(pieces[start:index]).rstrip())
            start = index
    return [*sentences, "".join(pieces[start:])]
