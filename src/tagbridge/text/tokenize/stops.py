"""What a language's full stops and capitals mean."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex

from tagbridge.text.normalize import canonical
from tagbridge.text.segmented import Segmented
from tagbridge.text.tokenize.plain import TSHEGS, is_mark

LONGEST_ABBREVIATION = 5
UNICODE_STOPS = r"\p{Sentence_Terminal}\u037e\u0f0d-\u0f11…"
FEWEST_LINES = 5
# A mark that ends this part of all lines ends sentences.
LEAST_FINAL = 0.3

# Those with a vowel; any short word of consonants, such as Dr or Mrs, is taken for one too.
_TITLES = {
    "Prof",
    "Rev",
    "Gen",
    "Gov",
    "Sen",
    "Hon",
    "Col",
    "Capt",
    "Mme",
    "Sra",
    "Ing",
    "Fig",
    "Vol",
}
_NO_VOWEL = regex.compile(r"[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tvxz]+")
_NO_STAND_IN = regex.compile(
    rf"[{UNICODE_STOPS}\p{{Pe}}\p{{Pf}}\p{{Pi}}\p{{Pd}}\"',،፣、，{TSHEGS}]"
)


@dataclass(frozen=True)
class Stops:
    """`marks` end sentences here, though not in Unicode.

    With `capitals`, no sentence starts in lower case. With `ordinals`, a small number takes a full
    stop. `final_words` look like initials or titles, but end sentences. With `attached`, the stop
    of an abbreviation is part of its word.
    """

    marks: str = ""
    capitals: bool = True
    ordinals: bool = False
    final_words: frozenset[str] = frozenset()
    attached: bool = True

    def is_initial_or_title(self, word: str) -> bool:
        return word.lower() not in self.final_words and looks_abbreviated(word)

    def attach(self, text: Segmented) -> Segmented:
        """Give a word its full stop where the sentence plainly goes on."""
        corpus = text.corpus
        if not self.attached or "." not in corpus.vocabulary:
            return text
        stops = np.flatnonzero(corpus.ids[1:-1] == corpus.vocabulary.index(".")) + 1
        is_last = corpus.offsets[corpus.offsets.searchsorted(stops + 1)] == stops + 1
        stops = stops[~text.space_after[stops - 1] & ~is_last]
        if text.multiwords:
            stops = stops[~text.in_multiword[stops - 1]]
        before, after = (corpus.ids[stops + step].tolist() for step in (-1, 1))
        words = corpus.vocabulary
        pairs = list(zip(before, after, strict=True))
        kept = {pair for pair in set(pairs) if self._goes_on(words[pair[0]], words[pair[1]])}
        starts = stops[np.fromiter(map(kept.__contains__, pairs), np.bool_, len(pairs))] - 1
        return text.fused(starts, np.full(len(starts), 2))

    def _goes_on(self, word: str, following: str) -> bool:
        if len(word) > LONGEST_ABBREVIATION or not word[-1].isalnum():
            return False
        return following == "," or (self.capitals and is_lower(following[0]))


def is_lower(character: str) -> bool:
    """False for Georgian, whose letters count as lower case but have no capitals to start with."""
    return character.islower() and character != character.title()


@lru_cache(1 << 14)
def looks_abbreviated(word: str) -> bool:
    """Whether a word before a full stop is an initial, or a title that many languages borrow."""
    word = canonical(word)
    if not word.isalpha() or is_lower(word[0]) or len(word) > LONGEST_ABBREVIATION:
        return False
    if len(word) == 1:
        return unicodedata.east_asian_width(word) != "W"
    return word.istitle() and (word in _TITLES or _NO_VOWEL.fullmatch(word) is not None)


def learned_stops(
    firsts: Mapping[str, int], lasts: Mapping[str, int], letters: str, ordinals: bool
) -> Stops:
    """From how often each run of text without spaces starts a line, and ends one."""
    lines = sum(firsts.values())
    in_lower = sum(uses for chunk, uses in firsts.items() if is_lower(chunk[0]))
    finals: Counter[str] = Counter()
    final_words: Counter[str] = Counter()
    for chunk, uses in lasts.items():
        finals[chunk[-1]] += uses
        if chunk[-1] == "." and looks_abbreviated(chunk[:-1]):
            final_words[chunk[:-1].lower()] += uses
    common = (
        mark for mark, uses in finals.items() if uses >= max(FEWEST_LINES, LEAST_FINAL * lines)
    )
    return Stops(
        marks=stand_ins(mark for mark in common if mark not in letters),
        capitals=lines < FEWEST_LINES or 5 * in_lower < 3 * lines,
        ordinals=ordinals,
        final_words=frozenset(w for w, uses in final_words.items() if uses >= max(3, lines / 1000)),
    )


def stand_ins(marks: Iterable[str]) -> str:
    """Of marks that end many lines, those that may be typed in place of a stop."""
    return "".join(sorted({m for m in marks if is_mark(m) and not _NO_STAND_IN.match(m)}))
