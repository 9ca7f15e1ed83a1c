"""Find words by their translations: clitics that have one of their own, and syllables that share
one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import regex

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.hmm import HmmAligner
from tagbridge.aligners.links import Links
from tagbridge.errors import InputError, warn
from tagbridge.formats.parallel import ParallelText
from tagbridge.runtime.arrays import Flags, Floats, Ints, numbered
from tagbridge.text.corpus import Corpus
from tagbridge.text.normalize import HYPHENS, fold, romanize
from tagbridge.text.tokenize.hashed import Phrases, piece_hashes, sequence_hashes
from tagbridge.text.tokenize.plain import TSHEGS
from tagbridge.text.tokenize.proclitics import proclitic_candidates, with_proclitics
from tagbridge.text.tokenize.stops import FEWEST_LINES, stand_ins
from tagbridge.text.tokenize.tokenizer import Tokenizer
from tagbridge.text.tokenize.unspaced import crumb_share
from tagbridge.text.word_types import LETTERS, kinds

Pairs = Sequence[tuple[str, str]]
T = TypeVar("T")

PAIRS_ALIGNED, PAIRS_FOR_SYLLABLES, PAIRS_SAMPLED = 500, 4000, 300

# Text has no spaces between its words if its tokens are this long, and its translation has this
# many times as many; or if they are longer still.
LONG_TOKEN, FAR_MORE_WORDS, PHRASE_LENGTH = 12, 3.5, 30

# Shares of single letters among the words that a dictionary finds: for a warning, and for a stop.
FEW_CRUMBS, MOST_CRUMBS = 0.04, 0.12

LONGEST_CLITIC, SEVERAL = 6, 4
# A clitic has so many hosts, and either half of them also stand alone or it is very common.
FEWEST_HOSTS, MANY_HOSTS, VERY_COMMON = 3, 8, 0.01
# Of its three commonest translations, those that are this common take this part of its uses.
FUNCTION_WORD, LEAST_LINKED = 0.002, 0.33

# A language is written by syllable if this part of its words has one, and it has more words than
# its translation.
MONOSYLLABLES, MORE_WORDS = 0.75, 1.1
LONGEST_WORD = 4
# Two syllables are a word if they have, at least, the uses, the share of those with one
# translation, and the pointwise mutual information of any row.
JOINED = (1, 0.5, 3.0), (2, 0.1, 4.0), (3, 0.7, 1.0)
# Or if this part of the uses of each are with the other.
INSEPARABLE = 0.8

_AROUND_WORDS = '.,;:!?()[]"“”«»،؛؟።፣፤'
_VOWELS = regex.compile("[aeiouy]+")
_HYPHENATED = regex.compile(r"[\p{L}\p{M}'’]++(?:[-\u2010\u2011][\p{L}\p{M}'’]++)++")


def _spread(items: Sequence[T], count: int) -> list[T]:
    """About so many, from all parts."""
    return list(items[:: max(round(len(items) / count), 1)])


def guided_by_translation(tokenizer: Tokenizer, corpora: Sequence[ParallelText]) -> Tokenizer:
    pairs = [pair for each in corpora for pair in _pairs(each)]
    if not pairs:
        return tokenizer
    sample = _spread(pairs, PAIRS_SAMPLED)
    _check_spaced(tokenizer, sample, corpora[0].target.name)
    tokenizer = _with_translated_stops(tokenizer, pairs)
    if _is_written_by_syllable(tokenizer, sample):
        return replace(tokenizer, phrases=_syllables_joined(tokenizer, pairs))
    if tokenizer.unspaced:
        return tokenizer
    chunks = Corpus.from_lines(target for _, target in pairs)
    uses: Counter[str] = Counter()
    for chunk, count in zip(
        chunks.canonical.vocabulary, chunks.canonical.counts.tolist(), strict=True
    ):
        uses[chunk.strip(_AROUND_WORDS)] += count
    del uses[""]
    return _with_proclitics(_with_hyphenated_clitics(tokenizer, pairs, uses), pairs, uses)


def _pairs(parallel: ParallelText) -> Pairs:
    sides = (parallel.source, parallel.source_spans), (parallel.target, parallel.target_spans)
    ours, theirs = (
        [" ".join(side.lines[start:stop]).strip() for start, stop in spans.tolist()]
        for side, spans in sides
    )
    return [pair for pair in zip(ours, theirs, strict=True) if all(pair)]


def _check_spaced(tokenizer: Tokenizer, pairs: Pairs, name: str) -> None:
    """Stop where whole phrases, or the crumbs of syllables, would be taken for words."""
    tokens = tokenizer.pieces(target for _, target in pairs).corpus.words()
    words = [token for token in tokens if len(token) > 1 and token[0].isalpha()]
    plain = [word for word in words if not any(mark in word for mark in f"/.{HYPHENS}")]
    length = sum(map(len, plain)) / max(len(plain), 1)
    translated = sum(len(source.split()) for source, _ in pairs)
    if length > PHRASE_LENGTH or (length > LONG_TOKEN and translated > FAR_MORE_WORDS * len(words)):
        example = sorted(plain, key=len)[len(plain) // 2][:PHRASE_LENGTH]
        raise InputError(
            f"text such as {example!r} has no spaces between its words, and no dictionary segments "
            "it; put a space or U+200B between the words, or if these are words, add "
            "--pretokenized target",
            name,
        )
    crumbs = crumb_share(tokens) if tokenizer.unspaced else 0
    cause = (
        f"the dictionary for its script leaves {crumbs:.0%} of its words as single letters, so it "
        "may be for another language; put U+200B between the words, or use --pretokenized target"
    )
    if crumbs > MOST_CRUMBS:
        raise InputError(cause, name)
    if crumbs > FEW_CRUMBS:
        warn(f"{name}: {cause}")


def _with_translated_stops(tokenizer: Tokenizer, pairs: Pairs) -> Tokenizer:
    """A mark that mostly ends the translations of questions, say, ends sentences."""
    both = Counter((source[-1], target[-1]) for source, target in pairs if source[-1] in ".?!")
    totals = Counter(source[-1] for source, _ in pairs)
    marks = {m for (stop, m), n in both.items() if n >= FEWEST_LINES and 2 * n > totals[stop]}
    marks = (marks - {*tokenizer.letters.end}) | {*tokenizer.stops.marks}
    return replace(tokenizer, stops=replace(tokenizer.stops, marks=stand_ins(marks)))


def _aligned(sources: Sequence[str], target: Corpus) -> Links:
    bitext = Bitext(Tokenizer().pieces(sources).corpus, target)
    return HmmAligner.fit(bitext).align(bitext)


def _with_proclitics(tokenizer: Tokenizer, pairs: Pairs, uses: Counter[str]) -> Tokenizer:
    candidates = proclitic_candidates(uses)
    if not candidates:
        return tokenizer
    sources, targets = zip(*_spread(pairs, 2 * PAIRS_ALIGNED), strict=True)
    links = _aligned(sources, with_proclitics(tokenizer, candidates, uses).pieces(targets).corpus)
    linked = {letter: _linked_to_function_words(links, letter) for letter in candidates}
    if max(linked.values()) < LEAST_LINKED:
        return tokenizer
    letters = "".join(letter for letter in candidates if linked[letter] >= LEAST_LINKED / 2)
    return with_proclitics(tokenizer, letters, uses)


def _with_hyphenated_clitics(tokenizer: Tokenizer, pairs: Pairs, uses: Counter[str]) -> Tokenizer:
    candidates, likely = _hyphenated_candidates(uses)
    if not likely:
        return tokenizer
    hyphenated = [pair for pair in pairs if any(map(pair[1].__contains__, HYPHENS))]
    sample = [*dict.fromkeys([*_spread(hyphenated, PAIRS_ALIGNED), *_spread(pairs, PAIRS_ALIGNED)])]
    sources, targets = zip(*sample, strict=True)
    links = _aligned(sources, _with_clitics(tokenizer, candidates).pieces(targets).corpus)
    linked = {clitic: _linked_to_function_words(links, clitic) for clitic in candidates}
    found = {clitic for clitic in candidates if linked[clitic] >= LEAST_LINKED}
    # Where a language has several on one side, weaker evidence will do for more.
    sides = Counter(clitic[0] == "-" for clitic in found)
    found |= {c for c in likely if sides[c[0] == "-"] >= SEVERAL and linked[c] >= LEAST_LINKED / 2}
    return _with_clitics(tokenizer, found) if found & likely else tokenizer


def _with_clitics(tokenizer: Tokenizer, clitics: set[str]) -> Tokenizer:
    suffixes = {clitic for clitic in clitics if clitic[0] == "-"}
    prefixes = tokenizer.prefixes | (clitics - suffixes)
    return replace(tokenizer, prefixes=prefixes, suffixes=tokenizer.suffixes | suffixes)


def _hyphenated_candidates(uses: Counter[str]) -> tuple[set[str], set[str]]:
    """Those that may be clitics, and those among them with many hosts.

    Names are no hosts, since many languages put a hyphen before their case endings.
    """
    hosts: dict[str, Counter[str]] = defaultdict(Counter)
    for word, count in uses.items():
        if "-" in word and _HYPHENATED.fullmatch(word):
            (head, _, rest), (stem, _, tail) = word.partition("-"), word.rpartition("-")
            for clitic, host in ((f"{head}-", rest), (f"-{tail}", stem)):
                if len(clitic) <= LONGEST_CLITIC and host == host.lower():
                    hosts[fold(clitic)][host] += count
    words, candidates, likely = uses.total(), set(), set()
    for clitic, its in hosts.items():
        # Of a stem and its clitic, each looks like the other's host. The clitic has more.
        rivals = (hosts.get(f"{host}-" if clitic[0] == "-" else f"-{host}", ()) for host in its)
        if 2 * sum(len(theirs) > len(its) for theirs in rivals) > len(its):
            continue
        free = sum(host in uses for host in its)
        is_common = its.total() >= VERY_COMMON * words
        count = len(its) if is_common else free if 2 * free >= len(its) else 0
        candidates |= {clitic} if count >= FEWEST_HOSTS else set()
        likely |= {clitic} if count >= MANY_HOSTS else set()
    return candidates, likely


def _linked_to_function_words(links: Links, word: str) -> float:
    """The part of a word's uses. None count for a mutation, which takes the links of its cause."""
    source, target = links.bitext.source.folded, links.bitext.target.folded
    if word not in target.vocabulary:
        return 0.0
    is_word = target.ids == target.vocabulary.index(word)
    uses, own = is_word.sum(), is_word[links.target]
    linked = np.bincount(
        source.ids[links.source[own]], links.agreement[own], len(source.vocabulary)
    )
    linked[kinds(source.vocabulary) != LETTERS] = 0
    best = np.argsort(-linked, kind="stable")[:3]
    before = target.ids[np.roll(is_word, -1)]
    before = before[kinds(target.vocabulary)[before] == LETTERS]
    if uses < FEWEST_HOSTS or 2 * np.bincount(before).max(initial=0) > uses:
        return 0.0
    return float(
        linked[best][source.counts[best] >= FUNCTION_WORD * source.word_count].sum() / uses
    )


