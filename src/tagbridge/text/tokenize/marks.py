"""Learn from raw text which marks are letters: by where they stand, and by the words that never
occur without them."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import regex

from tagbridge.runtime.arrays import Flags, Floats, Ints
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import fold, respell_all
from tagbridge.text.tokenize.hashed import Split
from tagbridge.text.tokenize.plain import (
    MODIFIERS,
    NO_LETTERS,
    Letters,
    all_plain_tokens,
    is_mark,
)
from tagbridge.text.tokenize.unspaced import has_unspaced
from tagbridge.text.word_types import LETTERS, kinds

START, END = -1, 1
FEWEST_WORDS, MANY_WORDS = 3, 20
LEAST_EDGE_RATE = 0.0005
# An elided word is never last in its clause. Of words that end in a letter, this part or more are.
LEAST_BEFORE_PAUSE = 0.03
# How often a word that has a mark at its edge must have it again. Less will do for an apostrophe
# that has no partner at the other edge, as a quotation mark would.
BOUND, BOUND_IF_UNPAIRED, UNPAIRED = 0.7, 0.35, 4
# Inside words: the least part of the mark's uses, and of all words unless the translation lacks it.
LEAST_INSIDE, LEAST_RATE = 0.15, 0.002
# One word has a mark of its own if it nearly always does, or far more often than words at large.
NEARLY_ALWAYS, OFTEN, ABOVE_CHANCE = 0.85, 0.1, 30

# These are also typed for length, clicks and the glottal stop.
TYPED_STOPS = ":!?"
_NEVER_LETTER = regex.compile(
    r"[[\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Pd}\p{Pc}\p{Terminal_Punctuation}\p{Tibetan}…\ufffd]--[:!?\-]]|"
    + MODIFIERS,
    regex.VERSION1,
)


class Edge(NamedTuple):
    """For each word, its uses with a mark at one edge, and all its uses."""

    marked: Floats
    uses: Floats

    @property
    def boundness(self) -> float:
        """The chance that another use of a marked word is marked too."""
        again = (self.marked > 0) & (self.uses > 1)
        # Roots, so that one common word does not decide.
        marked, uses, weights = self.marked[again], self.uses[again], self.marked[again] ** 0.5
        if (marked > 1).sum() < FEWEST_WORDS:
            return 0.0
        return float(np.average((marked - 1) / (uses - 1), weights=weights))


@dataclass(frozen=True, eq=False)
class Tokens:
    """The folded plain tokens of each distinct chunk of a text, as a sentence."""

    chunks: Corpus
    tokens: Corpus
    letters: Letters

    @classmethod
    def of(cls, chunks: Corpus, letters: Letters = NO_LETTERS) -> Self:
        return cls(chunks, all_plain_tokens(respell_all(fold, chunks.vocabulary), letters), letters)

    def with_letters(self, letters: Letters) -> "Tokens":
        return self if letters == self.letters else Tokens.of(self.chunks, letters)

    def counted(self, chunk_uses: Ints, places: Ints | slice = slice(None)) -> Floats:
        """How often each token is used at some places among the tokens."""
        weights = chunk_uses[self.tokens.sentence_of[places]]
        counts = np.bincount(self.tokens.ids[places], weights, len(self.tokens.vocabulary))
        return counts.astype(np.float64, copy=False)

    @cached_property
    def uses(self) -> Floats:
        return self.counted(self.chunks.counts)

    @cached_property
    def kinds(self) -> Ints:
        return kinds(self.tokens.vocabulary) if self.tokens.vocabulary else np.zeros(0, np.int64)

    @cached_property
    def inside_lines(self) -> Ints:
        """The uses of each chunk that do not end a line."""
        chunks = self.chunks
        last = chunks.ids[chunks.offsets[1:][chunks.lengths > 0] - 1]
        return chunks.counts - np.bincount(last, minlength=len(chunks.vocabulary))

    @cached_property
    def inside_sentences(self) -> Ints:
        """The uses of each chunk that neither a line's end nor a capital follows."""
        chunks = self.chunks
        goes_on = np.array([c[0].isalpha() and not c[0].istitle() for c in chunks.vocabulary])
        follows = np.append(goes_on[chunks.ids], False)
        follows[chunks.offsets] = False
        return np.bincount(chunks.ids[follows[1:]], minlength=len(goes_on))

    @cached_property
    def uncapitalised(self) -> Ints:
        """The uses of each chunk with no capital, such as a quotation starts with."""
        is_small = np.array([chunk == chunk.lower() for chunk in self.chunks.vocabulary])
        uses: Ints = self.chunks.counts * is_small
        return uses

    def places(self, mark: str) -> tuple[Ints, Flags, Flags]:
        """Where a mark stands, and whether a word touches it on its left and on its right."""
        tokens = self.tokens
        number = tokens.vocabulary.index(mark) if mark in tokens.vocabulary else -1
        places = np.flatnonzero(tokens.ids == number)
        chunk = tokens.sentence_of[places]
        left, right = places > tokens.offsets[chunk], places + 1 < tokens.offsets[chunk + 1]
        for touches, step in ((left, -1), (right, 1)):
            touches[touches] = self.kinds[tokens.ids[places[touches] + step]] == LETTERS
        return places, left, right

    def edge(self, mark: str, side: int, chunk_uses: Ints | None = None) -> Edge:
        places, left, right = self.places(mark)
        words = places[left & ~right] - 1 if side == END else places[right & ~left] + 1
        if chunk_uses is not None:
            return Edge(self.counted(chunk_uses, words), self.uses)
        if side == END and mark in TYPED_STOPS:
            inside = self.inside_sentences
            return Edge(self.counted(inside, words), self.counted(inside))
        return Edge(self.counted(self.chunks.counts, words), self.uses)


