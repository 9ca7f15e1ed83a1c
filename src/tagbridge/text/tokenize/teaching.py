"""Teach a tokeniser the splits of someone who knows: from a treebank, a dictionary or a list."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain

import numpy as np
from regex import Pattern

from tagbridge.runtime.arrays import offsets_of
from tagbridge.text.normalize import fold, has_letter
from tagbridge.text.segmented import Segmented
from tagbridge.text.tokenize.elisions import LONGEST_CLITIC, SHORT_CLITIC
from tagbridge.text.tokenize.hashed import Exceptions, Phrases, Split
from tagbridge.text.tokenize.listed import listed_clitics, listed_letters, listed_phrases
from tagbridge.text.tokenize.plain import (
    TSHEGS,
    Letters,
    plain_tokens,
    simple_tokens,
    token_pattern,
)
from tagbridge.text.tokenize.proclitics import shown_proclitics
from tagbridge.text.tokenize.stops import LONGEST_ABBREVIATION
from tagbridge.text.tokenize.tokenizer import LONGEST_WORD, MOST_PIECES, Tokenizer, joints
from tagbridge.text.tokenize.unspaced import has_unspaced
from tagbridge.text.word_types import PUNCTUATION, kinds

Parts = tuple[str, ...]
Chunk = tuple[tuple[str, Parts], ...]
"""Written tokens with no space between them, each with its words."""

FEWEST_HYPHENATED = 3


def taught_by_text(rules: Tokenizer, text: Segmented, fewest: int = 1) -> Tokenizer:
    """The rules, changed to repeat a text's own splits where it shows them `fewest` times."""
    if not text.corpus.word_count:
        return rules
    letters = Letters(
        *(
            "".join(sorted({*a, *b}))
            for a, b in zip(rules.letters, listed_letters(text), strict=True)
        )
    )
    seen: dict[str, Counter[Split]] = defaultdict(Counter)
    whole, chunks = _written_chunks(text)
    for chunk, uses in chunks.items():
        for form, split in _splits_to_explain(chunk, token_pattern(letters)):
            if form not in seen and form in whole:
                seen[form][Split((form,))] = whole[form]
            seen[form][split] += uses
    totals = whole | {form: ways.total() for form, ways in seen.items()}
    usual = {form: ways.most_common(1)[0][0] for form, ways in seen.items()}
    rules = _with_clitics(replace(rules, letters=letters), usual, text)
    if not (rules.proclitics or rules.unspaced):
        rules = replace(rules, proclitics=shown_proclitics(usual, totals))
    usual = {form: Split((form,)) for form in whole if _may_be_split(rules, form)} | usual
    exceptions = {
        form: split
        for form, split in usual.items()
        if (len(split.words) > 1 or not form.isalpha() or _may_be_split(rules, form))
        and not _has_pieces(form)
        and _is_regular(form, totals, 1 if form.isalpha() or split.is_multiword else fewest)
        and _by_rule(rules, form) != split
    }
    return listed_phrases(_with_exceptions(rules, exceptions), text)


def taught_by_words(rules: Tokenizer, entries: Sequence[str]) -> Tokenizer:
    """The rules, changed to keep whole each folded entry of a dictionary."""
    odd = [w for w in entries if rules.unspaced or not w.isalpha() or _may_be_split(rules, w)]
    odd = list(filter(_is_entry, odd))
    prefixes = {w for w in odd if w[-1] == "'" and len(w) <= SHORT_CLITIC and w[:-1].isalpha()}
    prefixes -= {word[: word.find("'") + 1] for word in odd if not word.endswith("'")}
    suffixes = {w for w in odd if w[0] == "-" and len(w) <= LONGEST_CLITIC and w[1:].isalpha()}
    rules = replace(
        rules,
        prefixes=rules.prefixes if "'" in rules.letters.end else rules.prefixes | prefixes,
        suffixes=rules.suffixes | suffixes,
    )
    return taught_splits(rules, [(word, [word]) for word in odd])


def taught_splits(rules: Tokenizer, splits: Iterable[tuple[str, Sequence[str]]]) -> Tokenizer:
    """The rules, changed to give each written form its words. A later split of a form wins."""
    wanted = {fold(" ".join(form.split())): tuple(map(fold, words)) for form, words in splits}
    if not wanted:
        return rules
    exceptions = {}
    joined: list[list[str]] = []
    parted: list[list[str]] = []
    for form, pieces in zip(wanted, rules.pieces(wanted).corpus.sentences(), strict=True):
        words = wanted[form]
        if _has_pieces(form) and len(pieces) > 1:
            (joined if len(words) == 1 else parted).append(pieces)
        elif tuple(pieces) != words:
            exceptions[form] = Split(words)
    phrases = (rules.phrases | Phrases.of(joined)) - Phrases.of(parted)
    return replace(_with_exceptions(rules, exceptions), phrases=phrases)


def _has_pieces(form: str) -> bool:
    return " " in form or TSHEGS[0] in form or has_unspaced(form)


def _may_be_split(rules: Tokenizer, word: str) -> bool:
    return word.isalpha() and (word[0] in rules.proclitics or word in rules.exceptions)


def _is_entry(word: str) -> bool:
    """False for a word that was listed with the punctuation around it."""
    if word.endswith(".") and len(word.rpartition(" ")[2]) > LONGEST_ABBREVIATION + 1:
        return False
    return has_letter(word) and not (word[-1] in ',;!?)"”»' or word[0] in '("“«')


