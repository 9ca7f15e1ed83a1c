"""What a tagged text's words show of its spelling, even where it does not record its spaces."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import regex

from tagbridge.runtime.arrays import Flags, Ints, offsets_of
from tagbridge.text.corpus import Corpus
from tagbridge.text.segmented import Segmented
from tagbridge.text.tokenize.elisions import LONGEST_CLITIC
from tagbridge.text.tokenize.hashed import (
    LONGEST_PHRASE,
    Exceptions,
    Phrases,
    piece_hashes,
    sequence_hashes,
)
from tagbridge.text.tokenize.marks import FEWEST_WORDS, LEAST_BEFORE_PAUSE, may_be_letter
from tagbridge.text.tokenize.plain import TSHEGS, Letters
from tagbridge.text.tokenize.tokenizer import Tokenizer
from tagbridge.text.tokenize.unspaced import has_segmenter, has_unspaced
from tagbridge.text.word_types import PUNCTUATION, kinds

_MARKS_BY_LETTERS = regex.compile(r"(?<=[\p{L}\p{M}])[\p{P}\p{S}]|[\p{P}\p{S}](?=\p{L})")
_TIBETAN = regex.compile(r"\p{Tibetan}")
_PREFIX = regex.compile(rf"[\p{{L}}\p{{M}}]{{1,{LONGEST_CLITIC - 1}}}['-]")
_SUFFIX = regex.compile(
    rf"\p{{L}}?'\p{{L}}|'\p{{L}}{{2}}|-[\p{{L}}\p{{M}}]{{1,{LONGEST_CLITIC - 1}}}"
)


def listed_letters(text: Segmented) -> Letters:
    """The marks that are more often part of a word than a token of their own."""
    tokens = text.tokens.folded
    words, uses = tokens.vocabulary, tokens.counts
    found: list[dict[str, list[int]]] = [{}, {}, {}]
    for number, word in enumerate(words):
        for mark in () if word.isalpha() or "." in word else _MARKS_BY_LETTERS.finditer(word):
            place = 0 if mark.start() == 0 else 2 if mark.end() == len(word) else 1
            found[place].setdefault(mark[0], []).append(number)

    def is_letter(mark: str, place: int, numbers: list[int]) -> bool:
        if len(numbers) < FEWEST_WORDS or not may_be_letter(mark) or (mark, place) == ("'", 1):
            return False
        if uses[numbers].sum() <= (uses[words.index(mark)] if mark in words else 0):
            return False
        if mark == "'" and place == 0:
            return sum(not _SUFFIX.fullmatch(words[k]) for k in numbers) > FEWEST_WORDS
        if mark == "'":
            paused = _uses(tokens, _before_pause(tokens))[numbers]
            return bool(paused.sum() > max(1, LEAST_BEFORE_PAUSE * uses[numbers].sum()))
        return True

    start, middle, end = (
        {mark for mark, numbers in marks.items() if is_letter(mark, place, numbers)}
        for place, marks in enumerate(found)
    )
    return Letters(*("".join(sorted(marks)) for marks in (start, start | middle | end, end)))


def listed_clitics(text: Segmented, letters: Letters) -> tuple[set[str], set[str]]:
    """Where every word has a space after it, those that look like `l'` and `'s` are clitics."""
    if not text.space_after.all():
        return set(), set()
    tokens = text.tokens.folded
    pause = _before_pause(tokens)
    last, first = _uses(tokens, pause), _uses(tokens, np.roll(pause, 1))
    odd = [(k, word) for k, word in enumerate(tokens.vocabulary) if "'" in word or "-" in word]
    return (
        {w for k, w in odd if _PREFIX.fullmatch(w) and w[-1] not in letters.end and not last[k]},
        {w for k, w in odd if _SUFFIX.fullmatch(w) and w[0] not in letters.start and not first[k]},
    )


def _before_pause(tokens: Corpus) -> Flags:
    is_pause = kinds(tokens.vocabulary) == PUNCTUATION
    is_pause &= [word not in '"“«(' for word in tokens.vocabulary]
    pauses = np.append(is_pause[tokens.ids], True)
    pauses[tokens.offsets] = True
    return pauses[1:]


def _uses(tokens: Corpus, chosen: Flags) -> Ints:
    return np.bincount(tokens.ids[chosen], minlength=len(tokens.vocabulary))


def listed_phrases(rules: Tokenizer, text: Segmented) -> Tokenizer:
    """Join the pieces that the text mostly has as one word, and cut those it has as several."""
    gold = text.tokens.folded
    if not rules.unspaced and not any(map("".join(gold.vocabulary).__contains__, f" {TSHEGS}")):
        return rules
    if not gold.word_count or (rules.unspaced and not (rules.by_syllable or has_segmenter())):
        return rules
    pieces = rules.pieces(_running(text)).corpus.folded
    gold_ends, ends = _ends(gold), _ends(pieces)
    if gold_ends[-1] != ends[-1]:  # the text has tokens that are nothing but separators
        return rules
    shared = np.intersect1d(gold_ends, ends)
    first_word, first_piece = (np.searchsorted(each, shared) for each in (gold_ends, ends))
    word_counts, piece_counts = np.diff(first_word), np.diff(first_piece)
    is_joined = (word_counts == 1) & (piece_counts > 1) & (piece_counts <= LONGEST_PHRASE)
    hashes, lengths = piece_hashes(pieces), piece_counts[is_joined]
    joined = Counter(sequence_hashes(hashes, first_piece[:-1][is_joined], lengths).tolist())
    apart: Counter[int] = Counter()
    longest = max(int(lengths.max(initial=0)), rules.phrases.longest)
    edges = np.isin(ends, gold_ends)
    for length in range(2, longest + 1):
        starts = np.flatnonzero(edges[:-length] & edges[length:])
        apart.update(sequence_hashes(hashes, starts, np.full(len(starts), length)).tolist())
    kept = (h for h in {*joined, *rules.phrases.hashes} if 2 * joined[h] >= apart[h])
    words, forms = gold.words(), pieces.words()
    cuts: dict[str, Counter[tuple[str, ...]]] = {}
    for k in np.flatnonzero(piece_counts == 1).tolist() if rules.unspaced else ():
        ways = cuts.setdefault(forms[first_piece[k]], Counter())
        ways[tuple(words[first_word[k] : first_word[k + 1]])] += 1
    usual = {form: ways.most_common(1)[0][0] for form, ways in cuts.items() if has_unspaced(form)}
    exceptions = Exceptions.of({form: parts for form, parts in usual.items() if len(parts) > 1})
    phrases = Phrases(frozenset(kept), longest)
    return replace(rules, phrases=phrases, exceptions=rules.exceptions | exceptions)


def _running(text: Segmented) -> list[str]:
    """Each sentence as it would be written, with no spaces inside an unspaced script."""
    tokens = text.tokens
    unspaced = np.array(list(map(has_unspaced, tokens.vocabulary)))[tokens.ids]
    spaces = text.space_after_token & ~(unspaced & np.roll(unspaced, -1))
    # A Tibetan word may be listed without the dot that parts it from the next.
    spaces |= np.array([bool(_TIBETAN.match(word)) for word in tokens.vocabulary])[tokens.ids]
    words = [
        word + " " * space for word, space in zip(tokens.words(), spaces.tolist(), strict=True)
    ]
    return ["".join(words[start:stop]) for start, stop in pairwise(tokens.offsets.tolist())]


def _ends(text: Corpus) -> Ints:
    """How many characters other than separators come before each word, and in all."""
    sizes = [sum(not (c.isspace() or c in TSHEGS) for c in word) for word in text.vocabulary]
    return offsets_of(np.array(sizes, np.int64)[text.ids])
