"""Learn how a language splits its words: from a treebank, or from raw text alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tagbridge.runtime.arrays import Ints
from tagbridge.text.corpus import Corpus
from tagbridge.text.resemblance import common_endings, folded_uses
from tagbridge.text.segmented import Segmented
from tagbridge.text.tokenize.elisions import Elisions, elisions, hyphenated_elisions
from tagbridge.text.tokenize.hashed import Exceptions, Split
from tagbridge.text.tokenize.marks import (
    END,
    NEARLY_ALWAYS,
    Tokens,
    given_letters,
    learned_letters,
    marked_words,
)
from tagbridge.text.tokenize.plain import TSHEGS
from tagbridge.text.tokenize.stops import FEWEST_LINES, Stops, is_lower, learned_stops
from tagbridge.text.tokenize.teaching import taught_by_text
from tagbridge.text.tokenize.tokenizer import ETHIOPIC_SPACE, Tokenizer, with_plain_spaces
from tagbridge.text.tokenize.unspaced import is_unspaced, lacks_dictionary

LONGEST_LISTED_ABBREVIATION = 4


def tokenizer_from_treebank(text: Segmented) -> Tokenizer:
    """The tokeniser that best repeats a treebank's own splits."""
    words = text.corpus.vocabulary
    separators = "" if ETHIOPIC_SPACE in words else ETHIOPIC_SPACE
    dotted = [word[-1] in TSHEGS for word in words if TSHEGS[0] in word]
    by_syllable = lacks_dictionary(words)
    rules = Tokenizer(
        unspaced=by_syllable or is_unspaced(words),
        by_syllable=by_syllable,
        endings=common_endings(folded_uses(text.corpus)),
        separators=separators + ("" if 2 * sum(dotted) > len(dotted) else TSHEGS),
    )
    rules = taught_by_text(rules, text, fewest=2)
    return replace(rules, stops=_treebank_stops(text.tokens, rules.letters.end))


def _treebank_stops(tokens: Corpus, letters: str) -> Stops:
    words, is_long = tokens.vocabulary, tokens.lengths > 1
    ends = tokens.offsets[1:][is_long]
    lasts = zip(*(tokens.ids[ends - step].tolist() for step in (2, 1)), strict=True)
    ordinals = sum(tokens.counts[k] for k, word in enumerate(words) if _is_ordinal(word))
    stops = learned_stops(
        _counted(words, tokens.ids[tokens.offsets[:-1][is_long]]),
        Counter(words[word] + words[mark] for word, mark in lasts),
        letters,
        bool(ordinals >= FEWEST_LINES),
    )
    goes_on = np.array([is_lower(word[0]) for word in words])[tokens.ids[1:]]
    goes_on[ends[ends < tokens.word_count] - 1] = False
    before = _counted(words, tokens.ids[:-1][goes_on])
    attached = sum(n for word, n in before.items() if word[-1] == "." and word[-2:-1].isalnum())
    return replace(stops, attached=attached >= before.get(".", 0))


def tokenizer_from_text(
    lines: Sequence[str], translation: Sequence[str] = (), letters: str | None = None
) -> Tokenizer:
    """A tokeniser for a language with no treebank: its letters, elisions and abbreviations.

    `letters` are the marks that are letters, in place of those that would be learned.
    """
    chunks = Corpus.from_lines(with_plain_spaces(lines))
    plain = Tokens.of(chunks)
    found = (
        learned_letters(plain, translation) if letters is None else given_letters(plain, letters)
    )
    text = plain.with_letters(found)
    uses = dict(zip(text.tokens.vocabulary, text.uses.astype(np.int64).tolist(), strict=True))
    elided = elisions(uses)
    if "'" in found.marks and (letters is not None or not _is_elided(elided.prefixes, uses)):
        elided = Elisions()
    marks = found.marks.replace('"', "") + ("-'" if letters is None else "-")
    exceptions = marked_words(text, plain, marks) | _abbreviations(text)
    by_syllable = lacks_dictionary(chunks.vocabulary)
    unspaced = by_syllable or is_unspaced(chunks.vocabulary)
    return Tokenizer(
        prefixes=elided.prefixes | hyphenated_elisions(uses),
        suffixes=elided.suffixes,
        fused=elided.fused,
        exceptions=Exceptions.of(exceptions),
        unspaced=unspaced,
        by_syllable=by_syllable,
        # Chunks of an unspaced script are not yet words.
        endings={} if unspaced else common_endings(uses.items()),
        letters=found,
        stops=_text_stops(text),
    )


def _is_elided(prefixes: frozenset[str], uses: dict[str, int]) -> bool:
    """Whether most apostrophes inside words follow one of the prefixes."""
    inner = {word: n for word, n in uses.items() if "'" in word[1:-1]}
    elided = sum(n for word, n in inner.items() if word[: word.index("'") + 1] in prefixes)
    return 2 * elided > sum(inner.values())


def _abbreviations(text: Tokens) -> dict[str, Split]:
    """An abbreviation nearly always has its full stop, and not only at the end of a line."""
    stopped, uses = text.edge(".", END, text.inside_lines)
    chosen = np.flatnonzero(stopped >= np.maximum(4, NEARLY_ALWAYS * uses)).tolist()
    words = (text.tokens.vocabulary[word] for word in chosen)
    return {f"{w}.": Split((f"{w}.",)) for w in words if len(w) <= LONGEST_LISTED_ABBREVIATION}


def _text_stops(text: Tokens) -> Stops:
    chunks = text.chunks
    words, is_filled = chunks.vocabulary, chunks.lengths > 0
    numbers = [k for k, word in enumerate(words) if word[-1] == "." and _is_ordinal(word)]
    inside, uses = text.inside_lines[numbers].sum(), chunks.counts[numbers].sum()
    stops = learned_stops(
        _counted(words, chunks.ids[chunks.offsets[:-1][is_filled]]),
        _counted(words, chunks.ids[chunks.offsets[1:][is_filled] - 1]),
        text.letters.end,
        bool(inside >= max(FEWEST_LINES, uses / 2)),
    )
    # Where stand-ins end the sentences, a full stop may be a lesser mark that follows any word.
    return replace(stops, attached=not stops.marks)


def _is_ordinal(word: str) -> bool:
    return len(word) <= 3 and word[-1] == "." and word[:-1].isdecimal()


def _counted(words: list[str], ids: Ints) -> dict[str, int]:
    used, counts = np.unique(ids, return_counts=True)
    return dict(zip(map(words.__getitem__, used.tolist()), counts.tolist(), strict=True))