def may_be_letter(mark: str) -> bool:
    return len(mark) == 1 and is_mark(mark) and not _NEVER_LETTER.match(mark)


def learned_letters(text: Tokens, translation: Sequence[str] = ()) -> Letters:
    words = text.tokens.vocabulary
    marks = (words[k] for k in np.flatnonzero((text.kinds != LETTERS) & (text.uses > 4)).tolist())
    found = {mark: _letter_at(text, mark, translation) for mark in marks if may_be_letter(mark)}
    return Letters(*("".join(sorted(m for m, at in found.items() if at[k])) for k in range(3)))


def given_letters(text: Tokens, marks: str) -> Letters:
    """They are letters anywhere, unless the text shows that one also ends sentences."""
    marks = "".join(sorted(set(filter(is_mark, fold(marks)))))
    return Letters(marks, marks, "".join(mark for mark in marks if not _ends_lines(text, mark)))


def _ends_lines(text: Tokens, mark: str) -> bool:
    if mark not in f"{TYPED_STOPS}.,;":
        return False
    uses, inside = (
        text.edge(mark, END, each).marked.sum() for each in (text.chunks.counts, text.inside_lines)
    )
    return bool(uses - inside >= FEWEST_WORDS and 2 * inside < uses)


def _letter_at(text: Tokens, mark: str, translation: Sequence[str]) -> tuple[bool, bool, bool]:
    """Whether a mark is a letter at the start of words, inside them and at their end."""
    places, left, right = text.places(mark)
    uses = text.chunks.counts[text.tokens.sentence_of[places]]
    edges, words = [text.edge(mark, side) for side in (START, END)], text.uses.sum()
    bound = [edge.boundness * (edge.marked.sum() >= LEAST_EDGE_RATE * words) for edge in edges]
    # One after a stop closes a quotation too.
    opening, closing = uses[right & ~left].sum(), uses[~right].sum()
    unpaired = opening > UNPAIRED * closing, uses[left & ~right].sum() > UNPAIRED * opening
    if mark == "'":
        start, end = (
            share >= (BOUND_IF_UNPAIRED if alone else BOUND)
            for share, alone in zip(bound, unpaired, strict=True)
        )
        chunk_ends = places + 1 == text.tokens.offsets[text.tokens.sentence_of[places] + 1]
        unpaused = text.inside_lines[text.tokens.sentence_of[places[left & chunk_ends]]].sum()
        is_elision = unpaused > (1 - LEAST_BEFORE_PAUSE) * edges[1].marked.sum()
        end &= not is_elision or (edges[1].marked > 1).sum() >= MANY_WORDS
        return start, start or end, end
    start, end = (share >= BOUND for share in bound)
    if mark == '"':
        start, end = start and unpaired[0], end and unpaired[1]
    if mark == "-" and (start or end):  # a tone mark, unless it is mostly a hyphen
        inner = text.uses[["-" in word[1:-1] for word in text.tokens.vocabulary]].sum()
        start, end = start and opening > inner, end and closing > inner
    inside = _uses_inside_words(text, places, left & right, uses)
    if not (start or end or inside):
        return False, False, False
    translated = sum(line.count(mark) for line in translation) / uses.sum()
    is_common = inside >= LEAST_RATE * words
    middle = bool(inside) and (is_common or (bool(translation) and translated < 0.1))
    if not (middle and is_common) and translated > 0.5:
        return False, False, False
    middle = middle or start or end
    if mark in TYPED_STOPS or mark in '/&"-' or unicodedata.category(mark) == "Sc":
        return start, middle, end
    return middle, middle, middle


