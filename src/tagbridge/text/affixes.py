"""The affixes by which Mishra et al. (2017) describe a word."""

PREFIXES = {f"prefix {length}": length for length in range(1, 8)}
SUFFIXES = {f"suffix {length}": -length for length in range(1, 5)}
AFFIXES = PREFIXES | SUFFIXES


def affix(word: str, length: int) -> str:
    """A prefix, or a suffix if `length` is negative. A word that is too short has none."""
    if abs(length) > len(word):
        return ""
    return word[:length] if length > 0 else word[length:]


def features_of(word: str) -> list[str]:
    """The word, its eleven affixes and its length."""
    return [word, *(affix(word, length) for length in AFFIXES.values()), str(len(word))]
