"""Match a dictionary's spellings with a text's, across letter case and tone marks."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping

import regex

from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import canonical, fold

DOTLESS, FOLDED_DOTTED = "\u0131", "i\u0307"

# Accents for level and contour tones, tone letters and raised digits. A tilde is for nasality.
_TONES = regex.compile(
    r"[\u0300-\u0302\u0304\u030b-\u030d\u030f\u1dc4-\u1dc9\u02e5-\u02e9\ua71b\ua71c¹²³⁴⁵]"
)


def lower_case_words(text: Corpus) -> set[str]:
    return {word for word in text.canonical.vocabulary if word.islower()}


def capital_forms(word: str) -> set[str]:
    """What a folded word folds to from a capital or all capitals, if not to itself."""
    forms = set()
    for letters in (word, word.replace("i", "İ")):
        forms |= {fold(letters.upper()), fold(letters[:1].upper() + word[1:])}
    return forms - {word}


def headword(typed: str, lower_case: Collection[str], has_dotless: bool) -> str:
    """The folded word that was meant. `I` is the capital of a dotless i in a language with one."""
    word = canonical(" ".join(typed.split()))
    plain, turkic = (
        each.lower().replace(FOLDED_DOTTED, "i") for each in (word, word.replace("I", DOTLESS))
    )
    return turkic if turkic in lower_case or (has_dotless and plain not in lower_case) else plain


def toneless(word: str) -> str:
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _TONES.sub("", unicodedata.normalize("NFD", word))) or word


def as_written(
    entries: Mapping[str, frozenset[str]], vocabulary: Collection[str]
) -> dict[str, frozenset[str]]:
    """The entries, under the spellings of a text that may mark tones otherwise, or not at all."""
    bare = {word: toneless(word) for word in (*entries, *vocabulary)}
    alike: dict[str, frozenset[str]] = defaultdict(frozenset)
    for word, tags in entries.items():
        alike[bare[word]] |= tags
    shared = [word for word in vocabulary if bare[word] in alike]
    # If the text marks tones as the dictionary does, a word without a mark is not its marked twin.
    ours, theirs = (
        sum(bare[word] != word for word in words) / max(len(words), 1)
        for words in (shared, entries)
    )
    spells_alike = 2 * ours >= theirs
    found = {word: alike[bare[word]] for word in shared}
    return {**found, **entries} if spells_alike else {**alike, **found}