def _uses_inside_words(text: Tokens, places: Ints, between: Flags, uses: Ints) -> int:
    """Zero if a mark is between letters too seldom, or only where a space was left out."""
    inner, tokens = places[between], text.tokens
    if len(inner) < FEWEST_WORDS or uses[between].sum() < LEAST_INSIDE * uses.sum():
        return 0
    if 2 * sum(has_unspaced(tokens.vocabulary[k]) for k in tokens.ids[inner - 1]) > len(inner):
        return 0
    elsewhere = text.chunks.counts.copy()
    elsewhere[tokens.sentence_of[inner]] = 0
    is_word = text.counted(elsewhere) > 0
    parts_words = is_word[tokens.ids[inner - 1]] & is_word[tokens.ids[inner + 1]]
    return 0 if parts_words.mean() > 0.5 else int(uses[between].sum())


def marked_words(text: Tokens, plain: Tokens, marks: str) -> dict[str, Split]:
    """Words that keep a mark at an edge where it is not always a letter, and the reverse.

    `text` is split with its letters, and `plain` without them.
    """
    letters, words = text.letters, text.tokens.vocabulary
    found: dict[str, Split] = {}
    for mark in marks:
        for side, always in ((START, letters.start), (END, letters.end)):
            if mark not in always and (mark, side) != ("-", END):
                own = [words[k] for k in np.flatnonzero(_own_mark(text, mark, side)).tolist()]
                forms = [word + mark if side == END else mark + word for word in own]
                found |= {form: Split((form,)) for form in forms}
    if "'" in letters.start + letters.end:  # a quotation mark never takes these apart
        seldom = _seldom_marked(plain, "'", START) | _seldom_marked(plain, "'", END)
        forms = [w for w in words if "'" in (w[0], w[-1]) and w.strip("'") not in seldom]
        found |= {form: Split((form,)) for form in forms if len(form) > 1}
    for mark in set(TYPED_STOPS) & set(letters.end):
        found |= {word + mark: Split((word, mark)) for word in _seldom_marked(plain, mark, END, 0)}
    return found


def _seldom_marked(plain: Tokens, mark: str, side: int, least: int = 1) -> set[str]:
    marked, uses = plain.edge(mark, side)
    chosen = (marked >= least) & (marked < OFTEN * uses) & (uses > 1) & (plain.kinds == LETTERS)
    return {plain.tokens.vocabulary[k] for k in np.flatnonzero(chosen).tolist()}


def _own_mark(text: Tokens, mark: str, side: int) -> Flags:
    marked, uses = text.edge(mark, side)
    own: Flags = marked >= np.maximum(4, NEARLY_ALWAYS * uses)
    if mark in TYPED_STOPS or not (marked >= 10).any():
        return own
    if side == START:
        marked = text.edge(mark, side, text.uncapitalised).marked
    often = marked >= np.maximum(10, OFTEN * uses)
    chance = marked[~often].sum() / max(uses[~often].sum(), 1)
    own |= often & (marked > ABOVE_CHANCE * chance * uses)
    return own
