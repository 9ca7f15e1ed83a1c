"""What a tokeniser has learned, in words for its user."""

from tagbridge.text.tokenize.tokenizer import Tokenizer

CLITICS_SHOWN = 8

_PLACES = {
    (True, True): "",
    (True, False): ", at the start of words and inside them",
    (False, True): ", inside words and at their end",
    (False, False): ", inside words",
}


def spelling_messages(tokenizer: Tokenizer) -> list[str]:
    start, _, end = letters = tokenizer.letters
    messages = [
        f"{mark} is a letter here{_PLACES[mark in start, mark in end]}." for mark in letters.marks
    ]
    messages += [f"{mark} ends sentences here." for mark in tokenizer.stops.marks]
    clitics = sorted(tokenizer.prefixes | tokenizer.suffixes, key=lambda each: (len(each), each))
    if clitics:
        more = f" and {len(clitics) - CLITICS_SHOWN} more" if len(clitics) > CLITICS_SHOWN else ""
        messages.append(f"Split off as words: {' '.join(clitics[:CLITICS_SHOWN])}{more}")
    if tokenizer.proclitics:
        messages.append(f"Split off the start of words: {' '.join(tokenizer.proclitics)}")
    if tokenizer.phrases:
        count = len(tokenizer.phrases.hashes)
        messages.append(f"Words of several syllables or parts that are kept whole: {count:,}")
    return messages
