"""What a tagged text's words show of its spelling, even where it does not record its spaces."""

from collections import Counter, defaultdict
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
        if len(numbers) < FEWEST_WORDS or not may_be_letter(mark):
            return False
        if (mark, place) == ("'", 1) or mark == "-":  # they join any word, and mark clitics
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
    if not (rules.unspaced or rules.phrases or TSHEGS[0] in "".join(text.corpus.vocabulary)):
        text = _with_spaced_words(text)
    if not text.corpus.word_count or (
        rules.unspaced and not (rules.by_syllable or has_segmenter())
    ):
        return rules
    gold, pieces = text.tokens.folded, rules.pieces(_running(text)).tokens.folded
    gold_ends, ends = _ends(gold), _ends(pieces)
    if gold_ends[-1] != ends[-1]:  # the text has tokens that are nothing but separators
        return rules
    shared = np.intersect1d(gold_ends, ends)
    first_word, first_piece = (np.searchsorted(each, shared) for each in (gold_ends, ends))
    sizes = np.diff(first_piece)
    is_joined = (np.diff(first_word) == 1) & (sizes > 1) & (sizes <= LONGEST_PHRASE)
    joined = first_piece[:-1][is_joined], sizes[is_joined]
    phrases = _usual_phrases(rules.phrases, pieces, *joined, np.isin(ends, gold_ends))
    if not rules.unspaced:
        return replace(rules, phrases=phrases)
    words, forms = gold.words(), pieces.words()
    cuts: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for k in np.flatnonzero(sizes == 1).tolist():
        cuts[forms[first_piece[k]]][tuple(words[first_word[k] : first_word[k + 1]])] += 1
    usual = {form: ways.most_common(1)[0][0] for form, ways in cuts.items() if has_unspaced(form)}
    exceptions = Exceptions.of({form: parts for form, parts in usual.items() if len(parts) > 1})
    return replace(rules, phrases=phrases, exceptions=rules.exceptions | exceptions)


def _with_spaced_words(text: Segmented) -> Segmented:
    """The sentences with a word that holds a space, or with the first part of one."""
    tokens = text.tokens.folded
    openings = {word.partition(" ")[0] for word in tokens.vocabulary if " " in word}
    if not openings:
        return Segmented.spaced(Corpus.from_sentences([]))
    is_opening = np.array([word.partition(" ")[0] in openings for word in tokens.vocabulary])
    return text.select(np.unique(tokens.sentence_of[is_opening[tokens.ids]]))


def _usual_phrases(
    known: Phrases, pieces: Corpus, starts: Ints, lengths: Ints, is_edge: Flags
) -> Phrases:
    """Of the `known` and those at `starts`, the ones that are not more often several words."""
    hashes, longest = piece_hashes(pieces), max(int(lengths.max(initial=0)), known.longest)
    as_one = Counter(sequence_hashes(hashes, starts, lengths).tolist())
    candidates = np.array([*as_one, *known.hashes], np.uint64)
    uses: Counter[int] = Counter()
    for length in range(2, longest + 1):
        spans = np.flatnonzero(is_edge[:-length] & is_edge[length:])
        found = sequence_hashes(hashes, spans, np.full(len(spans), length))
        uses.update(found[np.isin(found, candidates)].tolist())
    return Phrases(frozenset(h for h in candidates.tolist() if 2 * as_one[h] >= uses[h]), longest)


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
    sizes = [len("".join(word.split())) - sum(map(word.count, TSHEGS)) for word in text.vocabulary]
    return offsets_of(np.array(sizes, np.int64)[text.ids])
