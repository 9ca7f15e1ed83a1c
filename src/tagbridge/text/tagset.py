"""Tag sets. A tag set is data: the sorted tags that a treebank uses."""

from typing import Literal

from tagbridge.errors import InputError

TagSet = tuple[str, ...]
Column = Literal["upos", "xpos"]

UNTAGGED = -1
MAX_TAGS = 500

# The tags of Universal Dependencies, each with a name and a description for lay readers.
UPOS_KEY = {
    "ADJ": ("adjective", "describes a thing or a person: big, old, first"),
    "ADP": ("preposition", "stands before or after a noun to relate it: in, to, of, with"),
    "ADV": ("adverb", "says how, when, where or how much: quickly, today, here, very"),
    "AUX": ("auxiliary", "gives a verb its time or mood, or means 'be': will, has, must, is"),
    "CCONJ": ("joining word", "joins equals: and, or, but"),
    "DET": ("determiner", "goes with a noun to say which: the, a, this, every"),
    "INTJ": ("interjection", "an exclamation or a greeting: oh, yes, hello"),
    "NOUN": ("noun", "a thing, a person or an idea: house, girl, hope"),
    "NUM": ("number", "says how many: two, 100"),
    "PART": ("particle", "a small grammatical word that fits no other tag: not"),
    "PRON": ("pronoun", "stands in place of a noun: I, she, who, someone"),
    "PROPN": ("name", "the name of one person, place or body: Mary, Nigeria"),
    "PUNCT": ("punctuation", "a mark such as a comma or a question mark"),
    "SCONJ": ("clause opener", "makes one clause part of another: that, if, because"),
    "SYM": ("symbol", "a sign that stands for a word: $, %"),
    "VERB": ("verb", "an action or a state: run, eat, know"),
    "X": ("other", "a foreign word, or a piece of a word"),
}
UPOS: TagSet = tuple(UPOS_KEY)


def is_mostly_upos(tags: TagSet) -> bool:
    return 2 * len(set(tags) & set(UPOS)) > len(tags)


def check_tags(found: TagSet, name: str, wanted: TagSet, owner: str) -> None:
    """Stop unless the tags of the input called `name` are of the same scheme as `owner`'s.

    Different schemes share the odd tag, as UPOS and the Penn Treebank share SYM.
    """
    if 2 * len({*found} & {*wanted}) < min(len(found), len(wanted)):
        theirs, ours = ", ".join(found[:3]), ", ".join(wanted[:3])
        raise InputError(f"its tags ({theirs}, ...) are not those of {owner} ({ours}, ...)", name)
