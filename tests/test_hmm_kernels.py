"""The alignment HMM's forward-backward against enumeration of every alignment."""

from itertools import product

import numpy as np
import pytest

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.hmm_kernels import BACK, FIRST, JUMPS, forward_backward, workspace
from tagbridge.text.corpus import Corpus


@pytest.mark.parametrize(("words", "states"), [(1, 1), (4, 2), (3, 6), (3, 7), (3, 8), (2, 23)])
def test_forward_backward_sums_over_alignments(words, states):
    random = np.random.default_rng(states)
    scores = random.random((words, states))
    unlinked = random.random(words).astype(np.float32)
    contexts = random.integers(3, size=words).astype(np.int32)
    jumps = random.random((3, JUMPS + 1)).astype(np.float32)
    total, posteriors, taken = 0.0, np.zeros((words, states)), np.zeros(jumps.shape)
    for alignment in product([None, *range(states)], repeat=words):
        weight, place, moves = 1.0, -1, np.zeros(jumps.shape)
        for word, state in enumerate([*alignment, states]):
            if state is None:
                weight *= unlinked[word]
                continue
            context, column = contexts[word] if word < words else 0, state - place + BACK
            far = jumps[context, JUMPS] / states
            near = jumps[context, column] if 0 <= column < JUMPS else 0
            moves[context, JUMPS] += far / (near + far)
            moves[context, column % JUMPS] += near / (near + far)
            weight *= (near + far) * (scores[word, state] if word < words else 1)
            place = state
        total += weight
        taken += weight * moves
        for word, state in enumerate(alignment):
            if state is not None:
                posteriors[word, state] += weight

    emissions, alpha, scratch = workspace(30), workspace(30), workspace(31)
    emissions[:] = 7  # as an earlier, longer sentence leaves it
    emissions[:, :FIRST] = 0
    emissions[:words, FIRST : FIRST + states] = scores
    counts = np.zeros_like(jumps)
    found = forward_backward(
        words, states, emissions, unlinked, contexts, jumps, alpha, scratch, counts
    )
    assert found == pytest.approx(np.log(total), abs=1e-4)
    found_posteriors = emissions[:words, FIRST : FIRST + states]
    np.testing.assert_allclose(found_posteriors, posteriors / total, atol=1e-5)
    np.testing.assert_allclose(counts, taken / total, atol=1e-5)


def test_every_cell_names_its_own_pair_of_types():
    random = np.random.default_rng(0)
    source, target = (
        Corpus.from_sentences(random.choice(list("abcdeFf"), random.integers(5)) for _ in range(40))
        for _ in range(2)
    )
    cells = Bitext(source, target).cells
    named = []
    for sentence, (left, right) in enumerate(
        zip(source.folded.sentences(), target.folded.sentences(), strict=True)
    ):
        for cell, (e, f) in enumerate(product(left, right), cells.offsets[sentence]):
            pair = cells.first_pair[source.folded.vocabulary.index(e)] + cells.pairs[cell]
            assert target.folded.vocabulary[cells.pair_target[pair]] == f
            named.append((pair, e, f))
    assert len(set(named)) == len({names[1:] for names in named}) == len(cells.pair_target)
