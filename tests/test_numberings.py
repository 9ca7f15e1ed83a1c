"""The Septuagint's verses in the English numbering."""

import pytest

from tagbridge.formats.versification import find_schemes, in_english


@pytest.mark.parametrize(
    ("greek", "english"),
    [
        (("EXO", 20, 13), ("EXO", 20, 14)),
        (("EXO", 20, 15), ("EXO", 20, 13)),
        (("EXO", 21, 16), ("EXO", 21, 17)),
        (("EXO", 21, 37), ("EXO", 22, 1)),
        (("DEU", 5, 18), ("DEU", 5, 17)),
        (("EZR", 11, 1), ("NEH", 1, 1)),
        (("EZR", 13, 33), ("NEH", 4, 1)),
        (("EZR", 23, 31), ("NEH", 13, 31)),
    ],
)
def test_a_greek_verse_finds_its_english_one(greek, english):
    assert in_english(greek, "Septuagint") == (english,)


def test_a_long_ezra_is_greek():
    assert set(find_schemes({("EZR", 11): 11, ("EZR", 12): 20}).values()) == {"Septuagint"}
