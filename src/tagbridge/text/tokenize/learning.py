"""Learn how a language splits its words: from a treebank, or from raw text alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain

import numpy as np

from tagbridge.runtime.arrays import Ints, offsets_of
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import fold, has_letter, respell_all
from tagbridge.text.resemblance import common_endings, folded_uses
from tagbridge.text.segmented import Segmented
from tagbridge.text.tokenize.plain import all_plain_tokens, plain_tokens, simple_tokens
from tagbridge.text.tokenize.tokenizer import Tokenizer, joints
from tagbridge.text.tokenize.unspaced import has_unspaced, is_unspaced
from tagbridge.text.word_types import PUNCTUATION, kinds

Parts = tuple[str, ...]
Chunk = tuple[tuple[str, Parts], ...]
"""Written tokens with no space between them, each with its words."""

LONGEST_CLITIC = 7
# In raw text, a clitic must lean on this many different words that also stand alone.
CLITIC_HOSTS = 10
LONGEST_ABBREVIATION = 4


def tokenizer_from_treebank(text: Segmented) -> Tokenizer:
    """The tokeniser that best repeats a treebank's own splits."""
    seen: dict[str, Counter[Parts]] = defaultdict(Counter)
    whole, chunks = _written_chunks(text)
    for chunk, uses in chunks.items():
        for form, parts in _splits_to_explain(chunk):
            if form not in seen and form in whole:
                seen[form][form,] = whole[form]
            seen[form][parts] += uses
    totals = whole | {form: ways.total() for form, ways in seen.items()}
    usual = {form: ways.most_common(1)[0][0] for form, ways in seen.items()}
    jointed = {form: parts for form, parts in usual.items() if joints(form)}
    hyphenated = [parts for form, parts in jointed.items() if "-" in form.strip("-")]
    rules = Tokenizer(
        split_hyphens=2 * sum("-" in parts for parts in hyphenated) > len(hyphenated),
        prefixes=_usual_clitics(jointed, at_start=True),
        suffixes=_usual_clitics(jointed, at_start=False),
    )
    exceptions = {
        form: parts
        for form, parts in sorted(usual.items())
        if (len(parts) > 1 or not form.isalpha())
        and not has_unspaced(form)
        and _by_rule(rules, form) != parts
        and _is_regular(form, totals)
    }
    unspaced, endings = (
        is_unspaced(text.corpus.vocabulary),
        common_endings(folded_uses(text.corpus)),
    )
    return replace(rules, exceptions=exceptions, unspaced=unspaced, endings=endings)


def _by_rule(rules: Tokenizer, form: str) -> Parts:
    return tuple(word for _, words in rules.split(form) for word in words)


def _is_regular(form: str, totals: dict[str, int]) -> bool:
    """False for a typing slip, and for `a.` beside a thousand `a`."""
    uses, bare = totals[form], form.strip(".'")
    if bare != form and 4 * uses <= totals.get(bare, 0):
        return False
    return has_letter(form) and (uses > 1 or form.endswith(".") or "-" in form)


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


def _splits_to_explain(chunk: Chunk) -> Iterator[tuple[str, Parts]]:
    """Cut a chunk wherever both the treebank and the plain tokeniser do."""
    plain = plain_tokens("".join(form for form, _ in chunk))
    if len(plain) == 1:
        yield plain[0], tuple(chain.from_iterable(parts for _, parts in chunk))
        return
    plain_ends = set(accumulate(map(len, plain)))
    end = 0
    piece = ""
    words: list[str] = []
    for form, parts in chunk:
        end += len(form)
        piece += form
        words += parts
        if end in plain_ends:
            if len(plain_tokens(piece)) <= 2:
                yield piece, tuple(words)
            piece, words = "", []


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


def tokenizer_from_text(lines: Sequence[str]) -> Tokenizer:
    """A tokeniser for a language with no treebank: its elisions and its abbreviations."""
    chunks = Corpus.from_lines(lines)
    last = chunks.ids[chunks.offsets[1:][chunks.lengths > 0] - 1]
    inside_lines = chunks.counts - np.bincount(last, minlength=len(chunks.vocabulary))
    tokens = all_plain_tokens(respell_all(fold, chunks.vocabulary))
    words = tokens.vocabulary
    counts = np.bincount(tokens.ids, chunks.counts[tokens.sentence_of], len(words))
    uses = Counter(dict(zip(words, counts.astype(np.int64).tolist(), strict=True)))
    stopped = _beside(tokens, ".", tokens.offsets[1:] - 1, -1, inside_lines)
    elided = _beside(tokens, "'", tokens.offsets[:-1], 1, chunks.counts)
    marked = Counter({f"{w}.": n for w, n in stopped.items() if len(w) <= LONGEST_ABBREVIATION})
    marked.update({f"'{word}": count for word, count in elided.items()})
    # An abbreviation nearly always has its full stop, and a word like Hausa 'yan its apostrophe.
    whole = [
        form
        for form, count in sorted(marked.items())
        if count >= max(4, 0.85 * uses[form.strip(".'")]) and has_letter(form)
    ]
    prefixes, suffixes = _elisions(uses)
    exceptions = {form: (form,) for form in whole}
    unspaced = is_unspaced(chunks.vocabulary)
    # Chunks of an unspaced script are not yet words.
    endings = {} if unspaced else common_endings(uses.items())
    return Tokenizer(False, prefixes, suffixes, exceptions, unspaced, endings)


def _beside(tokens: Corpus, mark: str, edges: Ints, step: int, uses: Ints) -> dict[str, int]:
    """How often each token is next to a `mark` that stands at one of the `edges` of a chunk."""
    if mark not in tokens.vocabulary:
        return {}
    chunks = np.flatnonzero(tokens.lengths > 1)
    chunks = chunks[tokens.ids[edges[chunks]] == tokens.vocabulary.index(mark)]
    counts = np.bincount(tokens.ids[edges[chunks] + step], uses[chunks])
    return {tokens.vocabulary[word]: int(counts[word]) for word in np.flatnonzero(counts).tolist()}


def _elisions(uses: Counter[str]) -> tuple[frozenset[str], frozenset[str]]:
    """Edges like `l'` and `'s`, whose hosts are words by themselves; not so `п'` in `п'ять`."""
    before: dict[str, list[str]] = defaultdict(list)
    after: dict[str, list[str]] = defaultdict(list)
    for token in [token for token in uses if "'" in token]:
        head, mark, tail = token.partition("'")
        if mark and head and tail and len(head) <= LONGEST_CLITIC:
            before[head + mark].append(tail)
        if mark and head and 0 < len(tail) <= 2:
            after[mark + tail].append(head)

    def clitics(hosts_of: dict[str, list[str]]) -> frozenset[str]:
        return frozenset(
            clitic
            for clitic, hosts in hosts_of.items()
            if sum(host in uses for host in hosts) >= max(CLITIC_HOSTS, 0.3 * len(hosts))
        )

    return clitics(before), clitics(after)
