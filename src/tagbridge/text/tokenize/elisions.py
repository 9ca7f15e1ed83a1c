"""Learn edges like `l'` and `'s`, whose hosts are words by themselves; not so `п'` in `п'ять`."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from tagbridge.text.normalize import romanize

LONGEST_CLITIC = 7
LONGEST_ENCLITIC = 2
# A clitic leans on this many different words that also stand alone, which are this part of all.
MANY_HOSTS, LEAST_FREE = 10, 0.3
# Or it leans on a few, nearly always on words that are far commoner alone than its own letters.
FEW_HOSTS, NEARLY_ALWAYS, COMMONER = 3, 0.8, 5
# Where most apostrophes mark elisions, a clitic this short needs just one such host.
SHORT_CLITIC = 4
# The commonest words each make up this part of a text.
COMMONEST = 0.001

Hosts = dict[str, dict[str, float]]
"""For each clitic, its hosts and their uses with it."""


class Elisions(NamedTuple):
    """Those that are `fused` make contractions, which stay one token of two words."""

    prefixes: frozenset[str] = frozenset()
    suffixes: frozenset[str] = frozenset()
    fused: frozenset[str] = frozenset()


def elisions(uses: Mapping[str, float]) -> Elisions:
    """A word that could be cut on either side counts for one only."""
    before: Hosts = defaultdict(dict)
    after: Hosts = defaultdict(dict)
    elided = 0.0
    for token in [token for token in uses if "'" in token]:
        head, _, tail = token.partition("'")
        if head and tail:
            elided += uses[token]
            if len(head) <= LONGEST_CLITIC:
                before[f"{head}'"][tail] = uses[token]
            if len(tail) <= LONGEST_ENCLITIC:
                after[f"'{tail}"][head] = uses[token]

    def is_productive(hosts: Mapping[str, float]) -> bool:
        return sum(host in uses for host in hosts) >= max(MANY_HOSTS, LEAST_FREE * len(hosts))

    def leans_on_words(clitic: str, fewest: int) -> bool:
        hosts, bare = before[clitic], uses.get(clitic[:-1], 0)
        free = [n for host, n in hosts.items() if uses.get(host, 0) > max(n, COMMONER * bare)]
        return len(free) >= fewest and sum(free) >= NEARLY_ALWAYS * sum(hosts.values())

    # What is elided is a vowel, so one seldom stays before the mark, as it does before a glottal.
    likely = [c for c in before if not _ends_in_vowel(c[:-1])]
    prefixes = {c for c in likely if is_productive(before[c]) or leans_on_words(c, FEW_HOSTS)}
    prefixes |= {c for c in before if leans_on_words(c, MANY_HOSTS)}
    explained = sum(sum(before[clitic].values()) for clitic in prefixes)
    if 2 * explained > elided:
        prefixes |= {c for c in likely if len(c) <= SHORT_CLITIC and leans_on_words(c, 1)}
    suffixes: dict[str, float] = {}
    for clitic, hosts in after.items():
        own = {host: n for host, n in hosts.items() if f"{host}'" not in prefixes}
        if is_productive(own) and 4 * sum(own.values()) > sum(hosts.values()):
            suffixes[clitic] = sum(own.values())
    # Among many glottal stops, a few come after what is a word by chance.
    is_chance = 3 * (explained + sum(suffixes.values())) < elided
    enclitics = frozenset(() if is_chance else suffixes)
    # Contractions are a closed set, or else they shorten words on either side.
    is_open = any(is_productive(before[clitic]) for clitic in prefixes)
    fused = {*(() if is_open else prefixes), *(enclitics if prefixes else ())}
    return Elisions(frozenset(prefixes), enclitics, frozenset(fused))


def hyphenated_elisions(uses: Mapping[str, float]) -> frozenset[str]:
    """Letters that are no word alone, and that a hyphen ties to several of the commonest words."""
    before: Hosts = defaultdict(dict)
    for token in [token for token in uses if "-" in token[1 : SHORT_CLITIC + 1]]:
        head, _, tail = token.partition("-")
        if head.isalpha() and tail and (len(head) <= 2 or not _ends_in_vowel(head)):
            before[head][tail] = uses[token]
    common, found = COMMONEST * sum(uses.values()), set()
    for head, hosts in before.items():
        least = max(common, COMMONER * uses.get(head, 0))
        leaning = [n for host, n in hosts.items() if uses.get(host, 0) > least]
        if len(leaning) >= FEW_HOSTS and sum(leaning) >= NEARLY_ALWAYS * sum(hosts.values()):
            found |= {f"{head}-"} if sum(leaning) > uses.get(head, 0) else set()
    return frozenset(found)


def _ends_in_vowel(letters: str) -> bool:
    roman = romanize(letters)
    return roman.endswith(tuple("aeiou")) and not roman.endswith("qu")