def _with_exceptions(rules: Tokenizer, exceptions: Mapping[str, Split]) -> Tokenizer:
    return replace(rules, exceptions=rules.exceptions | Exceptions.of(exceptions))


def _with_clitics(rules: Tokenizer, usual: Mapping[str, Split], text: Segmented) -> Tokenizer:
    jointed = {form: split.words for form, split in usual.items() if joints(form)}
    hyphenated = [parts for form, parts in jointed.items() if "-" in form.strip("-")]
    apart = sum("-" in parts for parts in hyphenated)
    whole = [form for form, parts in jointed.items() if len(parts) == 1]
    edges: list[frozenset[str]] = []
    fused = set(rules.fused)
    for edge, known, listed in zip(
        (0, -1), (rules.prefixes, rules.suffixes), listed_clitics(text, rules.letters), strict=True
    ):
        has_edge = str.endswith if edge else str.startswith
        kept = {c for c in known | listed if sum(w != c and has_edge(w, c) for w in whole) < 2}
        shown = _usual_clitics(jointed, at_start=not edge)
        votes: Counter[str] = Counter()
        for form, parts in jointed.items():
            votes[parts[edge]] += 1 if usual[form].is_multiword else -1
        fused = (fused - shown) | {clitic for clitic in shown if votes[clitic] > 0}
        edges.append(shown | kept)
    return replace(
        rules,
        split_hyphens=apart >= min(FEWEST_HYPHENATED, len(text.corpus))
        and 2 * apart > len(hyphenated),
        prefixes=edges[0],
        suffixes=edges[1],
        fused=frozenset(fused & (edges[0] | edges[1])),
    )


def _by_rule(rules: Tokenizer, form: str) -> Split:
    tokens = rules.split(form)
    words = tuple(word for _, words in tokens for word in words)
    return Split(words, len(tokens) == 1 and len(words) > 1)


def _is_regular(form: str, totals: dict[str, int], fewest: int) -> bool:
    """False for a typing slip, and for `a.` beside a thousand `a`."""
    uses, bare = totals[form], form.strip(".'")
    if bare != form and 4 * uses <= totals.get(bare, 0):
        return False
    return has_letter(form) and (uses >= fewest or form.endswith(".") or "-" in form)


def _written_chunks(text: Segmented) -> tuple[dict[str, int], Counter[Chunk]]:
    """Of the runs of tokens between spaces, most are one word amid punctuation and need no rule.

    Gives the uses of their tokens, and the other runs.
    """
    tokens, words, first_word = text.tokens.folded, text.corpus.folded, text.token_starts
    ends = text.space_after_token.copy()
    ends[tokens.offsets[1:][tokens.lengths > 0] - 1] = True
    edges = np.concatenate(([0], np.flatnonzero(ends) + 1))
    is_odd = (simple_tokens(tokens.vocabulary).lengths != 1)[tokens.ids] | (np.diff(first_word) > 1)
    is_odd[1:] |= (tokens.ids[1:] == tokens.ids[:-1]) & ~ends[:-1]
    is_word = (kinds(tokens.vocabulary) != PUNCTUATION)[tokens.ids]
    irregular = np.diff(offsets_of(2 * is_odd + is_word)[edges]) > 1
    regular = tokens.ids[~np.repeat(irregular, np.diff(edges))]
    counts = np.bincount(regular, minlength=len(tokens.vocabulary)).tolist()
    forms, parts, firsts = tokens.words(), words.words(), first_word.tolist()
    chunks = Counter(
        tuple((forms[k], tuple(parts[firsts[k] : firsts[k + 1]])) for k in range(start, stop))
        for start, stop in zip(
            edges[:-1][irregular].tolist(), edges[1:][irregular].tolist(), strict=True
        )
    )
    return {form: n for form, n in zip(tokens.vocabulary, counts, strict=True) if n}, chunks


def _splits_to_explain(chunk: Chunk, pattern: Pattern[str]) -> Iterator[tuple[str, Split]]:
    """Cut a chunk wherever both the treebank and the plain tokeniser do."""
    plain = plain_tokens("".join(form for form, _ in chunk), pattern)
    plain_ends = {end: count for count, end in enumerate(accumulate(map(len, plain), initial=0))}
    start, end, first = 0, 0, 0
    for last, (form, _) in enumerate(chunk, 1):
        end += len(form)
        if end in plain_ends:
            piece = "".join(form for form, _ in chunk[first:last])
            words = tuple(chain.from_iterable(parts for _, parts in chunk[first:last]))
            if len(piece) <= LONGEST_WORD and plain_ends[end] - plain_ends[start] <= MOST_PIECES:
                yield piece, Split(words, last == first + 1 and len(words) > 1)
            start, first = end, last


def _usual_clitics(jointed: dict[str, Parts], at_start: bool) -> frozenset[str]:
    """Edges of tokens, with an apostrophe or a hyphen, that are split off more often than not."""
    edge = 0 if at_start else -1
    split = Counter(parts[edge] for parts in jointed.values() if len(parts) > 1)
    has_edge = str.startswith if at_start else str.endswith
    return frozenset(
        clitic
        for clitic, hosts in split.items()
        if hosts > 1
        and 1 < len(clitic) <= LONGEST_CLITIC
        and (clitic[-1] in "'-" if at_start else joints(clitic[:2]))
        and has_letter(clitic)
        and 2 * hosts > sum(form != clitic and has_edge(form, clitic) for form in jointed)
    )
