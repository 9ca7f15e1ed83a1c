"""Aligning in blocks, and the HMM's hard links."""

import numpy as np
import pytest

from tagbridge.aligners import bitext as bitexts
from tagbridge.aligners import blocks
from tagbridge.aligners.attach import Roles, attached
from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.hmm import HmmAligner
from tagbridge.aligners.links import Links
from tagbridge.api.demo import SOURCE, TARGET
from tagbridge.formats.textfile import TextFile
from tagbridge.text.corpus import Corpus


def as_table(links):
    return dict(zip(zip(links.source, links.target, strict=True), links.probability, strict=True))


@pytest.mark.parametrize("kept_bytes", [0, 2000, 1 << 30])
def test_blocks_give_the_links_of_the_whole(monkeypatch, kept_bytes):
    bitext = Bitext(*(Corpus.from_lines(TextFile(path).lines) for path in (SOURCE, TARGET)))
    whole = as_table(HmmAligner.fit(bitext).align(bitext))
    monkeypatch.setattr(bitexts, "CELLS_PER_BLOCK", 500)
    monkeypatch.setattr(blocks, "KEPT_BYTES", kept_bytes)
    assert len(bitext.blocks()) > 4
    assert as_table(HmmAligner.fit(bitext).align(bitext)) == pytest.approx(whole, abs=1e-3)


def test_unlinked_words_join_a_neighbour():
    source = Corpus.from_lines(["", "the house , the ice cream the", "dog"])
    target = Corpus.from_lines(["x", "дом , мороженое", "пёс"])
    candidates = {
        (0, 1): (0.0, 0.1),  # leans on the next word
        (1, 1): (1.0, 1.0),
        (2, 2): (1.0, 1.0),
        (4, 3): (0.01, 0.9),  # one direction is clear, and a neighbour has that partner
        (5, 3): (1.0, 1.0),
        (7, 4): (1.0, 1.0),
    }
    ends = np.array(list(candidates), np.int32).T.copy()
    chances = np.array(list(candidates.values()), np.float32).T.copy()

    def roles(text):
        uses = np.array([100 if word == "the" else 1 for word in text.vocabulary])
        return Roles.of(text.vocabulary, uses, np.ones(len(uses)), 1000)

    found = attached(Links(Bitext(source, target), *ends, *chances), roles(source), roles(target))
    assert list(as_table(found)) == list(candidates)
    assert list(as_table(found).values()) == pytest.approx([0.05, 1, 1, 0.455, 1, 1])