def _is_written_by_syllable(tokenizer: Tokenizer, pairs: Pairs) -> bool:
    if tokenizer.by_syllable or 2 * sum(TSHEGS[0] in target for _, target in pairs) > len(pairs):
        return True
    sources, targets = (" ".join(side).split() for side in zip(*pairs, strict=True))
    if len(targets) < MORE_WORDS * len(sources):
        return False
    words = [word for word in {fold(word) for word in targets} if word.isalpha()]
    single = sum(len(_VOWELS.findall(romanize(word))) == 1 for word in words)
    return single > MONOSYLLABLES * len(words)


def _syllables_joined(tokenizer: Tokenizer, pairs: Pairs) -> Phrases:
    text = tokenizer.pieces(target for _, target in pairs).corpus
    pieces, is_syllable = piece_hashes(text), (kinds(text.vocabulary) == LETTERS)[text.ids]
    starts = np.flatnonzero(is_syllable[:-1] & is_syllable[1:] & (np.diff(text.sentence_of) == 0))
    if not len(starts):
        return Phrases()
    bigram, _ = numbered(sequence_hashes(pieces, starts, np.full(len(starts), 2)))
    uses, piece_uses = np.bincount(bigram)[bigram], _uses(numbered(pieces)[0])
    information = np.log(uses * text.word_count / piece_uses[starts] / piece_uses[starts + 1])
    shared, is_aligned = (each[starts] for each in _shared_translation(text, pairs))
    share = (np.bincount(bigram, shared) / np.bincount(bigram, is_aligned).clip(1))[bigram]
    joins, surely_joins = np.zeros((2, text.word_count), np.bool_)
    for row in JOINED:
        joins[starts] |= (uses >= row[0]) & (share >= row[1]) & (information > row[2])
    surely_joins[starts] = joins[starts] & (share >= JOINED[-1][1])
    either = np.maximum(piece_uses[starts], piece_uses[starts + 1])
    joins[starts] |= (uses >= JOINED[-1][0]) & (uses >= INSEPARABLE * either)
    found, runs = Phrases(), np.flatnonzero(joins)
    for length in range(2, LONGEST_WORD + 1):
        hashes = sequence_hashes(pieces, runs, np.full(len(runs), length))
        hashes = hashes if length == 2 else hashes[_uses(numbered(hashes)[0]) > 1]
        found |= Phrases(frozenset(hashes.tolist()), length if len(hashes) else 0)
        runs = runs[surely_joins[runs] & surely_joins[runs + length - 1]]
    return found


def _uses(numbers: Ints) -> Ints:
    return np.bincount(numbers)[numbers]


def _shared_translation(text: Corpus, pairs: Pairs) -> tuple[Floats, Flags]:
    """The chance that each piece has the same source word as the next, and which were aligned."""
    from scipy.sparse import csr_array

    chosen = np.array(_spread(range(len(pairs)), PAIRS_FOR_SYLLABLES))
    links = _aligned([pairs[k][0] for k in chosen], text.select(chosen))
    positions = text.positions(chosen)
    shape = text.word_count, links.bitext.source.word_count
    chances = csr_array((links.forward, (positions[links.target], links.source)), shape)
    is_aligned = np.zeros(text.word_count, np.bool_)
    is_aligned[positions] = True
    return (chances[:-1] * chances[1:]).sum(axis=1), is_aligned
