"""Words of one letter that are written onto the next word, as in Hebrew, Arabic and Amharic."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from tagbridge.text.tokenize.hashed import Exceptions, Split
from tagbridge.text.tokenize.tokenizer import SHORTEST_HOST, Tokenizer

# Such a letter starts so many words that also occur without it, which are this part of all.
FEWEST_HOSTS, LEAST_FREE = 100, 0.3
FEWEST_SHOWN = 20
# A word this many times as common as its supposed host is a word in its own right.
FAR_COMMONER = 30
# A letter is split off an unknown word if it is off this part of the words that are seen once.
USUALLY = 0.35


def proclitic_candidates(uses: Mapping[str, int]) -> str:
    """Only letters without case: alphabets with capitals write such words apart."""
    words = [word for word in uses if len(word) > SHORTEST_HOST and word.isalpha()]
    starts = Counter(word[0] for word in words)
    free = Counter(word[0] for word in words if word[1:] in uses)
    common = (c for c, n in free.items() if n >= max(FEWEST_HOSTS, LEAST_FREE * starts[c]))
    return "".join(sorted(letter for letter in common if letter.upper() == letter))


def shown_proclitics(splits: Mapping[str, Split], uses: Mapping[str, int]) -> str:
    """Those that a treebank splits off most of its rare words."""
    rare = [w for w, n in uses.items() if n == 1 and len(w) > SHORTEST_HOST and w.isalpha()]
    starts = Counter(word[0] for word in rare)
    split = Counter(w[0] for w in rare if w in splits and splits[w].words[0] == w[0])
    return "".join(sorted(c for c, n in split.items() if n >= max(FEWEST_SHOWN, starts[c] / 2)))


def with_proclitics(tokenizer: Tokenizer, letters: str, uses: Mapping[str, int]) -> Tokenizer:
    """A letter is split off where the rest occurs in more settings than the whole does."""
    settings: Counter[str] = Counter(dict.fromkeys(uses, 1))
    total: Counter[str] = Counter(uses)
    words = [word for word in uses if word[0] in letters and len(word) > 2 and word.isalpha()]
    for word in words:
        settings[word[1:]] += 1
        total[word[1:]] += uses[word]

    def verdict(word: str) -> bool | None:
        if settings[word] == settings[word[1:]] == uses.get(word, 1) == 1:
            return None
        is_rare = FAR_COMMONER * (total[word[1:]] - uses.get(word, 0)) < uses.get(word, 0)
        return settings[word[1:]] > settings[word] and not is_rare

    once = Counter(word[0] for word in words if uses[word] == 1)
    split = Counter(word[0] for word in words if uses[word] == 1 and verdict(word))
    usual = "".join(letter for letter in letters if split[letter] > USUALLY * once[letter])

    def parts(word: str, first: bool) -> tuple[str, ...]:
        found = verdict(word) if word[0] in letters and len(word) > 2 else False
        if found is None:
            found = first and word[0] in usual and len(word) > SHORTEST_HOST
        return (word[0], *parts(word[1:], False)) if found else (word,)

    # A known word may come with a letter that it was not seen with.
    forms = {*words, *(c + w for c in letters if c not in usual for w in uses if uses[w] > 2)}
    splits = {form: parts(form, True) for form in sorted(forms) if form.isalpha()}
    listed = {
        form: Split(found, len(found) > 1)
        for form, found in splits.items()
        if len(found) > 1 or form[0] in usual
    }
    exceptions = Exceptions.of(listed) | tokenizer.exceptions
    return replace(tokenizer, proclitics=usual, exceptions=exceptions)
