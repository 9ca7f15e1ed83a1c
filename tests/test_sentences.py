"""Sentences end where the language ends them."""

import textwrap
from dataclasses import replace

import pytest

from tagbridge.text.tokenize.learning import tokenizer_from_text
from tagbridge.text.tokenize.plain import Letters
from tagbridge.text.tokenize.sentences import split_sentences
from tagbridge.text.tokenize.tokenizer import Tokenizer
from tagbridge.text.tokenize.wrapping import unwrapped

STORY = (
    "The heron stood in the shallows all morning and caught nothing at all. A crab came by and "
    "asked her why she looked so sad. She said that the pond would soon be dry, and that she knew "
    "of a deeper one beyond the hill. The crab did not believe a word of it."
)


def check(marked, tokenizer=None):
    line = marked.replace("‖", "")
    expected = [sentence.strip() for sentence in marked.split("‖")]
    assert split_sentences([line], tokenizer or Tokenizer()) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "It rained.‖ We left!‖ Why?‖ “Go.”‖ He went.",
        "ዝናብ ዘነበ፡፡‖ ሄድን::‖ መጣን።‖ተኛን።",
        "Անձրև եկավ:‖ Մենք գնացինք։‖ Նա եկավ. մենք քնեցինք:",
        "Ποιος ήρθε;‖ Κανείς.",
        "वह आया |‖ हम गए।",
        "ཁོ་འགྲོ།‖ ང་སྡོད།",
        "წვიმს.‖ ჩვენ წავედით.",
        "下雨了。‖他说：“走吧。”‖我们走了。",
        "It rained.12‖ We left.[3]‖ They stayed.²‖ It cost 3.50 Euros.",
        "Пришла Ж. Ли, Dr. Oh and the U.S. Navy.‖ Ушли.",
        "1. First came rain, e.g. hail... and snow.",
        'እሷ "ማን መጣ?" ብላ ጠየቀች።‖ ሄደች።',
        'He said, "Stop. Wait." and left (it was late. Very late).‖ Fine.',
        "Telaq 'il fuq.‖ Raqad.‖ Dan ta' Pawlu.",
        'קראנו בתנ"ך.‖ ירד גשם.‖ בא עו"ד כהן.',
    ],
)
def test_sentences_end_by_unicode(marked):
    check(marked)


def test_a_mark_that_ends_most_lines_ends_sentences():
    check("Ka mo/‖ Ti na/", tokenizer_from_text([f"Ka mo ti{'a' * n}/" for n in range(9)]))


def test_a_language_without_capitals_starts_sentences_in_lower_case():
    check("ka mo.‖ ti na.", tokenizer_from_text(["ka mo ti."] * 9))


def test_a_letter_ends_no_sentence():
    check("Ka? Mo ti.‖ !Na ka.", Tokenizer(letters=Letters("!", "!?", "?")))


def test_a_word_that_often_ends_lines_is_no_initial():
    check("Li renmen L.‖ Li ale.", tokenizer_from_text(["Nou wè L."] * 9))


@pytest.mark.parametrize("width", [24, 40, 72])
def test_wrapped_text_is_read_as_paragraphs(width):
    wrapped = textwrap.wrap(STORY, width)
    lines = ["The Heron", "", *wrapped, "", *wrapped]
    found = unwrapped(lines, Tokenizer())
    assert list(filter(None, found)) == ["The Heron", STORY, STORY]
    assert len(found) == len(lines)
    assert unwrapped(lines, replace(Tokenizer(), version=1)) == lines


@pytest.mark.parametrize(
    "lines",
    [
        STORY.replace(". ", ".\n").split("\n"),
        STORY.lower().replace(". ", "\n").split("\n"),
        STORY.split(),
        ["the hen sees the cow", "the cow sees the hen", "the owl sees the elk"],
        ["The hen sees the cow", "The cow sees the hen", "The owl sees the elk."],
    ],
)
def test_lines_that_are_not_wrapped_stay_apart(lines):
    assert unwrapped(lines, Tokenizer()) == lines
